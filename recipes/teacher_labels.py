"""What the teacher hands to the small networks: raw sentences, cut, tagged and bracketed."""

import hashlib
import io
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import names
from cwsrs._io.writing import write_bytes
from cwsrs.formats import Compound, Sentence
from labels import Gap, Labelled

SHARD = 5_000
CUT = 128
# Where either would do, the teacher joins more than People's Daily does. This doubles its odds of
# a cut, which changes nothing that it is sure of.
_LEANING = bytes(round(255 * 2 * chance / (255 + chance)) for chance in range(256))


class Scored(NamedTuple):
    """A text and, for each of its characters, the teacher's probabilities in 255ths."""

    text: str
    ends: np.ndarray
    """That a word ends there."""
    required: np.ndarray
    """That one does in every standard."""
    tags: np.ndarray
    names: np.ndarray
    """Outside any name; then for each kind: inside a name, at its end, at its start, all of it."""

    def bounds(self) -> list[int]:
        return [0, *(np.flatnonzero(self.ends[:-1] >= CUT) + 1).tolist(), len(self.text)]

    def for_student(self) -> bytes:
        return self.ends.tobytes().translate(_LEANING)

    def verdict(self) -> int:
        """For a word by itself, a class from 1 to 8: where it is cut and, if short, how surely."""
        first, second, third = [*(self.ends[:-1] >= CUT).tolist(), False, False][:3]
        if len(self.text) <= 3:
            third = int(self.ends[:-1].max()) >= (240 if first or second else 24)
        return 1 + first + 2 * second + 4 * third

    def corrected(self, known: Labelled) -> "Scored":
        """The same, but for what the labels settle."""
        gaps, one_hot = np.array(known.gaps), np.eye(self.names.shape[1], dtype=np.uint8)
        required = np.where(gaps == Gap.REQUIRED, 255, 0).astype(np.uint8)
        return self._replace(
            ends=np.where(gaps == Gap.OPTIONAL, self.ends, required),
            required=required,
            names=255 * one_hot[names.labels(len(self.text), known.brackets)],
        )

    def split(self) -> Iterator["Scored"]:
        """The parts between whitespace, which the small networks see apart."""
        start = 0
        for part in self.text.split(" "):
            if part:
                yield Scored(part, *(rows[start : start + len(part)] for rows in self[1:]))
            start += len(part) + 1


class Scores:
    """The teacher's scores are kept in `work`; only what is missing there is computed."""

    def __init__(self, make_teacher: Callable[[], Any], work: Path) -> None:
        self._make_teacher, self._work = make_teacher, work

    @cached_property
    def _teacher(self) -> Any:
        return self._make_teacher()

    def of(self, texts: Sequence[str]) -> Iterator[Scored]:
        for first in range(0, len(texts), SHARD):
            shard = texts[first : first + SHARD]
            # Named by its text, so that scores are never paired with other sentences.
            name = hashlib.sha256("\n".join(shard).encode()).hexdigest()[:16]
            path = self._work / f"scores-{name}.npz"
            if not path.exists():
                np.savez_compressed(file := io.BytesIO(), **self._teacher.score(shard))
                write_bytes(path, file.getvalue())
                print(f"scored {first + len(shard):,} of {len(texts):,}", flush=True)
            with np.load(path) as stored:
                answers = [stored[answer] for answer in Scored._fields[1:]]
            # A boundary that every standard has is in ours too.
            answers[0] = np.maximum(answers[0], answers[1])
            spans = pairwise(accumulate(map(len, shard), initial=0))
            for text, (start, end) in zip(shard, spans, strict=True):
                yield Scored(text, *(answer[start:end] for answer in answers))


def _names(scored: Scored, bounds: Sequence[int]) -> Iterator[Compound]:
    """The runs of words whose characters are more likely in one name than outside any."""
    if scored.names[:, 0].min() >= CUT:
        return
    by_kind = scored.names[:, 1:].reshape(-1, len(names.KINDS), 4).astype(np.int32)
    inside = np.add.reduceat(by_kind.sum((1, 2)), bounds[:-1]) >= CUT * np.diff(bounds)
    ends, starts = by_kind[:, :, 1::2].sum((1, 2)), by_kind[:, :, 2:].sum((1, 2))
    first = None
    for word, end in enumerate(bounds[1:]):
        first = word if first is None and inside[word] else first
        goes_on = end < bounds[-1] and inside[word + 1] and ends[end - 1] + starts[end] < 2 * CUT
        if first is not None and not goes_on:
            kind = by_kind[bounds[first] : end].sum((0, 2)).argmax()
            yield Compound(first, word + 1, names.KINDS[kind])
            first = None


def sentence(scored: Scored, tags: Sequence[str]) -> Sentence:
    """The teacher's best words, tags and names."""
    bounds = scored.bounds()
    words = [scored.text[start:end] for start, end in pairwise(bounds)]
    votes = np.add.reduceat(scored.tags, bounds[:-1], dtype=np.int32)
    compounds = list(_names(scored, bounds))
    own = [tags[best] for best in votes.argmax(1).tolist()]
    # Only a word of one character is a bound morpheme, such as `Ng`.
    own = [
        tag if len(word) == 1 else tag.removesuffix("g").lower()
        for word, tag in zip(words, own, strict=True)
    ]
    # Outside a name, a word does not have a name's tag, and a name of one word has its kind's.
    named = {word for start, end, _ in compounds for word in range(start, end)}
    own = ["n" if tag in names.KINDS and at not in named else tag for at, tag in enumerate(own)]
    for start, end, kind in compounds:
        if end == start + 1 and own[start] not in ("j", "nx", "t"):
            own[start] = kind
    return Sentence(words, own, compounds=compounds)
