import pickle
import sys
from pathlib import Path

import pyspark
import pytest
from pyspark.sql import SparkSession

import cwsrs
from cwsrs.integrations import spark

TEXTS = ["我们喜欢青禾云图", " 王小明  在北京的图书馆 \n", "Hello world 你好", "", None] * 20


@pytest.fixture(scope="module")
def frame():
    """The texts, on two executors, each a process of its own, on loopback."""
    home = Path(pyspark.__path__[0])
    [core] = home.glob("jars/spark-core_*.jar")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_SCALA_VERSION", core.name.removeprefix("spark-core_").split("-")[0])
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .getOrCreate()
        )
        # Sorted by text, so that one partition has nothing but nulls.
        rows = sorted(enumerate(TEXTS), key=lambda row: str(row[1]))
        yield session.sparkContext.parallelize(rows, 5).toDF("id int, text string")
        session.stop()


def select(frame, *columns):
    """A list of values for each column. Spark's structs are tuples."""
    _, *found = zip(*sorted(frame.select("id", *columns).collect()), strict=True)
    return map(list, found)


def test_executors_get_the_model_words_and_patterns(frame, seg_model):
    own = cwsrs.Segmenter(seg_model, user_words=["青禾云图"], patterns=["Hello world"])
    words, tags, terms = select(
        frame,
        spark.cut("text", own),
        spark.tag(frame.text),
        spark.terms("text", search=True, stop_words=(word for word in ["我们"])),
    )
    assert words == own.cut_batch(TEXTS)
    assert tags == cwsrs.tag_batch(TEXTS)
    assert terms == cwsrs.terms_batch(TEXTS, search=True, stop_words=["我们"])


def test_entities_and_keywords(frame):
    names, keywords = select(frame, spark.entities("text"), spark.keywords("text", top=2))
    assert names == cwsrs.Segmenter().entities_batch(TEXTS)
    assert keywords == cwsrs.Segmenter().keywords_batch(TEXTS, top=2)


def test_a_model_without_tags_fails_on_the_driver(seg_model):
    with pytest.raises(cwsrs.Error, match="tag"):
        spark.tag("text", cwsrs.Segmenter(seg_model))


def test_a_worker_loads_a_model_once(seg_model):
    payload = pickle.dumps(spark.ColumnFunction("cut", cwsrs.Segmenter(seg_model)))
    assert spark._unpickled(payload) is spark._unpickled(bytes(bytearray(payload)))
