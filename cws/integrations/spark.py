"""A Spark column function that segments on the executors."""

import copy

from cws.errors import needs_extra
from cws.segmenter import Segmenter

with needs_extra("spark"):
    import pandas as pd
    from pyspark.sql import Column, functions
    from pyspark.sql.types import ArrayType, StringType


def cut(
    column: Column | str, segmenter: Segmenter | None = None, *, keep_whitespace: bool = False
) -> Column:
    """Each row's words as an `array<string>`; null for null.

    The executors get the segmenter with the user words that it has now, and load their own copy
    of its model.
    """
    # Spark Connect pickles the function only when the query runs.
    segmenter = copy.copy(segmenter or Segmenter())

    def cws_cut(texts: pd.Series) -> pd.Series:
        # Spark already runs a task on each core.
        cuts = segmenter.cut_many(texts.dropna().tolist(), keep_whitespace=keep_whitespace, jobs=1)
        return pd.Series(
            [None if is_null else next(cuts) for is_null in texts.isna()], dtype=object
        )

    texts = functions.col(column) if isinstance(column, str) else column
    # pyspark's stubs lack the form that takes the kind of function from its annotations.
    udf = functions.pandas_udf(cws_cut, ArrayType(StringType()))  # type: ignore[call-overload]
    return udf(texts.cast("string"))
