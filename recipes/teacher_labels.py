"""What the teacher hands to the small networks: raw sentences, cut, tagged and bracketed."""

import hashlib
import io
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import names
from cwsrs._io.writing import write_bytes
from cwsrs.formats import Compound, Sentence

SHARD = 5_000
CUT = 128
OPEN_TAGS = frozenset(["n", "v", "vn", "a", "b", "j", *names.KINDS])


class Scored(NamedTuple):
    """A text and, for each of its characters, the teacher's probabilities in 255ths."""

    text: str
    ends: np.ndarray
    """That a word ends there."""
    tags: np.ndarray
    names: np.ndarray
    """Outside any name; then for each kind: inside a name, at its end, at its start, all of it."""

    def bounds(self) -> list[int]:
        return [0, *(np.flatnonzero(self.ends[:-1] >= CUT) + 1).tolist(), len(self.text)]

    def verdict(self) -> int:
        """For a word of three characters, a class from 1 to 7: where it is cut, and how surely."""
        first, second = (self.ends[:2] >= CUT).tolist()
        if first and second:
            return 7
        top = int(self.ends[:2].max())
        return 1 + 2 * first + 4 * second + (top >= (240 if first or second else 24))


class Scores:
    """The teacher's scores are kept in `work`; only what is missing there is computed."""

    def __init__(self, make_teacher: Callable[[], Any], work: Path) -> None:
        self._make_teacher, self._work = make_teacher, work

    @cached_property
    def _teacher(self) -> Any:
        return self._make_teacher()

    def of(self, texts: Sequence[str], standard: str) -> Iterator[Scored]:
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
                heads = [stored[head] for head in (standard, "tags", "names")]
            spans = pairwise(accumulate(map(len, shard), initial=0))
            for text, (start, end) in zip(shard, spans, strict=True):
                yield Scored(text, *(head[start:end] for head in heads))


def _names(scored: Scored, bounds: Sequence[int]) -> Iterator[Compound]:
    """The runs of words whose characters are more likely in one name than outside any."""
    by_kind = scored.names[:, 1:].reshape(-1, len(names.KINDS), 4).astype(np.int32)
    inside = np.add.reduceat(by_kind.sum((1, 2)), bounds[:-1]) >= CUT * np.diff(bounds)
    if not inside.any():
        return
    ends, starts = by_kind[:, :, 1::2].sum((1, 2)), by_kind[:, :, 2:].sum((1, 2))
    first = None
    for word, end in enumerate(bounds[1:]):
        first = word if first is None and inside[word] else first
        goes_on = end < bounds[-1] and inside[word + 1] and ends[end - 1] + starts[end] < 2 * CUT
        if first is not None and not goes_on:
            kind = by_kind[bounds[first] : end].sum((0, 2)).argmax()
            yield Compound(first, word + 1, names.KINDS[kind])
            first = None


def sentence(scored: Scored, tags: Sequence[str], new_words: Container[str] = ()) -> Sentence:
    """The teacher's best words, tags and names."""
    bounds = scored.bounds()
    words = [scored.text[start:end] for start, end in pairwise(bounds)]
    votes = np.add.reduceat(scored.tags, bounds[:-1], dtype=np.int32)
    compounds = list(_names(scored, bounds))
    # Outside a name, a word does not have a name's tag, and a name of one word has its kind's.
    named = {word for start, end, _ in compounds for word in range(start, end)}
    outside = [word for word in range(len(words)) if word not in named]
    votes[np.ix_(outside, [tags.index(kind) for kind in names.KINDS])] = -1
    bound_morphemes = [index for index, tag in enumerate(tags) if tag[0].isupper()]
    votes[np.ix_(np.diff(bounds) > 1, bound_morphemes)] = -1
    # A word that was joined after the teacher scored it has its parts' votes, so only open classes
    # count.
    closed = [index for index, tag in enumerate(tags) if tag not in OPEN_TAGS]
    votes[np.ix_([word in new_words for word in words], closed)] = -1
    own = [tags[best] for best in votes.argmax(1).tolist()]
    for start, end, kind in compounds:
        own[start] = kind if end == start + 1 and own[start] in names.KINDS else own[start]
    return Sentence(words, own, compounds=compounds)
