"""Search mode, the analyzer, and the libraries that it is used with."""

import json
import pickle
import runpy
import unicodedata
from pathlib import Path

import bm25s
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer

import cwsrs
from conftest import FIXTURES, error_of, output_of
from cwsrs import Analyzer, Segmenter, _core
from cwsrs._io import models

DEFAULT, WORDS = Analyzer(), Analyzer(ngrams=False)
BOTH = pytest.mark.parametrize("analyzer", [DEFAULT, WORDS], ids=["ngrams", "words"])
CASES, QUERIES = (
    [*map(json.loads, (FIXTURES / name).read_text("utf-8").splitlines())]
    for name in ("search.jsonl", "queries.jsonl")
)
BITS = [
    *("人工智能", "電腦", "的", "北京", "大学", "年", "⽂", "𠮷", "Ⅲ", "かな", "한글", "·"),
    *("abc", "Ｔ", "É", "e\u0301", "200", "3.5", "-", ".", "@", "++", "%", "，", "👍🏽", "❤️"),
    *(" ", "\n", "\r\n", "\u200b", "\ufeff", "\0", "\ud800"),
    *("計", "畫", "面", "設", "ｶﾞ", "ﬁ", "🇨🇳"),
]
TEXTS = st.lists(st.sampled_from(BITS), max_size=12).map("".join)
DOCUMENTS = ["他買了一臺新電腦。", "请更换KD-R450的滤芯。", "北京的秋天很美。"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_queries_that_must_hit(case):
    if case["kind"] == "search_part":
        assert case["query"] in cwsrs.terms(case["text"], search=True)
    for analyzer in DEFAULT, WORDS:
        assert set() < set(analyzer.query(case["query"])) <= set(analyzer(case["text"]))


def finds(query, text, analyzer=DEFAULT):
    return set() < set(analyzer.query(query)) <= set(analyzer(text))


@pytest.mark.parametrize("case", QUERIES, ids=lambda case: case["id"])
def test_queries_as_people_type_them(case):
    assert finds(case["query"], case["text"])
    assert DEFAULT.highlight(case["text"], case["query"])


@BOTH
@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("wifi", "支持Wi-Fi6的路由器"),
        ("nodejs", "用Node.js写的"),
        ("loreal", "L’Oréal的口红"),
        ("café", "一家cafe\u0301"),
        ("CO2", "排放CO₂"),
        ("strasse", "Straße"),
        ("ガイド", "ｶﾞｲﾄﾞ"),
        ("한글", unicodedata.normalize("NFD", "한글")),
        ("合同", "本 合  同 生效"),
        ("计划", "這個計畫很好"),
        ("瞭解", "我不了解"),
        ("画面", "設計畫面"),
        ("锻炼", "鍛鍊子女"),
        ("覆盖", "來回覆蓋"),
    ],
)
def test_a_query_finds_other_spellings(analyzer, query, text):
    assert finds(query, text, analyzer)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("海南", "上海 南京"),
        ("上海", "海上"),
        ("notable", "no table"),
        ("35", "3-5"),
        ("mate60", "Mate 50和P60"),
        ("🇨🇳", "🇨🇦🇳🇱"),
    ],
)
def test_a_query_does_not_find_what_only_looks_alike(query, text):
    assert not finds(query, text)


@BOTH
@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("服务员 态度", "[服務員]的[態\u200b度]，和公务员"),
        ("北京天气", "[北京天气]，北方的[天气]"),
        ("wifi cafe", "𠮷[Wi-Fi]和[Cafe\u0301]"),
        ("Wi-Fi", "免费[Wi-Fi]"),
        ("合同", "本 [合 同] 生效"),
        ("，", "你好，北京"),
    ],
)
def test_highlights_are_ranges_of_the_original(analyzer, query, marked):
    text = shown = marked.replace("[", "").replace("]", "")
    for start, end in reversed(analyzer.highlight(text, query)):
        shown = f"{shown[:start]}[{shown[start:end]}]{shown[end:]}"
    assert shown == marked


@given(TEXTS, TEXTS)
def test_highlights_are_in_order_and_apart(text, query):
    edges = [edge for pair in DEFAULT.highlight(text, query) for edge in pair]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)
    assert bool(DEFAULT.highlight(query, query)) == bool(DEFAULT.query(query))


