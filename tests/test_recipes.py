"""The parts of the bundled model's recipe that need no BERT."""

from pathlib import Path

import numpy as np
import pytest

import coarse
import cwsrs
import gate
import labels
import lessons
import measures
import mining
import names
import teacher_labels
from cwsrs._io import models
from cwsrs.formats import Compound, Sentence
from labels import Gap
from teacher_labels import Scored, Scores

LINE = "⟦雷^军⟧nr 在 ⟦北京^大学⟧nt 学 ⟦机器^学习⟧term"


@pytest.fixture(autouse=True)
def no_fold_table(monkeypatch):
    for module in (coarse, gate, mining):
        monkeypatch.setattr(module, "simplified", str)


def scored(text, ends, required=None):
    rows = np.zeros((len(text), lessons.NAME_LABELS), np.uint8)
    return Scored(text, np.array(ends, np.uint8), np.array(required or ends, np.uint8), rows, rows)


class Echo:
    """Scores each digit with its own value, and remembers what it was asked."""

    def __init__(self):
        self.asked = []

    def score(self, texts):
        self.asked += texts
        digits = np.array([int(digit) for digit in "".join(texts)], np.uint8)
        return dict.fromkeys(Scored._fields, digits)


def test_scoring_resumes_and_never_gives_one_text_the_scores_of_another(tmp_path, monkeypatch):
    monkeypatch.setattr(teacher_labels, "SHARD", 2)
    for texts, new in [
        (["12", "345", "6"], ["12", "345", "6"]),
        (["12", "345", "7", "89"], ["7", "89"]),
    ]:
        teacher = Echo()
        found = list(Scores(lambda teacher=teacher: teacher, tmp_path).of(texts))
        assert ["".join(map(str, own.ends)) for own in found] == texts
        assert teacher.asked == new


def test_a_words_class_tells_where_the_teacher_cuts_it_and_how_surely():
    gaps = [(0, 0), (100, 0), (200, 0), (255, 0), (0, 200), (0, 255), (255, 255)]
    assert [scored("洗车台", [*own, 255]).verdict() for own in gaps] == [1, 5, 2, 6, 3, 7, 8]


def test_labels_give_the_text_its_gaps_and_its_brackets():
    assert labels.parse("⟦A^␣^B⟧nz 手机") == ("A B手机", [1, 1, 2, 0, 2], [(0, 3, "nz")])


def test_our_own_labelled_text_is_well_formed():
    (texts,) = labels.read(Path(__file__).parents[1] / "data/labelled").values()
    assert not set("".join(own.text for own in texts)) & set("⟦⟧^␣")
    assert all(own.gaps[end - 1] != Gap.FORBIDDEN for own in texts for _, end, _ in own.brackets)


def test_an_optional_gap_teaches_nothing_of_our_standard():
    (lesson,) = lessons.of_labelled([labels.parse("看^完 电影")])
    assert lesson.ends.tolist() == [lessons.UNKNOWN, 1, 0, 1]
    assert lesson.required.tolist() == [0, 1, 0, 1]


def test_labels_overrule_the_teacher_except_at_optional_gaps():
    known = labels.parse("看^完 ⟦北京⟧ns ␣ 好")
    parts = list(scored(known.text, [99] * 6).corrected(known).split())
    assert [(own.text, own.ends.tolist()) for own in parts] == [
        ("看完北京", [99, 255, 0, 255]),
        ("好", [255]),
    ]
    assert teacher_labels.sentence(parts[0], ["n"] * 17).compounds == [Compound(1, 2, "ns")]


def test_only_required_and_forbidden_gaps_count_as_errors():
    def errors(words):
        return measures.errors([labels.parse(LINE)], lambda _: words.split()) * 12 / 1000

    assert errors("雷军 在 北京大学 学 机器 学习") == errors("雷 军 在 北京 大学 学 机器学习") == 0
    assert errors("雷军在 北 京大学 学 机器学习") == pytest.approx(2)


def test_whole_counts_brackets_and_kept_a_dictionarys_words_that_the_labels_allow():
    texts, words = [labels.parse(LINE)], ["雷军", "在", "北京", "大学", "学", "机器", "学习"]
    assert measures.whole(texts, lambda _: words) == pytest.approx(100 / 3)
    listed = ["雷军在", "北京大学", "学", "机器", "学习"]
    assert measures.kept(texts, lambda _: words, lambda _: listed) == pytest.approx(200 / 3)


@pytest.mark.parametrize(
    ("parts", "tag"),
    [
        ("不/d 是/v", "v"),
        ("送/v 到/v", "v"),
        ("第一/m 次/q", "m"),
        ("这/r 位/q", "r"),
        ("机器/n 学习/v", "n"),
        ("打/v 电话/n", "v"),
        ("不/d 好/a", "a"),
        ("网/n 上/f", "s"),
    ],
)
def test_a_joined_word_has_the_tag_that_its_parts_suggest(parts, tag):
    words, tags = zip(*(part.split("/") for part in parts.split()), strict=True)
    assert coarse.joined_tag(words, tags) == tag


def test_a_listed_run_is_a_coarse_word_unless_the_teacher_requires_a_boundary_in_it():
    def run(text, required):
        sentence = Sentence([text[:2], text[2:]], ["n", "n"])
        return scored(text, [0, 255, 0, 255], [0, required, 0, 255]), sentence

    runs = [run("机器学习", 9), run("维持稳定", 250), run("桌子腿儿", 9), *[run("固态电池", 9)] * 9]
    unseen = {"维持稳定": "n", "万夫不当": "l"}
    found = coarse.words(runs, {"机器学习", "维持稳定"}, set(), unseen)
    assert set(found.classes) == {"机器学习", "固态电池", "万夫不当"}


def test_the_gate_learns_the_gaps_of_names_that_are_not_listed():
    named = Sentence(
        ["他", "在", "南京", "理工大学"], list("rpnn"), compounds=[Compound(2, 4, "nt")]
    )
    plain = Sentence(["我们", "喜欢", "看", "电影"], list("rvvn"))
    segmenter, model = cwsrs.Segmenter(), models.bundled()
    needed = [word for word, target in gate.targets(named, segmenter, ()) if target]
    assert needed == segmenter.cut("南京理工大学")[:-1]
    assert not any(target for _, target in gate.targets(named, segmenter, {"南京理工大学"}))
    weights = gate.learn(model, [named, plain] * 200, ()).reshape(-1, gate.WINDOW)

    def score(words):
        return sum(weights[model.gate_rows(word), place].sum() for place, word in enumerate(words))

    assert score(["在", "南京", "理工", "大学"]) > 0 > score(plain.words)


def test_a_recurring_name_has_its_usual_kind_and_the_share_of_its_uses():
    sentences = [Sentence(["苹果", "好"], [tag, "a"]) for tag in ("nt", "nt", "nz", "n")]
    assert mining.recurring_names(sentences) == {"苹果": ("nt", 0.75)}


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
