import os
import shutil
import sys
from pathlib import Path

import pyspark
import pytest
from pyspark.sql import SparkSession, functions

from cws import Segmenter
from cws.integrations.spark import cut

pytestmark = pytest.mark.skipif(
    not (shutil.which("java") or os.environ.get("JAVA_HOME")), reason="Spark needs Java 17"
)

QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """Two executors, each a process of its own, on loopback."""
    # Workers write into Spark's home, which would otherwise be the installed package.
    home = tmp_path_factory.mktemp("spark")
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    environment = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_DIRS": str(home / "local"),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    settings = {
        "spark.master": "local-cluster[2,1,512]",
        "spark.executor.memory": "512m",
        "spark.driver.extraJavaOptions": QUICK_START,
        "spark.executor.extraJavaOptions": QUICK_START,
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "7",
        "spark.sql.warehouse.dir": str(home / "warehouse"),
        "spark.ui.enabled": "false",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        with SparkSession.builder.config(map=settings).getOrCreate() as session:
            yield session


def test_executors_agree_with_one_process(spark):
    segmenter = Segmenter("msr")
    segmenter.add_word("到了北")
    # Runs of nulls and of empty texts fill whole batches.
    texts = [None] * 15 + [""] * 15 + [" ", "😀𠮷\0 a\r\nb", None, "nan"]
    texts += [f"第{n}天他来到了北京大学，研究生命起源" if n % 5 else None for n in range(300)]
    frame = spark.createDataFrame([(text,) for text in texts], "text string")
    rows = frame.select(
        cut("text", segmenter).alias("words"),
        cut(frame.text, keep_whitespace=True).alias("plain"),
        functions.udf(lambda _: os.getppid(), "long")("text").alias("daemon"),
    ).collect()

    def expected(cut_text):
        return [None if text is None else cut_text(text) for text in texts]

    assert [row.words for row in rows] == expected(segmenter.cut)
    assert [row.plain for row in rows] == expected(
        lambda text: Segmenter().cut(text, keep_whitespace=True)
    )
    assert "到了北" in rows[-1].words
    assert len({row.daemon for row in rows}) == 2  # Each executor forks workers from one daemon.


def test_other_types_are_read_as_strings(spark):
    row = spark.range(42, 43).select(cut("id"), cut(functions.lit(None))).first()
    assert tuple(row) == (["42"], None)
