import gc

import duckdb
import pyarrow as pa
import pytest

import cwsrs
from conftest import FIXTURES
from cwsrs.integrations.duckdb import register

# More rows than the 2,048 of one of DuckDB's vectors.
TEXTS = ["我们喜欢青禾云图", None, "", "王小明在北京的图书馆，看书。"] * 600


@pytest.fixture
def connection():
    with duckdb.connect() as connection:
        connection.from_arrow(pa.table({"text": TEXTS})).create("posts")
        yield connection


def select(connection, expression):
    return [row[0] for row in connection.sql(f"SELECT {expression} FROM posts").fetchall()]


def tuples(rows):
    return [row and [tuple(item.values()) for item in row] for row in rows]


def test_functions_give_what_the_batch_calls_give(connection):
    own = cwsrs.Segmenter(user_words=["青禾云图"])
    register(connection, own, search=True, stop_words=iter(["我们"]), top=2)
    assert select(connection, "cwsrs_cut(text)") == own.cut_batch(TEXTS)
    assert tuples(select(connection, "cwsrs_tag(text)")) == own.tag_batch(TEXTS)
    terms = own.terms_batch(TEXTS, search=True, stop_words=["我们"])
    assert select(connection, "cwsrs_terms(text)") == terms
    assert tuples(select(connection, "cwsrs_entities(text)")) == own.entities_batch(TEXTS)
    assert tuples(select(connection, "cwsrs_keywords(text)")) == own.keywords_batch(TEXTS, top=2)


def test_constants_nulls_and_enums_are_text_too(connection):
    register(connection, prefix="")
    query = "SELECT cut('喜欢北京'), tag(NULL), terms('北京。'::ENUM('上海', '北京。'))"
    assert connection.sql(query).fetchall() == [(["喜欢", "北京"], None, ["北京"])]


def test_a_model_without_tags_gets_the_functions_that_need_none(connection, seg_model):
    own = cwsrs.Segmenter(seg_model)
    register(connection, own, prefix="own_")
    assert select(connection, "own_cut(text)") == own.cut_batch(TEXTS)
    assert tuples(select(connection, "own_keywords(text)")) == own.keywords_batch(TEXTS)
    with pytest.raises(duckdb.CatalogException, match="own_tag"):
        select(connection, "own_tag(text)")


def test_a_model_with_tags_and_no_name_finder_gets_all_but_entities(connection):
    own = cwsrs.Segmenter(FIXTURES / "format-1/pos.safetensors")
    register(connection, own)
    assert tuples(select(connection, "cwsrs_tag(text)")) == own.tag_batch(TEXTS)
    with pytest.raises(duckdb.CatalogException, match="cwsrs_entities"):
        select(connection, "cwsrs_entities(text)")


def test_the_functions_outlive_the_connection_that_made_them(tmp_path):
    with duckdb.connect(tmp_path / "db") as second:
        with duckdb.connect(tmp_path / "db") as first:
            register(first, cwsrs.Segmenter(user_words=["喜欢北京"]))
        del first
        gc.collect()
        assert second.cursor().sql("SELECT cwsrs_cut('喜欢北京')").fetchall() == [(["喜欢北京"],)]


def test_each_connection_to_a_file_keeps_its_own_segmenter(tmp_path):
    words = ["我们喜欢", "喜欢北京", "喜欢北京"]
    connections = [duckdb.connect(tmp_path / "db") for _ in words]
    for connection, word in zip(connections, words, strict=True):
        register(connection, cwsrs.Segmenter(user_words=[cwsrs.UserWord(word, always=True)]))
    query = "SELECT cwsrs_cut('我们喜欢北京')"
    for connection, word in zip(connections, words, strict=True):
        with connection:
            assert word in connection.sql(query).fetchall()[0][0]
            register(connection)
            assert connection.sql(query).fetchall() == [(["我们", "喜欢", "北京"],)]


def test_duckdb_reads_the_type_hints_of_a_plain_function(connection):
    connection.create_function("cut", cwsrs.cut)
    assert select(connection, "cut(text)") == cwsrs.cut_batch(TEXTS)


def test_a_relation_of_one_column_is_a_batch(connection):
    query, words = "SELECT text FROM posts", cwsrs.cut_batch(TEXTS)
    assert cwsrs.cut_batch(connection.sql(query)).to_pylist() == words
    assert list(cwsrs.cut_stream(connection.sql(query))) == words
    assert cwsrs.spans(connection.sql(query)).ends.tolist() == cwsrs.spans(TEXTS).ends.tolist()
    assert cwsrs.cut_batch(connection.sql(f"{query} LIMIT 0")).to_pylist() == []
    with pytest.raises(TypeError, match="one column"):
        cwsrs.cut_batch(connection.sql("SELECT 1, text FROM posts"))
