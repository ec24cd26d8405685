import json
import os
import pickle
from itertools import accumulate

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
from conftest import FIXTURES, output_of
from cwsrs.formats import Sentence

CASES = [json.loads(line) for line in (FIXTURES / "cases.jsonl").read_text("utf-8").splitlines()]
# Only the model decides these kinds, and it may miss a few.
GUESSED = ("ambiguity", "modern", "traditional")
PIECES = [*"我们北京aZ19１.,:@/-%+#' \n\0，。𠮷é", "\u0301", "\u200d", "\ufe0f", "\u20e3", "\ud800"]
PIECES += ["👨", "🏽", "🇧", "http://", "www.", ".com", "::", "ᄀ", "ᅡ"]
TEXTS = st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def passes(case):
    segmenter = cwsrs.Segmenter(user_words=case["user_words"])
    text, words = case["text"], segmenter.cut(case["text"])
    ends, tags = set(accumulate(map(len, words))), dict(segmenter.tag(text))
    return (
        "".join(words) == text
        and all(word in words for word in case["whole"])
        and all(text.index(c.replace("|", "")) + c.index("|") in ends for c in case["cut"])
        and all(tags.get(word) == tag for word, tag in case.get("tags", {}).items())
    )


@pytest.mark.parametrize(
    "case", [c for c in CASES if c["kind"] not in GUESSED], ids=lambda c: c["id"]
)
def test_cases_that_rules_or_user_words_decide_pass(case):
    assert passes(case)


def test_nearly_all_cases_pass():
    assert sum(map(passes, CASES)) >= 57


@given(TEXTS)
def test_every_call_gives_the_same_tokens_and_loses_nothing(text):
    words = cwsrs.cut(text)
    assert "".join(words) == text
    assert all(word and (word.isspace() or not any(map(str.isspace, word))) for word in words)
    assert [word for word, _ in cwsrs.tag(text)] == words
    assert [text[token.start : token.end] for token in cwsrs.tokenize(text)] == words
    assert cwsrs.cut_batch([text]) == [words]
    assert cwsrs.spans([text]).ends.tolist() == list(accumulate(map(len, words)))


@given(
    st.lists(st.sampled_from([p for p in PIECES if not p.isspace() and p != "\ud800"])).map("".join)
)
def test_no_grapheme_cluster_is_cut(text):
    clusters = set(accumulate(map(len, regex.findall(r"\X", text))))
    assert set(accumulate(map(len, cwsrs.cut(text)))) <= clusters


@pytest.mark.parametrize(
    "unit", ["中国人民", "7", ".", "1.", "@", "a@", "a.", "\u0301", "🇧", " ", "a-"]
)
def test_three_million_characters_with_no_break_come_back_whole(unit):
    text = unit * (3_000_000 // len(unit))
    assert "".join(cwsrs.cut(text)) == text


def test_a_token_longer_than_a_piece_stays_one_token():
    assert cwsrs.tag("7" * 50_000) == [("7" * 50_000, "m")]


@pytest.mark.parametrize(
    ("token", "tag"),
    [
        ("https://example.com/a_(b)?q=1&r=%E8#top", "nx"),
        ("example.cn/help", "nx"),
        ("first.last@mail.example.co.uk", "nx"),
        ("192.168.0.1:8080", "m"),
        ("2001:db8::1", "nx"),
        ("1,234,567.89", "m"),
        ("１２．５％", "m"),
        ("23:59:01", "t"),
        ("2024-01-15", "t"),
        ("v1.2.3-beta.1+build5", "nx"),
        ("COVID-19", "nx"),
        ("don't", "nx"),
        ("Москва", "nx"),
        ("cafe\u0301", "nx"),
        ("👍🏽", "w"),
    ],
)
@pytest.mark.parametrize("after", ["", "。", ".", ", ", ")", "就行"])
def test_a_shape_is_one_token_without_what_follows_it(token, tag, after):
    assert (token, tag) in cwsrs.tag(f"请看{token}{after}")


def test_the_model_decides_whether_a_number_joins_its_unit():
    assert cwsrs.cut("2024年有30个") == ["2024年", "有", "30", "个"]


def test_lines_are_cut_and_tagged_alike_apart_and_together():
    first, second = "他说的确实有道理", "科学家正在研究生物"
    assert cwsrs.tag(f"{first}\n{second}") == [*cwsrs.tag(first), ("\n", "w"), *cwsrs.tag(second)]


def test_words_that_are_already_split_keep_their_boundaries():
    assert [word for word, _ in cwsrs.tag(["北", "京大", "New York"])] == ["北", "京大", "New York"]
    assert cwsrs.tag(["我", "爱", "北京"]) == [("我", "r"), ("爱", "v"), ("北京", "ns")]
    with pytest.raises(cwsrs.Error, match="empty"):
        cwsrs.tag(["我", ""])


def test_a_model_without_tags_says_so(seg_model):
    segmenter = cwsrs.Segmenter(seg_model)
    for call in (
        segmenter.tag,
        segmenter.tag_batch,
        lambda texts: segmenter.spans(texts, pos=True),
    ):
        with pytest.raises(cwsrs.Error, match="no part-of-speech tags"):
            call(["北京"])


def test_whitespace_gets_a_tag_of_its_own_where_the_model_has_none_for_it():
    segmenter = cwsrs.train(
        [Sentence(["北京", "很", "大"], ["NR", "AD", "VA"])], task="pos"
    ).segmenter
    assert segmenter.tag("北京 大")[1] == (" ", "space")


def test_search_mode_adds_the_known_words_inside_long_ones():
    text = "他住在中华人民共和国"
    tokens = cwsrs.tokenize(text, search=True)
    assert {"中华", "人民", "共和国", *cwsrs.cut(text)} <= {token.word for token in tokens}
    assert "民共" not in {token.word for token in tokens}
    assert all(text[token.start : token.end] == token.word for token in tokens)
    assert [token.start for token in tokens] == sorted(token.start for token in tokens)


def test_whitespace_punctuation_and_stop_words_can_be_dropped():
    text = "北京 的，秋天"
    assert cwsrs.terms(text, stop_words={"的"}) == ["北京", "秋天"]
    assert [t.word for t in cwsrs.tokenize(text, drop_whitespace=True)] == [
        "北京",
        "的",
        "，",
        "秋天",
    ]
    assert cwsrs.tokenize(text, drop_punctuation=True)[-1] == ("秋天", 5, 7)


def test_a_pickle_holds_the_model_and_every_setting(seg_model, write):
    model, dictionary = write(seg_model.read_bytes(), "model"), write("天很\n")
    segmenter = cwsrs.Segmenter(
        model, user_words=["们喜欢北"], user_dict=dictionary, patterns=["#.+#"]
    )
    pickled = pickle.dumps(segmenter)
    model.unlink()
    dictionary.unlink()
    text = "我们喜欢北京#秋天的书#天很"
    assert (
        pickle.loads(pickled).cut(text)
        == segmenter.cut(text)
        == ["我", "们喜欢北", "京", "#秋天的书#", "天很"]
    )


def test_the_scalar_kernel_gives_the_same_output():
    text = "\n".join(case["text"] for case in CASES).encode()
    scalar = output_of("segment", "--pos", stdin=text, env={**os.environ, "CWSRS_KERNEL": "scalar"})
    assert scalar == output_of("segment", "--pos", stdin=text)
