import json
import pickle
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
from conftest import FIXTURES
from cwsrs import Segmenter, Split, UserWord, jieba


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


def test_a_count_of_a_million_beats_a_common_word(write):
    text = "产品和服务"
    assert cut(text, ("和服", None, 999_999)) == ["产品", "和", "服务"]
    assert cut(text, ("和服", None, 10**6)) == ["产品", "和服", "务"]
    from_file = Segmenter(user_dict=write("和服 1000000 n\n"))
    assert pickle.loads(pickle.dumps(from_file)).cut(text) == ["产品", "和服", "务"]


def test_a_count_is_read_among_bare_words():
    assert "和服" in cut("产品和服务", "云图\n", "云仓\n", "和服 1000000\n")


def test_a_count_cuts_no_number_and_one_of_0_splits():
    assert cut("共13600个", ("360", None, 10**9)) == ["共", "13600", "个"]
    assert "图书馆" not in cut("他在图书馆", ("图书馆", None, 0))


def test_of_two_entries_of_one_length_the_higher_count_wins():
    assert cut("青禾云图仓", ("青禾云图", None, 2000), ("禾云图仓", None, 3000))[-1] == "禾云图仓"
    assert cut("青禾云图仓", ("青禾云图", None, 3000), ("禾云图仓", None, 2000))[0] == "青禾云图"


@pytest.mark.parametrize("after", ["道", "笑道", "听了", "房中", "处"])
def test_nothing_is_glued_to_a_person(after):
    cast = dict.fromkeys(["薛蟠", "宝玉", "贾琏", "平儿", "王夫人"], "nr")
    segmenter = Segmenter(user_words=cast, coarse=True)
    for person in cast.items():
        assert person in segmenter.tag(f"只见{person[0]}{after}：“来了。”")


def test_a_general_dictionary_leaves_names_to_the_model_and_yields_to_ones_own_words(write):
    everyday = ["一些", "但是", "可以", "如果", "所以", "知道", "而且", "自己", "非常"]
    filler = [f"填{chr(0x4E00 + n)}" for n in range(10_000)]
    lines = ["城市 9 ns", "北京 9 nr", "和服 9999999 n", "青禾云图 9 brand", "一起来吃 9 l"]
    general, own = (
        write("\n".join([*lines, *(f"{word} 9 n" for word in words)]), name)
        for words, name in ((everyday + filler, "general.txt"), (filler, "own.txt"))
    )
    text = "北京的城市，产品和服务"
    assert Segmenter(user_dict=general).entities(text) == [("北京", 0, 2, "ns")]
    assert [name.tag for name in Segmenter(user_dict=own).entities(text)] == ["nr", "ns"]
    both = Segmenter(user_dict=general, user_words=[("城市", "nz")])
    assert both.entities(text)[1:] == [("城市", 3, 5, "nz")]
    assert both.cut(text)[-1] == "服务"
    assert Segmenter(user_dict=general).cut("一起来吃") == ["一起来吃"], "the model lacks it"
    assert both.tag("青禾云图") == [("青禾云图", "brand")]


@pytest.mark.parametrize(
    "case",
    map(json.loads, (FIXTURES / "entries.jsonl").read_bytes().splitlines()),
    ids=lambda case: case["id"],
)
def test_cases(case):
    lines = case.get("dictionary", "").splitlines(keepends=True)
    words = cut(case["text"], *lines, *case["user_words"], coarse=case.get("coarse", False))
    if "add_word" in case:
        tokenizer = jieba.Tokenizer()
        for word, count in case["add_word"]:
            tokenizer.add_word(word, count)
        words = tokenizer.lcut(case["text"])
    assert set(case["whole"]) <= set(words)
    assert all(gap in "|".join(words) for gap in case["cut"])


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


def test_a_pattern_that_makes_other_engines_crawl_finishes_or_is_refused():
    assert cut("a" * 100_000, patterns=["(a+)+b"]) == ["a" * 100_000]
    with pytest.raises(cwsrs.Error, match=r"'\.\*\[\^a\]\|a' is over the limit"):
        cut("a" * 100_000, patterns=[".*[^a]|a"])


@pytest.mark.parametrize("length", [1500, 30_000])
def test_a_long_quotation_is_matched_as_a_short_one_is(length):
    quotation = f'"{"北京" * (length // 2)}"'
    assert cut(f'{quotation}和"上海"', patterns=['"[^"]*"']) == [quotation, "和", '"上海"']


@pytest.mark.parametrize(
    ("entry", "found"),
    [
        ("畅听5G", "畅听5g"),
        ("云帆pro", "云帆Pro"),
        ("松岚2号", "松岚２号"),
        ("ＮＯＶＡ云仓", "Nova云仓"),
        ("青禾云图", "青禾雲圖"),
        ("松嵐書店", "松岚书店"),
        ("Blue Heron", "BLUE\xa0HERON"),
    ],
)
def test_an_entry_matches_in_any_case_width_or_script(entry, found):
    assert (found, "nz") in Segmenter(user_words=[(entry, "nz")]).tag(f"我买了{found}。")


@pytest.mark.parametrize("order", [list, reversed])
def test_an_exact_entry_wins_over_a_folded_one(order):
    segmenter = Segmenter(user_words=order([("US", "ns"), ("us", "r"), Split("U", "s")]))
    assert segmenter.tag("US us")[::2] == [("US", "ns"), ("us", "r")]
    assert segmenter.cut("Us") == ["U", "s"]


def test_a_unit_works_before_a_number_as_after_one():
    assert cut("5.6mmol/L和mmol/L5.6", "mmol/L") == ["5.6", "mmol/L", "和", "mmol/L", "5.6"]
    assert cut("mmHg120", "mmHg") == ["mmHg", "120"]
    assert cut("abc123def和B2", "abc", "B") == ["abc123def", "和", "B2"]


def test_an_unknown_rule_is_an_error():
    with pytest.raises(cwsrs.Error, match="unknown rule 'often'"):
        Segmenter().__setstate__((None, [("北京", None, "often")], []))


def test_bad_entries_are_refused():
    with pytest.raises(cwsrs.Error, match=r"invalid pattern '\(ab'"):
        Segmenter(patterns=["(ab"])
    for word in ("", " ", ("", "n"), Split("中", ""), "长" * 257):
        with pytest.raises(cwsrs.Error, match=r"empty|longer"):
            Segmenter(user_words=[word])
    for words in ("北京", [3], [("北京", 3)]):
        with pytest.raises(TypeError):
            Segmenter(user_words=words)
