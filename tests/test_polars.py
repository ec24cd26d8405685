import polars as pl
import pytest

import cwsrs
from cwsrs.integrations import polars as zh

TEXTS = ["我们喜欢青禾云图", None, "", "王小明在北京的图书馆，看书。", "我们喜欢青禾云图"]
FRAME = pl.DataFrame({"id": range(len(TEXTS)), "text": TEXTS})


def tuples(column):
    return [row and [tuple(item.values()) for item in row] for row in column.to_list()]


@pytest.mark.parametrize("kind", [pl.String, pl.Categorical, pl.Enum(sorted({*TEXTS} - {None}))])
def test_expressions_give_what_the_batch_calls_give(kind):
    own, text = cwsrs.Segmenter(user_words=["青禾云图"]), pl.col("text").cast(kind)
    query = FRAME.lazy().select(
        zh.cut(text, own),
        tags=zh.tag(text),
        terms=zh.terms(text, search=True, stop_words=iter(["我们"])),
    )
    got = query.collect()
    assert got.schema == query.collect_schema()
    assert got["text"].to_list() == own.cut_batch(TEXTS)
    assert tuples(got["tags"]) == cwsrs.tag_batch(TEXTS)
    assert got["terms"].to_list() == cwsrs.terms_batch(TEXTS, search=True, stop_words=["我们"])
    assert query.collect().equals(got)


def test_entities_and_keywords():
    got = FRAME.select(names=zh.entities("text"), keywords=zh.keywords("text", top=2))
    assert tuples(got["names"]) == cwsrs.Segmenter().entities_batch(TEXTS)
    assert tuples(got["keywords"]) == cwsrs.Segmenter().keywords_batch(TEXTS, top=2)


def test_a_lazy_query_streams_from_file_to_file(tmp_path):
    FRAME.write_parquet(tmp_path / "in.parquet")
    query = pl.scan_parquet(tmp_path / "in.parquet").select(zh.cut("text"))
    query.sink_parquet(tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet")["text"].to_list() == cwsrs.cut_batch(TEXTS)


def test_an_expression_works_in_filters_groups_and_empty_frames():
    words = zh.cut("text")
    assert FRAME.filter(words.list.contains("北京"))["id"].to_list() == [3]
    groups = FRAME.group_by(pl.col("id") % 2, maintain_order=True).agg(words)
    assert groups["text"].to_list() == [cwsrs.cut_batch(TEXTS[first::2]) for first in (0, 1)]
    assert FRAME.clear().select(words).schema == {"text": pl.List(pl.String)}


def test_a_model_without_tags_fails_before_the_query_runs(seg_model):
    with pytest.raises(cwsrs.Error, match="tag"):
        zh.tag("text", cwsrs.Segmenter(seg_model))
