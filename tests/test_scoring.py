import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwsrs
from conftest import error_of, output_of
from cwsrs.evaluation.alignment import gold_offsets
from cwsrs.formats import Sentence


def test_every_figure_matches_a_count_by_hand():
    gold = Sentence(["我", "爱", "北京", "天安门", "广场"], ["r", "v", "ns", "ns", "n"])
    system = Sentence(["我", "爱", "北", "京", "天安门", "广场"], ["r", "n", "f", "j", "ns", "n"])
    scores = cwsrs.score([gold], [system], {"我", "爱", "北", "广场"})
    assert scores.as_dict() == pytest.approx(
        {
            "precision": 4 / 6,
            "recall": 4 / 5,
            "f_word": 8 / 11,
            "oov_rate": 2 / 5,
            "oov_recall": 1 / 2,
            "iv_recall": 1,
            "f_oov": 2 / 4,
            "f_pos": 6 / 11,
            "straddles": 0,
            "gold_words": 5,
            "system_words": 6,
        }
    )
    assert scores.errors == {("北京", "北 京"): 1, ("爱/v", "爱/n"): 1}


def test_a_word_counts_only_in_its_own_place():
    assert cwsrs.score([["好", "好好"]], [["好好", "好"]]).f_word == 0


def test_files_that_do_not_line_up_are_refused_by_line(write):
    gold = write("我 爱\n\n北京 的 秋天\n", "gold.txt")
    other = write("我爱\n南京 的 秋天\n", "system.txt")
    message = error_of("evaluate", gold, "--system", other)
    assert "system.txt, line 2" in message
    assert "gold.txt, line 3" in message
    assert (
        json.loads(output_of("evaluate", gold, "--system", other, "--lenient", "--json"))["recall"]
        == 2 / 5
    )
    assert "gold.txt, line 3" in error_of(
        "evaluate", gold, "--system", write("我爱\n", "system.txt")
    )


def test_the_command_lists_errors(write):
    assert "我 们  →  我们" in output_of("evaluate", write("我 们 喜欢 北京\n"), "--errors", 5)


@pytest.mark.parametrize(
    ("system", "straddles"),
    [("研究生 命 起源", 1), ("研 究生 命起源", 2), ("研究生命 起源", 0), ("研 究 生命起源", 0)],
)
def test_a_straddle_crosses_one_boundary_and_misses_another(system, straddles):
    scores = cwsrs.score([["研究", "生命", "起源"]], [system.split()])
    assert scores.straddles == pytest.approx(1000 * straddles / len(system.split()))


def test_the_command_reports_straddles(write):
    arguments = ["evaluate", write("研究 生命\n", "gold"), "--system", write("研究生 命\n")]
    assert "straddles    500.0000" in output_of(*arguments)
    assert json.loads(output_of(*arguments, "--json"))["straddles"] == 500


def test_the_word_list_may_be_a_file(write):
    path = write("我们\n喜欢 3 v\n")
    for words in (path, str(path)):
        assert cwsrs.evaluate([["我们", "喜欢", "北京", "。"]], words=words).oov_rate == 0.5


def test_a_word_list_is_utf8_whatever_the_corpus_is(write):
    gold = write("我们 喜欢\n".encode("gbk"), "gold")
    for encoding, option in [("utf-8", []), ("gbk", ["--dict-encoding", "gbk"])]:
        listed = write("我们\n".encode(encoding))
        got = output_of("evaluate", gold, "--encoding", "gbk", "--words", listed, "--json", *option)
        assert json.loads(got)["oov_rate"] == 0.5


def test_an_unsegmented_system_file_names_its_own_option(write):
    gold, raw = write("我们 喜欢 北京 。\n", "gold"), write("我们喜欢北京。\n")
    assert "--system-format bakeoff" in error_of("evaluate", gold, "--system", raw)


def test_lenient_scoring_loses_only_the_words_that_differ_in_a_huge_line():
    gold = ["他", "说", "“", "好", "”", "的", "的"] * 10_000
    system = [{"“": '"', "”": "''"}.get(word, word) for word in gold]
    assert cwsrs.score([gold], [system], lenient=True).recall == 5 / 7


def test_lenient_scoring_gets_back_in_step_after_a_long_insertion():
    gold = [f"第{number}" for number in range(1000)]
    system = gold[:500] + ["多", "出来"] * 500 + gold[500:]
    assert cwsrs.score([gold], [system], lenient=True).recall == 1


@given(st.text("ab", max_size=40), st.text("abc", max_size=40))
def test_an_alignment_pairs_equal_characters_in_order(gold, system):
    pairs = [(g, s) for s, g in enumerate(gold_offsets(gold, system)) if g is not None]
    assert all(gold[g] == system[s] for g, s in pairs)
    assert [g for g, _ in pairs] == sorted({g for g, _ in pairs})
