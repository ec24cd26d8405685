import pickle
import sys

import pyspark
import pytest
import spacy
from pyspark.sql import SparkSession
from sklearn.feature_extraction.text import TfidfVectorizer

import cwsrs
from cwsrs.integrations import spark

TEXTS = ["我们喜欢青禾云图", " 今天  天气 很好 \n", "Hello world 你好", ""]


def test_spacy_keeps_the_text_in_two_processes_and_on_disk(tmp_path):
    tokenizer = {"@tokenizers": "cwsrs.Tokenizer.v1", "user_words": ["青禾云图"]}
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
    assert [doc.text for doc in nlp.pipe(TEXTS * 5, n_process=2, batch_size=2)] == TEXTS * 5
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert [token.text for token in copy(TEXTS[0])] == ["我们", "喜欢", "青禾云图"]


def test_a_fitted_vectorizer_pickles_with_its_segmenter():
    terms = cwsrs.Segmenter(user_words=["青禾云图"]).terms
    fitted = TfidfVectorizer(tokenizer=terms, token_pattern=None).fit(TEXTS)
    loaded = pickle.loads(pickle.dumps(fitted))
    assert loaded.transform(["青禾云图"])[0, loaded.vocabulary_["青禾云图"]] == 1


@pytest.fixture
def cluster(monkeypatch):
    """Two executors, each a process of its own, on loopback."""
    monkeypatch.setenv("SPARK_HOME", pyspark.__path__[0])
    monkeypatch.setenv("SPARK_SCALA_VERSION", "2.13")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .getOrCreate()
    )
    yield session
    session.stop()


def test_spark_executors_get_the_model_words_and_patterns(cluster, seg_model):
    own = cwsrs.Segmenter(seg_model, user_words=["青禾云图"], patterns=["Hello world"])
    texts = [*TEXTS, None] * 20
    frame = cluster.createDataFrame(list(enumerate(texts)), "id int, text string").repartition(8)
    rows = sorted(frame.select("id", spark.cut("text", own), spark.tag("text")).collect())
    assert [row[1] for row in rows] == own.cut_batch(texts)
    assert [row[2] and list(map(tuple, row[2])) for row in rows] == cwsrs.tag_batch(texts)


def test_a_spark_worker_loads_a_model_once(seg_model):
    payload = pickle.dumps(cwsrs.Segmenter(seg_model))
    assert spark._unpickled(payload) is spark._unpickled(bytes(bytearray(payload)))
