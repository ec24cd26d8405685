"""What the teacher hands to the small network: scored sentences, and judged words."""

import hashlib
import io
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

import resources
from cwsrs._io.writing import write_bytes
from cwsrs.formats import Sentence
from cwsrs.training import WordList

SHARD = 20_000


def verdict(gaps: bytes) -> int:
    """A class for the chances of a cut inside a word: where it is cut, and how surely."""
    top = max(gaps)
    cuts = [at for at, chance in enumerate(gaps) if chance >= 128]
    if not cuts:
        return 1 + resources.bucket(top, (4, 32))
    if len(gaps) == 1:
        return 4 + resources.bucket(top, (224, 252))
    return 4 + 2 * (cuts[0] if len(cuts) == 1 else 3) + (top >= 240)


class Lessons:
    """The teacher and its scores are kept in `work`; only what is missing there is computed."""

    def __init__(self, standards: Mapping[str, Sequence[Sentence]], raw: Path, work: Path) -> None:
        self.standards, self.raw, self.work = standards, raw, work

    @cached_property
    def _teacher(self) -> Any:
        import teacher

        return teacher.tuned(self.standards, self.work / "teacher.pt")

    def scored(self, texts: Sequence[str], standard: str) -> Iterator[tuple[str, bytes]]:
        """Each text with the chance, in 255ths, that a word ends at each of its characters."""
        for first in range(0, len(texts), SHARD):
            shard = texts[first : first + SHARD]
            # Named by its text, so that scores are never paired with other sentences.
            name = hashlib.sha256("\n".join(shard).encode()).hexdigest()[:16]
            path = self.work / f"scores-{name}.npz"
            if not path.exists():
                np.savez(file := io.BytesIO(), **self._teacher.score(shard))
                write_bytes(path, file.getvalue())
                print(f"scored {first + len(shard):,} of {len(texts):,}", flush=True)
            scores, start = np.load(path)[standard].tobytes(), 0
            for text in shard:
                yield text, scores[start : (start := start + len(text))]

    def sentences(self, standard: str) -> Iterator[tuple[str, bytes]]:
        return self.scored(resources.raw_sentences(self.raw), standard)

    def words(self, standard: str) -> WordList:
        """The outside lists' words of two to four characters, by how the teacher cuts each alone.

        The lists follow other standards, and most of their words are in no training text.
        """
        listed = {word for words in resources.word_lists() for word in words.classes}
        scored = self.scored(sorted(word for word in listed if 2 <= len(word) <= 4), standard)
        return WordList("teacher", {word: verdict(chances[:-1]) for word, chances in scored})
