"""Comparing a segmentation with the gold one, as the Bakeoff's scorer does."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, fields
from difflib import SequenceMatcher
from itertools import accumulate
from os.path import commonprefix

from .._core import Error
from ..formats import Corpus, Sentence, sentences


@dataclass(frozen=True)
class Scores:
    """Fractions. Those about OOV words need a word list, and `f_pos` tags on both sides."""

    precision: float
    recall: float
    f_word: float
    oov_rate: float | None
    oov_recall: float | None
    iv_recall: float | None
    f_oov: float | None
    f_pos: float | None
    gold_words: int
    system_words: int
    errors: Counter[tuple[str, str]] = field(repr=False)
    """How often each stretch of gold words came out as other words, or with another tag."""

    def as_dict(self) -> dict[str, float | None]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "errors"}


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _same_spans(gold: Sequence[str], system: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The indices of each gold word and system word that cover the same characters."""
    ends = {end: index for index, end in enumerate(accumulate(map(len, system)))}
    for index, end in enumerate(accumulate(map(len, gold))):
        if end in ends and system[ends[end]] == gold[index]:
            yield index, ends[end]


def _matches(gold: Sentence, system: Sentence, lenient: bool) -> list[tuple[int, int]]:
    wanted, got = "".join(gold.words), "".join(system.words)
    if wanted == got:
        return list(_same_spans(gold.words, system.words))
    if not lenient:
        at = len(commonprefix([wanted, got]))  # noqa: RUF071
        raise Error(
            f"{system.place} does not line up with {gold.place}: at character {at + 1} it has "
            f"{got[at : at + 10]!r} for {wanted[at : at + 10]!r} (--lenient scores such lines)"
        )
    blocks = SequenceMatcher(None, gold.words, system.words, autojunk=False).get_matching_blocks()
    return [(a + i, b + i) for a, b, size in blocks for i in range(size)]


def _errors(
    gold: Sentence, system: Sentence, matches: list[tuple[int, int]]
) -> Iterator[tuple[str, str]]:
    after_gold = after_system = 0
    for g, s in [*matches, (len(gold.words), len(system.words))]:
        if g > after_gold or s > after_system:
            yield " ".join(gold.words[after_gold:g]), " ".join(system.words[after_system:s])
        after_gold, after_system = g + 1, s + 1
    if gold.tags and system.tags:
        for g, s in matches:
            if gold.tags[g] != system.tags[s]:
                yield f"{gold.words[g]}/{gold.tags[g]}", f"{system.words[s]}/{system.tags[s]}"


def score(
    gold: Corpus, system: Corpus, words: Collection[str] | None = None, *, lenient: bool = False
) -> Scores:
    """Score `system` against `gold`, sentence by sentence.

    Args:
        words: The training words, which say what is out of vocabulary.
        lenient: Match the words of sentences whose characters differ, rather than refuse them.
    """
    golds, systems = sentences(gold), sentences(system)
    known = frozenset(words or ())
    errors: Counter[tuple[str, str]] = Counter()
    right = right_oov = right_tags = 0
    for wanted, got in zip(golds, systems, strict=False):
        matches = _matches(wanted, got, lenient)
        right += len(matches)
        right_oov += sum(wanted.words[g] not in known for g, _ in matches)
        if wanted.tags and got.tags:
            right_tags += sum(wanted.tags[g] == got.tags[s] for g, s in matches)
        errors.update(_errors(wanted, got, matches))
    if len(golds) != len(systems):
        shorter, longer = sorted([golds, systems], key=len)
        other = shorter[-1].file if shorter else "the other side"
        raise Error(
            f"{longer[len(shorter)].place} does not line up: "
            f"{other} ends after {len(shorter)} sentences, and this has {len(longer)}"
        )

    gold_words, system_words = (sum(len(s.words) for s in side) for side in (golds, systems))
    gold_oov, system_oov = (
        sum(word not in known for s in side for word in s.words) for side in (golds, systems)
    )
    listed, tagged = words is not None, all(s.tags is not None for s in (*golds, *systems))
    return Scores(
        precision=_ratio(right, system_words),
        recall=_ratio(right, gold_words),
        f_word=_ratio(2 * right, gold_words + system_words),
        oov_rate=_ratio(gold_oov, gold_words) if listed else None,
        oov_recall=_ratio(right_oov, gold_oov) if listed else None,
        iv_recall=_ratio(right - right_oov, gold_words - gold_oov) if listed else None,
        f_oov=_ratio(2 * right_oov, gold_oov + system_oov) if listed else None,
        f_pos=_ratio(2 * right_tags, gold_words + system_words) if tagged else None,
        gold_words=gold_words,
        system_words=system_words,
        errors=errors,
    )
