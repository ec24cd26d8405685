import pickle

import pytest

import cwsrs
import cwsrs.jieba as jieba
from cwsrs.jieba import analyse
from cwsrs.jieba.posseg import POSTokenizer, pair

TEXT = "地铁很方便。乘客喜欢地铁，地铁连接机场，机场也在北京，地铁也在上海。"
FRUIT = "苹果，香蕉。苹果，香蕉。"


def test_keywords_are_the_single_words_of_cwsrs():
    found = cwsrs.keywords(TEXT, top=None, phrases=False)
    assert {"地铁", "机场", "北京"} < set(dict(found))
    assert analyse.extract_tags(TEXT.encode(), None, withWeight=True) == found
    for top in (2, -1, 10**30):
        assert analyse.tfidf(TEXT, topK=top) == [word for word, _ in found[:top]]
    assert analyse.extract_tags("") == analyse.textrank("") == []


@pytest.mark.parametrize("extract", [analyse.extract_tags, analyse.textrank])
def test_each_keyword_is_a_token(extract):
    text = "光大银行的iPhone 15 Pro不干净，城市交\n通和上\u200b海的《流浪的地球》。"
    keywords = set(extract(text, None, allowPOS=()))
    assert set() < keywords <= set(jieba.lcut(text)) - {"干净"}


@pytest.mark.parametrize("extract", [analyse.extract_tags, analyse.textrank])
def test_flags_choose_the_words(extract):
    assert extract(TEXT, 1, allowPOS=["n"]) == ["地铁"]
    for flags in (["ns", "nrfg"], "ns"):
        assert set(extract(TEXT, allowPOS=flags)) == {"北京", "上海"}
    assert extract(TEXT, allowPOS=["nrfg"]) == []
    flagged = extract("喜欢Python和Rust", withWeight=True, allowPOS={"eng"}, withFlag=True)
    assert set(dict(flagged)) == {pair("Python", "eng"), pair("Rust", "eng")}
    assert extract("喜欢Python和Rust", allowPOS=["nr", "nt", "nz"]) == []


@pytest.mark.parametrize("kind", [analyse.TFIDF, analyse.TextRank])
def test_stop_words_come_from_a_file_or_a_change_in_place(kind, write):
    own = kind()
    own.set_stop_words(write("\ufeff地铁\r\n"))
    assert {"地铁", "机场"} & set(own.extract_tags(TEXT)) == {"机场"}
    own.stop_words.remove("地铁")
    own.stop_words.add("机场")
    for each in (own, pickle.loads(pickle.dumps(own))):
        assert {"地铁", "机场"} & set(each.extract_tags(TEXT)) == {"地铁"}


def test_an_idf_table_decides_between_equals(write):
    own = analyse.TFIDF(write("苹果 1.5\n香蕉 12.0\n梨子 3.0\n"))
    assert (own.extract_tags(FRUIT, 1), own.idf_freq["苹果"], own.median_idf) == (["香蕉"], 1.5, 3)
    own.set_idf_path(write("苹果 12\n香蕉 1\n"))
    assert (own.extract_tags(FRUIT, 1), own.idf_freq["苹果"]) == (["苹果"], 12)
    own.set_idf_path(write("# documents: 900\n苹果 800\n香蕉 1\n"))
    assert own.extract_tags(FRUIT, 1) == ["香蕉"]
    own.idf_freq = {"苹果": 12, "香蕉": 1}
    assert own.extract_tags(FRUIT, 1) == ["苹果"]
    shipped = analyse.TFIDF().idf_freq
    assert shipped["我们"] < shipped["香蕉"]


@pytest.mark.parametrize("flags", [(), ("n", "nz")])
def test_keywords_follow_the_tokenizers_words(flags):
    own = analyse.TFIDF()
    own.tokenizer = jieba.Tokenizer()
    own.postokenizer = POSTokenizer(own.tokenizer)
    assert "地铁" in own.extract_tags(TEXT, allowPOS=flags)
    own.tokenizer.add_word("连接机场", tag="nz")
    own.tokenizer.suggest_freq(("地", "铁"), True)
    assert {"连接机场", "地铁"} & set(own.extract_tags(TEXT, allowPOS=flags)) == {"连接机场"}


class Slashed:
    """Not of the layer at all."""

    def __init__(self, make):
        self.cut = lambda text: (make(*each.split("/")) for each in text.split())


def test_any_tokenizer_will_do():
    text = "铁很方/x 地铁连接/n 机场/v 的/u 地铁连接/n 铁很方/x 地铁连接/n 机场/n"
    own, ranker = analyse.TFIDF(), analyse.TextRank()
    own.tokenizer = Slashed(lambda word, _: word)
    own.postokenizer = ranker.tokenizer = Slashed(pair)
    for each in (own, ranker):
        assert set(each.extract_tags(text, allowPOS=())) == {"地铁连接", "铁很方", "机场"}
        found = each.extract_tags(text, allowPOS=["n"], withFlag=True)
        assert found == [pair("地铁连接", "n"), pair("机场", "n")]
    own.tokenizer = jieba
    assert own.extract_tags(TEXT) == analyse.extract_tags(TEXT)


def test_flags_follow_the_table_of_tags():
    own = analyse.TFIDF()
    own.postokenizer = POSTokenizer()
    own.postokenizer.word_tag_tab["地铁"] = "line"
    assert own.extract_tags(TEXT, allowPOS=["line"]) == ["地铁"]
    assert {"地铁", "机场"} & set(own.extract_tags(TEXT, allowPOS=["n"])) == {"机场"}


def test_whoosh_finds_and_highlights(tmp_path):
    pytest.importorskip("whoosh", reason="needs whoosh, of the test group")
    from whoosh import fields, index, qparser

    schema = fields.Schema(text=fields.TEXT(stored=True, analyzer=analyse.ChineseAnalyzer()))
    with index.create_in(tmp_path, schema).writer() as writer:
        writer.add_document(text="他在中国科学院的新電腦上 Running tests。")
        writer.add_document(text="我们喜欢北京。")
    opened = index.open_dir(tmp_path)
    parser = qparser.QueryParser("text", opened.schema)
    with opened.searcher() as searcher:

        def search(query):
            return [hit.highlights("text") for hit in searcher.search(parser.parse(query))]

        for query in (
            "中国科学院",
            "科学院",
            "中国的电脑",
            "testing",
            "Tes*",
            "ＴＥＳ*",
            "電*",
            "?腦",
            "喜欢北京",
        ):
            assert len(search(query)) == 1, query
        assert ">電腦</b>" in search("电脑")[0]
        assert search("北京 电脑") == search("上海") == []
