"""Every call reads and matches its stop words in the same way."""

import gc
import weakref

import pyarrow as pa
import pytest

import cwsrs
from conftest import output_of

TEXT = "The，電腦，ＧＰＵ，北京"
CALLS = {
    "terms": lambda words: cwsrs.terms(TEXT, stop_words=words),
    "tokenize": lambda words: [
        token.word for token in cwsrs.tokenize(TEXT, drop_punctuation=True, stop_words=words)
    ],
    "batch": lambda words: cwsrs.terms_batch([TEXT], stop_words=words)[0],
    "arrow": lambda words: cwsrs.terms_batch(pa.array([TEXT]), stop_words=words)[0].as_py(),
    "analyzer": lambda words: cwsrs.Analyzer(stop_words=words, ngrams=False)(TEXT),
    "keywords": lambda words: [word for word, _ in cwsrs.keywords(TEXT, stop_words=words)],
    "keywords_batch": lambda words: [*dict(cwsrs.keywords_batch([TEXT], stop_words=words)[0])],
}
WORDS = ["THE", "电脑", "gpu"]


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_they_match_in_any_case_width_or_script(call):
    assert call(WORDS) == ["北京"]


def test_they_match_a_phrase_that_is_simplified_as_a_whole():
    assert cwsrs.terms("憑藉，计划，北京", stop_words=["凭借", "計畫"]) == ["北京"]


def test_the_command_matches_them_so_too(write):
    options = ["--terms", "--stop-words", write("\n".join(WORDS), "stop.txt")]
    assert output_of("segment", write(TEXT), *options) == "北京\n"


@pytest.mark.parametrize("make", [iter, lambda words: map(str.strip, words)])
def test_an_iterator_serves_every_call(make):
    words = make(WORDS)
    for call in CALLS.values():
        assert call(words) == ["北京"]
        for other in range(100):
            cwsrs.terms(TEXT, stop_words=[str(other)])


def test_an_open_file_serves_every_call(write):
    with write("的\n").open(encoding="utf-8") as file:
        assert [cwsrs.terms("北京的", stop_words=file) for _ in range(2)] == [["北京"]] * 2
    assert cwsrs.terms("北京的", stop_words=file) == ["北京"]


@pytest.mark.parametrize("kind", [set, list])
@pytest.mark.parametrize("others", [0, 50])
def test_a_change_between_calls_is_seen(kind, others):
    words = kind(["的", *map(str, range(others))])
    assert cwsrs.terms("北京的秋天", stop_words=words) == ["北京", "秋天"]
    words.remove("的")
    (words.add if kind is set else words.append)("北京")
    assert cwsrs.terms("北京的秋天", stop_words=words) == ["的", "秋天"]
    (words.add if kind is set else words.append)("秋天")
    assert cwsrs.terms("北京的秋天", stop_words=words) == ["的"]


def test_a_list_that_its_owner_has_dropped_is_forgotten():
    words = {"的"}
    cwsrs.terms(TEXT, stop_words=words)
    dropped = weakref.ref(words)
    del words
    cwsrs.terms(TEXT, stop_words=["了"])
    gc.collect()
    assert dropped() is None


def test_the_shipped_ones_hold_no_negation():
    for text in "不好吃", "没有效果", "不是正品", "不能退货", "not good":
        assert cwsrs.terms(text, stop_words=cwsrs.STOP_WORDS)[0] == cwsrs.cut(text)[0]


def test_a_generator_of_tags_serves_a_whole_column():
    pl = pytest.importorskip("polars", reason="needs polars, of the test group")
    from cwsrs.integrations.polars import keywords

    found = pl.select(keywords(pl.lit("香蕉在上海"), tags=(tag for tag in ["ns"])))
    assert [keyword["word"] for keyword in found.item()] == ["上海"]