@pytest.mark.parametrize(
    ("token", "parts"),
    [
        ("abc-t200", "abc t t200 200"),
        ("SpringBoot2", "Spring SpringBoot Boot 2"),
        ("iPhone", ""),
        ("Wi-Fi6", "Wi Wi-Fi Fi Fi6 6"),
        ("v1.2.3", "v 1.2.3"),
        ("2024-01-15", "2024 01 15"),
        ("li@example.com", "li example com"),
        ("50%", "50"),
        ("3.14", ""),
        ("re\u0301sume\u0301", ""),
        ("👨‍👩‍👧", ""),
    ],
)
def test_search_mode_gives_the_parts_of_a_token(token, parts):
    terms = cwsrs.terms(token, search=True)
    terms.remove(token)
    assert terms == parts.split()


@pytest.mark.parametrize(
    ("token", "words", "fragments"),
    [
        ("人工智能", "人工 智能", "人工智"),
        ("社会主义", "社会 主义", "会主"),
        ("计算机", "计算", "算机"),
        ("高尔夫球场", "高尔夫 高尔夫球 球场", "尔夫"),
        ("乌鲁木齐", "", "乌鲁 木齐"),
        ("马克·吐温", "马克", "·吐温"),
    ],
)
def test_search_mode_gives_words_and_no_fragments(token, words, fragments):
    terms = set(Segmenter(user_words=[token]).terms(token, search=True))
    assert terms >= {token, *words.split()}
    assert terms.isdisjoint(fragments.split())


def test_a_token_that_spans_pieces_stays_whole_in_search_mode():
    for length in (16_300, 16_400, 20_000):
        blob = ("ab12" * length)[:length]
        assert blob in cwsrs.terms(blob + "，北京", search=True)


def test_the_terms_of_each_setting():
    assert WORDS("北京的人工智能，Ｔ200") == "北京 的 人工 人工智能 智能 t t200 200".split()  # noqa: SIM905
    assert DEFAULT("人工智能") == ["人", "人工", "人工智能", "工", "工智", "智", "智能", "能"]
    assert DEFAULT.query("人工智能 的 2024年 R450") == "人工 智能 的 2024 年 r450".split()  # noqa: SIM905
    assert WORDS.query("人工智能，图书馆") == ["人工", "智能", "图书馆"]


@BOTH
def test_variants_of_a_text_have_the_same_terms(analyzer):
    plain = analyzer("软件公司的r&d文件,github 2024")
    assert analyzer("軟\u200b件公\r\n司的Ｒ＆Ｄ⽂件，Git\u00adHub　２０２４") == plain


@BOTH
def test_a_blank_line_divides(analyzer):
    assert "交通" not in analyzer("交\n\n通")
    assert "ab" not in analyzer("a\nb")


@BOTH
def test_offsets_point_into_the_original(analyzer):
    text = "\ufeff𠮷，上\u200b海的交\n通"
    found = {token.word: text[token.start : token.end] for token in analyzer.tokens(text)}
    assert (found["上海"], found["交通"]) == ("上\u200b海", "交\n通")


@BOTH
@given(text=TEXTS)
def test_terms_tokens_and_batches_agree(analyzer, text):
    tokens = analyzer.tokens(text)
    assert [token.word for token in tokens] == analyzer(text) == analyzer.batch([text])[0]
    assert [token.start for token in tokens] == sorted(token.start for token in tokens)
    assert set(analyzer.query(text)) <= set(analyzer(text))
    for word, start, end in tokens:
        assert word.split() == [word]
        assert DEFAULT.query(text[start:end])


@given(TEXTS, TEXTS, TEXTS)
def test_a_document_has_the_query_terms_of_any_string_in_it(before, query, after):
    def cuts_a_run(left, right):
        left, right = (side.replace("\u200b", "").replace("\ufeff", "") for side in (left, right))
        kinds = [unicodedata.category(c) for c in left[-1:] + right[:1]]
        return len(kinds) == 2 and all(kind in ("Ll", "Lu", "Mn", "Nd") for kind in kinds)

    assume(not cuts_a_run(before, query + after) and not cuts_a_run(before + query, after))
    assert set(DEFAULT.query(query)) <= set(DEFAULT(before + query + after))


@BOTH
def test_a_text_without_words_has_no_terms(analyzer):
    for text in "", " \n", "，。", "\u200b\0":
        assert analyzer(text) == analyzer.query(text) == analyzer.tokens(text) == []


