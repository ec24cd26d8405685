import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
from cwsrs import Segmenter, Split, UserWord
from cwsrs.userwords import parse_dictionary


def cut(text, *words, **options):
    return Segmenter(user_words=words, **options).cut(text)


def test_always_overrides_the_model_and_the_rules():
    assert "和服" in cut("产品和服务", UserWord("和服", always=True))
    assert cut("startup", UserWord("art", always=True)) == ["st", "art", "up"]


def test_a_word_inside_a_number_does_no_harm():
    assert cut("共13600个", "360") == ["共", "13600", "个"]


def test_a_short_entry_leaves_a_character_that_is_an_entry_itself():
    assert cut("这是我的书", "我的") == ["这", "是", "我的", "书"]
    assert cut("这是我的书", "我的", "的") == ["这", "是", "我", "的", "书"]


def test_a_split_is_forced():
    assert cut("我们喜欢北京", Split("北", "京")) == ["我们", "喜欢", "北", "京"]
    assert "图书馆" not in cut("他在图书馆", Split("图书馆"))


def test_a_user_word_survives_wherever_a_long_text_is_divided():
    word = "青禾。云图"
    assert cut(word * 9000, word) == [word] * 9000


@given(
    st.text("我们北京ab1 ，\u0301", max_size=40),
    st.lists(st.text("我们北京ab1 ", min_size=1, max_size=4)),
)
def test_user_words_lose_no_text(text, words):
    words = [word for word in words if word.strip()]
    kinds = [str, lambda w: UserWord(w, "x", always=True), lambda w: Split(*w), Split]
    segmenter = Segmenter(user_words=[kinds[i % 4](word) for i, word in enumerate(words)])
    assert "".join(segmenter.cut(text)) == text
    assert [word for word, _ in segmenter.tag(text)] == segmenter.cut(text)


def test_tags_may_be_new_or_in_another_case():
    segmenter = Segmenter(user_words=[("青禾云图", "BRAND"), ("闻溪岚", "NR"), "闻溪岚"])
    assert segmenter.tag("闻溪岚的青禾云图")[::2] == [("闻溪岚", "nr"), ("青禾云图", "BRAND")]


def test_search_mode_finds_user_words_inside_longer_ones():
    assert "禾云" in Segmenter(user_words=["青禾云图", "禾云"]).terms("青禾云图", search=True)


def test_patterns_keep_their_matches_whole():
    assert "《雾港 再见》" in cut("她读《雾港 再见》了", patterns=["《[^》]+》"])
    assert "no 5号" in cut("找no 5号吧", patterns=[re.compile(r"NO \d号", re.IGNORECASE)])
    assert cut("北" * 20_000, patterns=["北+", "x*"]) == ["北" * 20_000]


@pytest.mark.parametrize("pattern", ["(a+)+b", ".*[^a]|a"])
def test_patterns_that_make_other_engines_crawl_finish(pattern):
    assert cut("a" * 100_000, patterns=[pattern]) == ["a" * 100_000]


def test_bad_entries_are_refused():
    with pytest.raises(cwsrs.Error, match=r"invalid pattern '\(ab'"):
        Segmenter(patterns=["(ab"])
    for word in ("", " ", ("", "n"), Split("中", ""), "长" * 257):
        with pytest.raises(cwsrs.Error, match=r"empty|longer"):
            Segmenter(user_words=[word])
    for words in ("北京", [3], [("北京", 3)]):
        with pytest.raises(TypeError):
            Segmenter(user_words=words)


@pytest.mark.parametrize(
    ("line", "word", "tag", "rule"),
    [
        ("云计算", "云计算", None, "prefer"),
        ("  云计算   5  ", "云计算", None, "prefer"),
        ("云计算 5 NZ", "云计算", "NZ", "prefer"),
        ("云计算 nz 5", "云计算", "nz", "prefer"),
        ("云计算\u3000brand", "云计算", "brand", "prefer"),
        ("云计算\t5\tnz\t", "云计算", "nz", "prefer"),
        ("Blue Heron", "Blue Heron", None, "prefer"),
        ("machine learning", "machine learning", None, "prefer"),
        ("Vitamin C", "Vitamin C", None, "prefer"),
        ("Blue Heron nt", "Blue Heron", "nt", "prefer"),
        ("Nova Pad Mini 3 nz", "Nova Pad Mini", "nz", "prefer"),
        ("Nova 2 Pro", "Nova 2 Pro", None, "prefer"),
        ("Windows 10\tnz", "Windows 10", "nz", "prefer"),
        ("和服 n !always", "和服", "n", "always"),
        ("中|将 !split", "中将", None, (1,)),
        ("中将 0", "中将", None, "never"),
    ],
)
def test_dictionary_lines_are_read_as_people_write_them(line, word, tag, rule):
    [entry] = parse_dictionary([(1, line)], "words.txt")
    assert ((entry, None, "prefer") if isinstance(entry, str) else entry) == (word, tag, rule)


def test_a_dictionary_from_notepad_works(write):
    path = write("\ufeff青禾云图 3 NT\r\n\r\nBlue Heron\r\n青禾云图\r\n")
    assert Segmenter(user_dict=path).tag("青禾云图和Blue Heron")[0] == ("青禾云图", "nt")
    assert "Blue Heron" in Segmenter(user_dict=path).cut("青禾云图和Blue Heron")


@pytest.mark.parametrize(
    "line", ["云计算\t-3\tn", "云计算\tn\tv", "\t5\tn", "云计算 3.5 n", "云计算\t!often"]
)
def test_a_bad_dictionary_line_is_named(write, line):
    with pytest.raises(cwsrs.Error, match=r"input\.txt, line 2: "):
        Segmenter(user_dict=write(f"北京\n{line}\n"))
