"""The parts of the bundled model's recipe that need no BERT."""

from itertools import product

import numpy as np
import pytest

import corrections
import measures
import mining
import names
import teacher_labels
from cwsrs.formats import Compound, Sentence
from teacher_labels import Scored, Scores


@pytest.fixture(autouse=True)
def no_fold_table(monkeypatch):
    for module in (corrections, mining):
        monkeypatch.setattr(module, "simplified", str)


def scored(text, ends):
    return Scored(text, np.array(ends, np.uint8), None, None)


class Echo:
    """Scores each digit with its own value, and remembers what it was asked."""

    def __init__(self):
        self.asked = []

    def score(self, texts):
        self.asked += texts
        digits = np.array([int(digit) for digit in "".join(texts)], np.uint8)
        return dict.fromkeys(["joined", "tags", "names"], digits)


def test_scoring_resumes_and_never_gives_one_text_the_scores_of_another(tmp_path, monkeypatch):
    monkeypatch.setattr(teacher_labels, "SHARD", 2)
    for texts, new in [
        (["12", "345", "6"], ["12", "345", "6"]),
        (["12", "345", "7", "89"], ["7", "89"]),
    ]:
        teacher = Echo()
        found = list(Scores(lambda teacher=teacher: teacher, tmp_path).of(texts, "joined"))
        assert ["".join(map(str, own.ends)) for own in found] == texts
        assert teacher.asked == new


def test_a_words_class_tells_where_the_teacher_cuts_it_and_how_surely():
    gaps = [(0, 0), (100, 0), (200, 0), (255, 0), (0, 200), (0, 255), (255, 255)]
    assert [scored("洗车台", [*own, 255]).verdict() for own in gaps] == [1, 2, 3, 4, 5, 6, 7]


def test_a_new_word_is_one_that_the_teacher_hesitates_over_and_the_old_text_lacks():
    def recent(word, cut, tags="vv"):
        return [(scored(word, [cut, 255]), Sentence(list(word), list(tags)))] * 4

    sentences = [
        *recent("官宣", 200),
        *recent("看懂", 255),
        *recent("种树", 200),
        *recent("来着", 200, "vu"),
        *recent("闹掰", 150),
        *recent("被曝", 200),
    ]
    dictionary = {"官宣", "看懂", "种树", "来着"}
    found = mining.new_words(sentences, "种树，种树", dictionary, ["破防"])
    assert found == {"官宣", "闹掰", "破防"}


def test_a_new_word_is_joined_only_where_the_teacher_cuts_at_both_its_ends():
    for before, after in product((0, 255), repeat=2):
        joined = mining.with_words_joined(scored("这种草的", [before, 255, after, 255]), {"种草"})
        assert (2 not in joined.bounds()) == bool(before and after)


def test_abbreviations_of_places_and_organisations_become_names():
    sentence = Sentence(["美", "足协", "环保", "奥运会", "中"], ["j", "j", "j", "j", "f"])
    assert names.with_abbreviations(sentence).compounds == [
        Compound(0, 1, "ns"),
        Compound(1, 2, "nt"),
    ]


def test_a_name_counts_only_with_its_exact_span_and_kind(write):
    gold = write("李\tB-PER\n明\tI-PER\n在\tO\n北\tB-LOC\n京\tI-LOC\n")
    assert measures.names_f(gold, lambda _: [("李明", "nr"), ("在", "p"), ("北京", "nt")]) == 50


def test_terms_whole_counts_only_keywords_that_occur(write):
    gold = write('{"text": "机器学习方法", "keywords": ["机器学习", "方法", "统计"]}\n')
    assert measures.terms_whole(gold, lambda _: ["机器", "学习", "方法"]) == 50


def test_a_company_is_a_new_brand_that_stands_before_two_kinds_of_cue():
    def before_cues(*name):
        return [[*name, "员工"], ["他", "是", *name, "创始人"]]

    recent = [*before_cues("青禾", "云图"), *before_cues("大众"), *before_cues("名人")]
    recent += [["名人", "来"]] * 300 + [["霸道", "总裁"]] * 2 + before_cues("这家")
    brands = {"青禾云图", "云图", "大众", "名人", "霸道"}
    assert mining.companies(recent, "人民大众", brands) == {"青禾云图"}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["青禾", "IPO"], Compound(0, 1, "nt")),
        (["VS", "青禾"], Compound(1, 2, "nt")),
        (["TCL", "集团"], Compound(0, 2, "nz")),
        (["Blue", "Heron"], Compound(0, 2, "nz")),
        (["波音", "747"], Compound(0, 2, "nz")),
    ],
)
def test_a_latin_word_is_taken_out_of_a_chinese_name(words, expected):
    sentence = Sentence(words, ["n", "n"], compounds=[Compound(0, 2, "nz")])
    corrected = corrections.with_latin_apart(sentence, {"青禾": corrections.COMPANY})
    assert corrected.compounds == [expected]


@pytest.mark.parametrize(
    ("phrase", "unused", "used"),
    [
        ("固态/n 电池/n", True, True),
        ("机器/n 学习/v", False, True),
        ("安徽/ns 大米/n", False, False),
        ("VR/nx 游戏/n", False, False),
        ("课本/n 上/f", False, False),
    ],
)
def test_a_loose_phrase_is_no_term_if_it_hides_a_name_or_may_be_a_clause(phrase, unused, used):
    tagged = [word.split("/") for word in phrase.split()]
    assert [mining.is_safe_to_join(tagged, in_use) for in_use in (False, True)] == [unused, used]


def test_a_place_of_one_character_is_told_from_other_abbreviations():
    assert mining.has_abbreviated_place([("进", "v"), ("京", "j")])
    assert not mining.has_abbreviated_place([("环保", "j"), ("产业", "n")])