@BOTH
def test_a_batch_keeps_order_and_nulls_and_shares_a_huge_text(analyzer):
    texts = [*DOCUMENTS * 900, None, "", "城市交\n通和KD-R450。" * 25_000, "北京"]
    assert analyzer.batch(iter(texts), threads=2) == [
        None if text is None else analyzer(text) for text in texts
    ]
    with pytest.raises(TypeError, match="not one str"):
        analyzer.batch("北京")
    with pytest.raises(TypeError, match="index 1 is int"):
        analyzer.batch(["北京", 1])


@pytest.mark.parametrize("ngrams", [True, False])
def test_stop_words_are_folded_and_survive_pickling(ngrams):
    analyzer = Analyzer(stop_words=["我們", "THE", "的"], ngrams=ngrams)
    for same in analyzer, pickle.loads(pickle.dumps(analyzer)):
        terms = {*same("我们的 The 北京"), *same.query("我们，的 The 北京")}
        assert "北京" in terms
        assert terms.isdisjoint(["我们", "the", "的"])


def test_user_words_and_patterns_hold():
    segmenter = Segmenter(user_words=["青禾雲圖"], patterns=[r"（[A-Z]+）"])
    analyzer = pickle.loads(pickle.dumps(Analyzer(segmenter, ngrams=False)))
    text = "青禾云图（QH）的電腦"
    assert {"青禾云图", "(qh)", "qh", "电脑"} <= set(analyzer(text))
    assert analyzer.batch([text]) == [analyzer(text)]
    with pytest.raises(TypeError, match="not list"):
        Analyzer(["青禾云图"])


def test_the_core_sees_words_that_its_engine_gains():
    engine = _core.Engine(models.bundled(), (), ())
    analyzer = _core.Analyzer(engine, (), False)
    assert "喜欢北京" not in analyzer("我们喜欢北京")
    engine.add_words([("喜欢北京", None, "always")])
    assert "喜欢北京" in analyzer("我们喜欢北京")


def test_scikit_learn():
    vectorizer = clone(TfidfVectorizer(analyzer=DEFAULT))
    matrix = vectorizer.fit_transform(DOCUMENTS)
    queries = pickle.loads(pickle.dumps(vectorizer)).transform(["电脑", "r450", "秋天"])
    assert (queries @ matrix.T).toarray().argmax(axis=1).tolist() == [0, 1, 2]


def test_bm25s():
    index = bm25s.BM25()
    index.index(DEFAULT.batch(DOCUMENTS), show_progress=False)
    found, _ = index.retrieve(DEFAULT.batch(["秋天", "r450", "电脑"]), k=1, show_progress=False)
    assert found.tolist() == [[2], [1], [0]]


def test_fts5():
    example = runpy.run_path(Path(__file__).parents[1] / "examples/search_fts5.py")
    documents = [*DOCUMENTS, "好👍 $5 Café"]
    database = example["build"](documents)
    for query, found in {
        "电脑": 0,
        "脑": 0,
        "kd-r450": 1,
        "京的秋": 2,
        "👍": 3,
        "$ CAFÉ": 3,
    }.items():
        assert example["search"](database, query) == [documents[found]]
    assert (
        example["snippet"]("<b>新電腦" + "。" * 50, "电脑", 6)
        == "&lt;b&gt;新<b>電腦</b>。。。。。。…"
    )
    assert example["search"](database, "电脑 秋天") == example["search"](database, '" OR *') == []


def test_segment_writes_terms(write):
    text, stop = (
        write("我们 喜欢，北京的秋天。\n，\n"),
        write("\ufeff的\r\n\r\n我们\r\n", "stop.txt"),
    )
    assert output_of("segment", text, "--terms") == "我们 喜欢 北京 的 秋天\n\n"
    options = ["--terms", "--stop-words", stop, "--stop-words", write("秋天", "more.txt")]
    assert output_of("segment", text, *options, "--pos") == "喜欢/v 北京/ns\n\n"
    table = write("text\n我们喜欢北京。\n", "table.csv")
    assert output_of("segment", table, *options, "--column", "text").endswith("。,喜欢 北京\n")


def test_segment_refuses_stop_words_that_it_cannot_use(write):
    text, stop = write("北京"), write(b"a\n" + "我们".encode("gbk"), "stop.txt")
    assert "needs --terms" in error_of("segment", text, "--stop-words", stop)
    assert "CoNLL-U" in error_of("segment", text, "--terms", "--format", "conllu")
    options = ["segment", text, "--terms", "--stop-words", stop]
    assert "stop.txt, line 2" in error_of(*options)
    assert "stop.txt" in error_of(*options, "--dict-encoding", "gbk", "-o", stop)
    assert output_of(*options, "--dict-encoding", "gbk") == "北京\n"
