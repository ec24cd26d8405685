"""`explain`, and its command."""

import os
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
from conftest import COMMAND, FIXTURES, error_of, output_of
from cwsrs import Segmenter, Split, UserWord

PIECES = [*"我们北京和服务学ab1 ，．\n\u0301\ud800", "天津理工大学", "机器学习", "#好#"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)
WORDS = st.text("我们北京和服务学ab1", min_size=1, max_size=3)


def causes(text, **options):
    return [(gap.cause, gap.word) for gap in Segmenter(**options).explain(text).gaps]


def test_each_gap_has_its_cause():
    assert causes("北京。") == [("network", None), ("rule", None)]
    assert causes("看#好#", patterns=["#.#"])[1:] == [("pattern", None)] * 2
    assert causes("和服务", user_words=[UserWord("和服", always=True)]) == [("entry", "和服")] * 2
    assert causes("北京", user_words=[Split("北", "京")]) == [("entry", "北京")]
    assert causes("在天津理工大学", coarse=True)[2] == ("name", "天津理工大学")
    assert causes("喜欢机器学习", coarse=True)[3] == ("term", "机器学习")


def test_the_networks_view_is_kept_where_it_is_overruled():
    [gap] = Segmenter(user_words=[Split("北", "京")]).explain("北京").gaps
    assert (gap.position, gap.cut, gap.doubtful) == (1, True, False)
    assert gap.probability == cwsrs.explain("北京").gaps[0].probability < 0.1
    assert cwsrs.explain("好。").gaps[0].probability is None


@pytest.mark.parametrize("model", [None, FIXTURES / "format-1/joint.safetensors"])
@given(TEXTS, st.lists(WORDS, max_size=5), st.booleans())
def test_it_tells_of_the_real_cut(model, text, words, coarse):
    kinds = [str, lambda w: (w, "nr", 10**4), lambda w: UserWord(w, always=True), Split, str]
    entries = [kind(word) for kind, word in zip(kinds, words, strict=False)]
    segmenter = Segmenter(model, user_words=entries, patterns=["#.#"], coarse=coarse and not model)
    explanation = segmenter.explain(text)
    assert explanation.words == segmenter.cut(text)
    assert [gap.position for gap in explanation.gaps] == list(range(1, len(text)))
    assert all(line.isprintable() for line in str(explanation).split("\n"))
    for gap in explanation.gaps:
        if gap.cause == "network" and not model:
            assert gap.cut == (gap.probability > 0.5)


def test_positions_go_on_from_piece_to_piece():
    text = "产品和服务。" * 2000 + "a" * 20_000
    segmenter = Segmenter(user_words=["和服"])
    explanation = segmenter.explain(text)
    assert explanation.words == segmenter.cut(text)
    assert [entry.start for entry in explanation.lost] == list(range(2, 12_000, 6))


@pytest.mark.parametrize(
    ("text", "words", "reason", "remedy"),
    [
        ("产品和服务", ["和服"], "too sure of 服务", "give it a count of 1000000"),
        ("startup", ["art"], "a rule keeps startup whole", "mark it always"),
        ("看#北京#", ["北京"], "a pattern keeps #北京# whole", "mark it always"),
        ("我们学习", ["学"], "one character does not cut 学习", "mark it always"),
        ("这是我的书", ["我的", "的"], "swallow the entry 的", "give it a count of 10000"),
        (
            "青禾云图",
            ["青禾", "青禾云图"],
            "overlaps the entry 青禾云图",
            "remove 青禾云图, and give it a count of 1000000",
        ),
        ("青禾云图仓", ["禾云图仓", "青禾云图"], "overlaps the entry", "give it a count of 1000"),
        ("在天津理工大学", ["天津"], "天津理工大学 holds it", "give it a count of 1000000"),
        ("cafe\u0301", ["cafe"], "a rule keeps", None),
        ("hello", [Split("hello")], "a rule keeps hello whole", None),
    ],
)
def test_a_lost_entry_has_a_reason_and_a_remedy(text, words, reason, remedy):
    lost = Segmenter(user_words=words, patterns=["#.+#"], coarse=True).explain(text).lost[0]
    assert reason in lost.reason
    assert (lost.word, lost.remedy) == (text[lost.start : lost.end], remedy)


@given(TEXTS, WORDS, st.booleans())
def test_the_remedy_works(text, word, coarse):
    for lost in Segmenter(user_words=[word], coarse=coarse).explain(text).lost:
        if lost.remedy and "remove" not in lost.remedy:
            count = re.search(r"\d+", lost.remedy)
            entry = (word, None, int(count[0])) if count else UserWord(word, always=True)
            assert lost[:3] in Segmenter(user_words=[entry], coarse=coarse).tokenize(text)


def test_an_entry_that_wins_is_not_lost():
    assert Segmenter(user_words=["北京", "的", Split("欢北")]).explain("喜欢北京的").lost == []


def test_the_command_takes_texts_files_and_standard_input(write):
    table = f"{Segmenter(user_words=['和服']).explain('产品和服务')}\n"
    command = ["explain", "--user-dict", write("和服", "words.txt")]
    assert output_of(*command, stdin="产品和服务\r\n\r\n".encode()) == table
    assert output_of(*command, "产品和服务", write("产品和服务")) == f"{table}\n{table}"
    assert "line 1" in error_of("explain", stdin=b"\xff")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_doubtful_gaps_are_shaded_on_a_terminal():
    text = "甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳午未申酉"
    doubtful = sum(gap.doubtful for gap in cwsrs.explain(text).gaps)
    ours, theirs = os.openpty()
    with os.fdopen(ours, "rb", 0) as screen, os.fdopen(theirs, "wb", 0) as terminal:
        environment = {**os.environ, "NO_COLOR": ""}
        subprocess.run([*COMMAND, "explain", text], stdout=terminal, env=environment, check=True)
        terminal.write(b"\0")
        shown = b"".join(iter(lambda: screen.read(1), b"\0"))
    assert shown.count(b"\x1b[7m") == doubtful > 0
