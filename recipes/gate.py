"""The gate of the name finder: a linear model of the gaps at which that is worth running."""

from collections.abc import Container, Iterable, Iterator
from functools import cache
from itertools import accumulate

import numpy as np

import cwsrs
import names
from cwsrs._core import GATE_ROWS, Model
from cwsrs.formats import Sentence
from resources import simplified

WINDOW, STEPS_A_NAT = 4, 16
# A gap opens where the odds of a name are at least these.
ODDS = 0.02
# What a gap counts for if the name finder joins it and the labels do not.
MISTAKEN = 0.3
EPOCHS, BATCH, RATE, DROPOUT = 10, 2048, 0.4, 0.1
# An epoch takes one in so many of the gaps that are in no name.
THINNING = 16


def targets(
    sentence: Sentence, segmenter: cwsrs.Segmenter, listed: Container[str]
) -> Iterator[tuple[str, float]]:
    """Each word as the model cuts it, with how much the gap after it needs the name finder.

    Titles and the `listed` words are joined without it.
    """
    text, spans = "".join(sentence.words), names.spans(sentence)
    labelled = {
        at for start, end, tag in spans if tag in names.KINDS for at in range(start + 1, end)
    }
    found = {
        at: 1 if at in labelled else MISTAKEN
        for name in segmenter.entities(text)
        if simplified(name.word) not in listed and not text.endswith("《", 0, name.start)
        for at in range(name.start + 1, name.end)
    }
    words = segmenter.cut(text)
    return zip(words, (found.get(end, 0) for end in accumulate(map(len, words))), strict=True)


def _fit(rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Logistic regression by Adagrad, for the gap after each word. `GATE_ROWS` is no row."""
    rng, places = np.random.default_rng(0), np.arange(WINDOW)
    weights, squares = np.zeros((GATE_ROWS + 1) * WINDOW), np.ones((GATE_ROWS + 1) * WINDOW)
    joined, apart = np.flatnonzero(wanted > 0), np.flatnonzero(wanted == 0)
    for _ in range(EPOCHS):
        gaps = rng.permutation([*joined, *rng.choice(apart, len(apart) // THINNING)])
        for batch in np.array_split(gaps, len(gaps) // BATCH + 1):
            around = rows.take(batch[:, None] + places - 1, axis=0, mode="wrap")
            cells = (around * WINDOW + places[:, None]).reshape(len(batch), -1)
            kept = (rng.random(cells.shape) > DROPOUT) / (1 - DROPOUT)
            chances = 1 / (1 + np.exp(-(weights[cells] * kept).sum(1)))
            each = (chances - wanted[batch])[:, None] * kept
            gradient = np.bincount(cells.ravel(), each.ravel(), len(weights))
            squares += gradient**2
            weights -= RATE * gradient / np.sqrt(squares)
            weights[-WINDOW:] = 0
    return weights.reshape(-1, WINDOW)[:-1]


def learn(model: Model, sentences: Iterable[Sentence], listed: Container[str]) -> np.ndarray:
    """The tensor `names.gate` for a model that has none."""
    segmenter, rows_of, rows, wanted = cwsrs.Segmenter(model), cache(model.gate_rows), [], []
    for sentence in sentences:
        for word, target in targets(sentence, segmenter, listed):
            rows.append(rows_of(word))
            wanted.append(target)
        rows.append([GATE_ROWS] * len(rows[-1]))
        wanted.append(0)
    weights = _fit(np.array(rows), np.array(wanted))
    # Each of the two words at a gap has one of the rows of lengths, so they share the threshold.
    weights[rows_of("a")[-1] :, 1:3] -= np.log(ODDS * THINNING) / 2
    return (STEPS_A_NAT * weights).round().clip(-127, 127).astype(np.int8).ravel()
