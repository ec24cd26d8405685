import json

import pytest

import cwsrs
from conftest import error_of, output_of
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
