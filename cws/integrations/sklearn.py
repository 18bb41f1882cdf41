"""A scikit-learn transformer that segments texts in batches, ahead of a vectorizer."""

from collections.abc import Iterable
from typing import Any, Self

from cws.errors import InputError, needs_host
from cws.segmenter import Segmenter

with needs_host("scikit-learn"):
    from joblib import effective_n_jobs
    from sklearn.base import BaseEstimator, TransformerMixin


class WordSplitter(TransformerMixin, BaseEstimator):
    """Turns each text into its words, joined by `delimiter`. It needs no fitting."""

    def __init__(
        self, segmenter: Segmenter | None = None, *, delimiter: str = " ", n_jobs: int | None = None
    ) -> None:
        self.segmenter = segmenter
        self.delimiter = delimiter
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        return self

    def transform(self, X: Iterable[str]) -> list[str]:
        # Iterating over a data frame would quietly segment the names of its columns.
        if getattr(X, "ndim", 1) != 1:
            raise InputError("expected a sequence of texts, not a table; select one column")
        segmenter = self.segmenter or Segmenter()
        cuts = segmenter.cut_many(X, jobs=effective_n_jobs(self.n_jobs))
        return list(map(self.delimiter.join, cuts))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
