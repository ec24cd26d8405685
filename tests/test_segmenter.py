import gc
import inspect
import json
import os
import pickle
import signal
import typing
from itertools import accumulate
from unicodedata import category

import pytest
import regex
from hypothesis import assume, given
from hypothesis import strategies as st

import cwsrs
from conftest import FIXTURES, output_of
from cwsrs.formats import Sentence

CASES = [
    (case := json.loads(line)) | {"id": f"{name}/{case['id']}"}
    for name in ("cases", "characters", "model", "today")
    for line in (FIXTURES / f"{name}.jsonl").read_text("utf-8").splitlines()
]
# The cases that the bundled model gets wrong. Any other that fails is a regression.
MISSED = {"cases/ambiguity-2", "model/person_entity-5"}
MISSED |= {f"model/polyphone_tag-{number}" for number in range(1, 6)}
MISSED |= {f"today/ambiguity-{number}" for number in (1, 2, 3)}
MISSED |= {"today/person_name-1", "today/person_name-3", "today/new_word-6"}
PIECES = [*"我们北京aZ19１.,:@/-%+#' \n\0，。𠮷é", "\u0301", "\u200d", "\ufe0f", "\u20e3", "\ud800"]
PIECES += ["👨", "🏽", "🇧", "http://", "www.", ".com", "::", "ᄀ", "ᅡ"]
TEXTS = st.text(st.characters()) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@pytest.fixture(scope="module", params=[None, "pos", "joint"])
def segmenter_with_tags(request):
    return cwsrs.Segmenter(request.param and FIXTURES / f"format-1/{request.param}.safetensors")


