"""The parts of the bundled model's recipe that need no BERT."""

import numpy as np

import lessons
from lessons import Lessons, verdict


class Echo:
    """Scores each digit with its own value, and remembers what it was asked."""

    def __init__(self):
        self.asked = []

    def score(self, texts):
        self.asked += texts
        return {"joined": np.array([int(digit) for digit in "".join(texts)], np.uint8)}


def test_scoring_resumes_and_never_gives_one_text_the_scores_of_another(tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "SHARD", 2)
    monkeypatch.setattr(Lessons, "_teacher", teacher := Echo())
    for texts, new in [
        (["12", "345", "6"], ["12", "345", "6"]),
        (["12", "345", "7", "89"], ["7", "89"]),
    ]:
        teacher.asked.clear()
        scored = list(Lessons({}, tmp_path, tmp_path).scored(texts, "joined"))
        assert scored == [(text, bytes(map(int, text))) for text in texts]
        assert teacher.asked == new


def test_a_words_class_tells_where_the_teacher_cuts_it_and_how_surely():
    whole = [[0, 0, 0], [0, 10, 0], [100, 0, 0]]
    cut = [[255, 0, 0], [200, 0, 0], [0, 255, 0], [0, 0, 255], [255, 0, 255]]
    classes = [verdict(bytes(gaps)) for gaps in whole + cut]
    assert len(set(classes)) == len(classes)
    assert min(classes) == 1
