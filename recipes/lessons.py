"""What the teacher learns from: four corpora, each of which answers some of its questions."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

import names
from cwsrs.formats import Sentence
from labels import Gap, Labelled
from resources import LONGEST

UNKNOWN = -1
NAME_LABELS = 1 + 4 * len(names.KINDS)
_OUTSIDE = 1
# Only the labelled text marks every work, product and event.
_OUTSIDE_OR_OTHER = _OUTSIDE | 0b1111 << (1 + 4 * names.KINDS.index("nz"))


class Lesson(NamedTuple):
    """A text and, for each character, the answers that its corpus has."""

    text: str
    ends: np.ndarray
    """Whether a word ends there, in our standard."""
    required: np.ndarray
    """Whether one ends there in every standard."""
    tags: np.ndarray
    names: np.ndarray
    """A bit for each label that would be right."""


def _name_labels(length: int, spans: Sequence[names.Span], outside: int) -> np.ndarray:
    labels = np.array(names.labels(length, spans))
    right = np.where(labels, 1 << labels, outside)
    for start, end, tag in spans:
        if tag == "j":  # An abbreviation, such as 北大 or 环保, may or may not be a name.
            right[start:end] = (1 << NAME_LABELS) - 1
    return right


def _sentences(text: str, **answers: Sequence[int] | np.ndarray) -> Iterator[Lesson]:
    rows = [np.array(answers.get(name, [UNKNOWN] * len(text))) for name in Lesson._fields[1:]]
    start = 0
    for stop in range(1, len(text) + 1):
        closes = text[stop - 1] in "。！？；" and text[stop : stop + 1] not in "”）》」"
        pause = text[stop - 1] in "，、" and stop - start > 50
        if closes or pause or stop == len(text) or stop - start == LONGEST:
            yield Lesson(text[start:stop], *(row[start:stop] for row in rows))
            start = stop


def of_peoples_daily(corpus: Iterable[Sentence], tags: Sequence[str]) -> Iterator[Lesson]:
    for line in corpus:
        text, tagged = "".join(line.words), zip(line.words, line.tags or (), strict=True)
        yield from _sentences(
            text,
            ends=[int(at == len(word) - 1) for word in line.words for at in range(len(word))],
            tags=[tags.index(tag) for word, tag in tagged for _ in word],
            names=_name_labels(len(text), names.spans(line), _OUTSIDE_OR_OTHER),
        )


def of_labelled(texts: Iterable[Labelled]) -> Iterator[Lesson]:
    for text, gaps, brackets in texts:
        required = [int(gap == Gap.REQUIRED) for gap in gaps]
        yield from _sentences(
            text,
            ends=np.where(np.equal(gaps, Gap.OPTIONAL), UNKNOWN, required),
            required=required,
            names=_name_labels(len(text), brackets, _OUTSIDE),
        )


def of_names(texts: Iterable[tuple[str, list[names.Span]]]) -> Iterator[Lesson]:
    for text, spans in texts:
        yield from _sentences(text, names=_name_labels(len(text), spans, _OUTSIDE_OR_OTHER))


def epochs(
    news: Iterable[Lesson],
    labelled: Iterable[Lesson],
    wikipedia: Iterable[Lesson],
    posts: Iterable[Lesson],
) -> list[list[Lesson]]:
    """Each has all the labelled text, and an eighth of the news to keep the standard in mind.

    The posts come only at first: their labels are the noisiest.
    """
    rng = random.Random(0)
    news, labelled, wikipedia, posts = (
        rng.sample(own, len(own)) for own in map(list, (news, labelled, wikipedia, posts))
    )
    return [
        [*news[0::8], *news[1::8], *labelled, *posts[::3]],
        [*news[2::8], *labelled, *wikipedia[0::2]],
        [*news[3::8], *labelled, *wikipedia[1::2]],
    ]