def passes(case):
    segmenter = cwsrs.Segmenter(user_words=case["user_words"], coarse=case.get("coarse", False))
    names = [[name.word, name.tag] for name in segmenter.entities(case["text"])]
    text, words = case["text"], segmenter.cut(case["text"])
    ends, tags = set(accumulate(map(len, words))), dict(segmenter.tag(text))
    return (
        "".join(words) == text
        and all(word in words for word in case["whole"])
        and all(text.index(c.replace("|", "")) + c.index("|") in ends for c in case["cut"])
        and all(tags.get(word) == tag for word, tag in case.get("tags", {}).items())
        and all(name in names for name in case.get("entities", ()))
        and not any(word in case.get("not_entities", ()) for word, _ in names)
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_case_passes_unless_it_is_known_to_be_missed(case):
    assert passes(case) == (case["id"] not in MISSED)


@given(TEXTS)
def test_every_call_gives_the_same_tokens_and_loses_nothing(text):
    words = cwsrs.cut(text)
    assert "".join(words) == text
    assert all(word and (word.isspace() or not any(map(str.isspace, word))) for word in words)
    assert [word for word, _ in cwsrs.tag(text)] == words
    assert [text[token.start : token.end] for token in cwsrs.tokenize(text)] == words
    assert cwsrs.cut_batch([text]) == [words]
    assert cwsrs.spans([text]).ends.tolist() == list(accumulate(map(len, words)))


@given(TEXTS)
def test_many_words_come_from_the_cache_as_a_few_are_made_without_it(text):
    lines = f"。{text}。\n"
    assert cwsrs.cut(lines * 30) == cwsrs.cut(lines) * 30
    assert cwsrs.tag(lines * 30) == cwsrs.tag(lines) * 30


@pytest.mark.parametrize("kind", [str, type("Text", (str,), {})])
@pytest.mark.parametrize("length", [1, 2, 4, 5, 9])
@pytest.mark.parametrize("widest", "\x7f\x80\xff\u0100\uffff\U00010000\U0010ffff")
def test_a_word_is_stored_as_python_would_store_it(kind, length, widest):
    whole = cwsrs.Segmenter(patterns=["[^，]+"])
    for before in range(length):
        word = ("a" * before + widest).ljust(length, "b")
        for text in (word, f"{word}，\U000f0000"):
            found = whole.cut(kind(text))[0]
            assert (type(found), found, hash(found)) == (str, word, hash(word))
            assert found.isascii() == word.isascii()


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


@given(TEXTS)
def test_symbols_are_punctuation_and_han_characters_never_are(segmenter_with_tags, text):
    for word, tag in segmenter_with_tags.tag(f"怼{text}琍"):
        if regex.search(r"[\u4e00-\u9fff]", word):
            assert tag != "w"
        elif regex.fullmatch(r"[\p{P}\p{Sm}]+", word):
            assert tag == "w"


def test_letters_join_the_han_character_before_them_only_in_a_known_word():
    assert cwsrs.cut("他去卡拉OK") == ["他", "去", "卡拉OK"]
    assert cwsrs.cut("达拉斯vs湖人")[:2] == ["达拉斯", "vs"]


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


@given(TEXTS, st.booleans(), st.booleans(), st.booleans())
def test_tokens_tags_terms_and_batches_agree(text, search, drop_whitespace, drop_punctuation):
    def is_punctuation(word):
        return all(category(c)[0] == "P" or category(c) in ("Sm", "Sk") for c in word)

    # Python may know an older Unicode than the core does.
    assume(all(category(character) != "Cn" for character in text))
    tagged = cwsrs.tokenize(text, pos=True, search=search)
    assert all(type(t) is cwsrs.TaggedToken and text[t.start : t.end] == t.word for t in tagged)
    assert search or [(t.word, t.tag) for t in tagged] == cwsrs.tag(text)
    options = {"search": search, "stop_words": {"北京", "a"}}
    kept = [t[:3] for t in tagged if t.word not in options["stop_words"]]
    assert cwsrs.tokenize(
        text, drop_whitespace=drop_whitespace, drop_punctuation=drop_punctuation, **options
    ) == [
        t
        for t in kept
        if not (drop_whitespace and t[0].isspace())
        and not (drop_punctuation and is_punctuation(t[0]))
    ]
    terms = [word for word, _, _ in kept if not (word.isspace() or is_punctuation(word))]
    assert cwsrs.terms(text, **options) == terms
    assert cwsrs.terms_batch([text, None], **options) == [terms, None]


def test_a_token_is_an_ordinary_named_tuple():
    [token] = cwsrs.tokenize("北京")
    assert (type(token), hash(token)) == (cwsrs.Token, hash(("北京", 0, 2)))
    assert pickle.loads(pickle.dumps(token))._replace(end=3) == ("北京", 0, 3)


def test_words_that_are_nearly_alike_are_not_taken_for_each_other():
    ends = ["", "\0", "\ufffe", "\uffff", "\U00010000", "\U0001ffff", "\ud800", "é", "北"]
    words = [f"{'a' * count}{end}" for count in (1, 6, 7, 8, 9) for end in ends] * 20
    for own in (cwsrs, cwsrs.Segmenter(user_words={"a": "OWN"})):
        tagged = own.tag(words)
        assert [word for word, _ in tagged] == words
        assert (tagged[0][1] == "OWN") == (own is not cwsrs)


def test_a_signal_handler_may_look_at_every_list_during_a_long_cut():
    looks = []

    def look(*_):
        looks.append(sum(len(list(own)) for own in gc.get_objects() if type(own) is list))
        signal.setitimer(signal.ITIMER_REAL, 0.005)

    text, previous = "我们喜欢北京" * 500_000, signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, 0.005)
    try:
        words = cwsrs.cut(text)
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert looks and "".join(words) == text


def test_every_public_function_has_type_hints():
    functions = [f for name in cwsrs.__all__ if inspect.isfunction(f := getattr(cwsrs, name))]
    functions += [f for _, f in inspect.getmembers(cwsrs.Segmenter, inspect.isfunction)]
    assert all("return" in typing.get_type_hints(function) for function in functions)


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
