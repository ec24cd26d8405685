"""Comparing a segmentation with the gold one, as the Bakeoff's scorer does."""

import math
import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import accumulate

from .._core import Error
from .._io.reading import StrPath, read_words
from ..formats import Corpus, Sentence, sentences
from .alignment import gold_offsets

# The index of a gold word, and that of the system word that is the same word in the same place.
_Match = tuple[int, int]


@dataclass(frozen=True)
class Scores:
    """Fractions, but for `straddles` and the counts.

    Those about out-of-vocabulary (OOV) and in-vocabulary (IV) words need a word list, and
    `f_pos` needs tags on both sides.
    """

    precision: float
    recall: float
    f_word: float
    oov_rate: float | None
    oov_recall: float | None
    iv_recall: float | None
    f_oov: float | None
    f_pos: float | None
    straddles: float
    """Of 1,000 system words, those that cross a gold boundary and start or end in a gold word."""
    gold_words: int
    system_words: int
    errors: Counter[tuple[str, str]] = field(repr=False)
    """How often each stretch of gold words came out as other words, or with another tag."""

    def __setstate__(self, state: dict[str, object]) -> None:
        # The earliest pickles have no count of straddles.
        vars(self).update({"straddles": math.nan} | state)

    def as_dict(self) -> dict[str, float | None]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "errors"}


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _check_same_text(gold: Sentence, system: Sentence) -> None:
    wanted, got = "".join(gold.words), "".join(system.words)
    if wanted != got:
        at = len(os.path.commonprefix([wanted, got]))  # noqa: RUF071
        raise Error(
            f"{system.place} does not line up with {gold.place}: at character {at + 1} it has "
            f"{got[at : at + 10]!r} for {wanted[at : at + 10]!r} (--lenient scores such lines)"
        )


def _check_same_count(golds: list[Sentence], systems: list[Sentence]) -> None:
    if len(golds) != len(systems):
        shorter, longer = sorted([golds, systems], key=len)
        other = shorter[-1].file if shorter else "the other side"
        raise Error(
            f"{longer[len(shorter)].place} does not line up: "
            f"{other} ends after {len(shorter)} sentences, and this has {len(longer)}"
        )


def _compare(gold: Sequence[str], system: Sequence[str]) -> tuple[list[_Match], int]:
    """The words that match, and how many system words straddle gold ones."""
    offsets = gold_offsets("".join(gold), "".join(system))
    boundaries = list(accumulate(map(len, gold), initial=0))
    word_starting_at = {offset: index for index, offset in enumerate(boundaries)}
    matches, straddles, end = [], 0, 0
    for index, word in enumerate(system):
        start, end = end, end + len(word)
        if not word or (first := offsets[start]) is None or (last := offsets[end - 1]) is None:
            continue
        gold_index = word_starting_at.get(first)
        if gold_index is None or last + 1 not in word_starting_at:
            straddles += boundaries[bisect_right(boundaries, first)] <= last
        elif gold[gold_index] == word:
            matches.append((gold_index, index))
    return matches, straddles


def _errors(gold: Sentence, system: Sentence, matches: list[_Match]) -> Iterator[tuple[str, str]]:
    """The stretches between matches, and then the matches whose tags differ."""
    after_gold = after_system = 0
    for g, s in [*matches, (len(gold.words), len(system.words))]:
        if g > after_gold or s > after_system:
            yield " ".join(gold.words[after_gold:g]), " ".join(system.words[after_system:s])
        after_gold, after_system = g + 1, s + 1
    if gold.tags and system.tags:
        for g, s in matches:
            if gold.tags[g] != system.tags[s]:
                yield f"{gold.words[g]}/{gold.tags[g]}", f"{system.words[s]}/{system.tags[s]}"


@dataclass
class _Tally:
    """The counts that the scores come from."""

    known: frozenset[str] | None
    gold_words: int = 0
    system_words: int = 0
    right_words: int = 0
    gold_oov: int = 0
    system_oov: int = 0
    right_oov: int = 0
    right_tags: int = 0
    straddles: int = 0
    all_tagged: bool = True
    errors: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, gold: Sentence, system: Sentence) -> None:
        matches, straddles = _compare(gold.words, system.words)
        self.gold_words += len(gold.words)
        self.system_words += len(system.words)
        self.right_words += len(matches)
        self.straddles += straddles
        self.errors.update(_errors(gold, system, matches))
        if (known := self.known) is not None:
            self.gold_oov += sum(word not in known for word in gold.words)
            self.system_oov += sum(word not in known for word in system.words)
            self.right_oov += sum(gold.words[g] not in known for g, _ in matches)
        if gold.tags and system.tags:
            self.right_tags += sum(gold.tags[g] == system.tags[s] for g, s in matches)
        self.all_tagged &= gold.tags is not None and system.tags is not None

    def scores(self) -> Scores:
        listed, all_words = self.known is not None, self.gold_words + self.system_words
        right_iv, gold_iv = self.right_words - self.right_oov, self.gold_words - self.gold_oov
        return Scores(
            precision=_ratio(self.right_words, self.system_words),
            recall=_ratio(self.right_words, self.gold_words),
            f_word=_ratio(2 * self.right_words, all_words),
            oov_rate=_ratio(self.gold_oov, self.gold_words) if listed else None,
            oov_recall=_ratio(self.right_oov, self.gold_oov) if listed else None,
            iv_recall=_ratio(right_iv, gold_iv) if listed else None,
            f_oov=_ratio(2 * self.right_oov, self.gold_oov + self.system_oov) if listed else None,
            f_pos=_ratio(2 * self.right_tags, all_words) if self.all_tagged else None,
            straddles=_ratio(1000 * self.straddles, self.system_words),
            gold_words=self.gold_words,
            system_words=self.system_words,
            errors=self.errors,
        )


def score(
    gold: Corpus,
    system: Corpus,
    words: Collection[str] | StrPath | None = None,
    *,
    lenient: bool = False,
) -> Scores:
    """Score `system` against `gold`, sentence by sentence.

    Args:
        words: The training words, or a UTF-8 file of them. They say what is out of vocabulary.
        lenient: Match the words of sentences whose characters differ, rather than refuse them.
    """
    if isinstance(words, str | os.PathLike):
        words = read_words(words, option=None)
    golds, systems = sentences(gold), sentences(system)
    tally = _Tally(None if words is None else frozenset(words))
    for wanted, got in zip(golds, systems, strict=False):
        if not lenient:
            _check_same_text(wanted, got)
        tally.add(wanted, got)
    _check_same_count(golds, systems)
    return tally.scores()
