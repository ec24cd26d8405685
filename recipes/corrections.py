"""Corrections to the teacher's tags and names, from its own habits and from the word lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import names
from cwsrs.formats import Compound, Sentence
from mining import occurrences
from resources import simplified

LONGEST_NAME = 10
_LATIN_WORD = re.compile("[!-~]*[A-Za-z][!-~]*")


class Use(NamedTuple):
    """How the teacher treats a string that it takes for a name at times."""

    kind: str
    share: float
    """Of the string's occurrences outside longer names, those in which it is a name."""
    is_usual: bool
    """Whether it is to be a name wherever it occurs."""


COMPANY = Use("nt", 1.0, True)


def names_by_use(sentences: Sequence[Sentence], brands: Container[str]) -> dict[str, Use]:
    """The recurring names. A brand that is an organisation at times is taken always to be one."""
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    outside_names = []
    for sentence in sentences:
        text, done = simplified("".join(sentence.words)), 0
        for start, end, tag in names.spans(sentence):
            if tag in names.KINDS:
                kinds[text[start:end]][tag] += 1
                outside_names.append(text[done:start])
                done = end
        outside_names.append(text[done:])
    recurring = {name for name, counts in kinds.items() if counts.total() >= 2 and len(name) > 1}
    missed = occurrences("\n".join(outside_names), recurring, range(2, LONGEST_NAME + 1))
    uses = {}
    for name in sorted(recurring):
        times = kinds[name].total()
        is_company = name in brands and kinds[name]["nt"] >= 0.2 * times
        kind = "nt" if is_company else kinds[name].most_common(1)[0][0]
        share = times / (times + missed[name])
        # The teacher's corpus predates most companies, and a long brand is seldom anything else.
        is_long_brand = name in brands and kind == "nt" and len(name) > 2
        uses[name] = Use(kind, share, times >= 3 and share >= (0.2 if is_long_brand else 0.5))
    return uses


def with_usual_names(sentence: Sentence, uses: Mapping[str, Use]) -> Sentence:
    """The same sentence, with whatever is usually a name as a name of its usual kind."""
    text = simplified("".join(sentence.words))
    bounds = [0, *accumulate(map(len, sentence.words))]

    def usual_kind(start: int, end: int) -> str | None:
        use = uses.get(text[bounds[start] : bounds[end]])
        return use.kind if use and use.is_usual else None

    compounds = [own._replace(tag=usual_kind(*own[:2]) or own.tag) for own in sentence.compounds]
    named = {word for start, end, _ in compounds for word in range(start, end)}
    for start in range(len(sentence.words)):
        for end in range(min(start + 4, len(sentence.words)), start, -1):
            if (kind := usual_kind(start, end)) and named.isdisjoint(range(start, end)):
                compounds.append(Compound(start, end, kind))
                named.update(range(start, end))
    tags = list(sentence.tags or ())
    for start, end, kind in compounds:
        tags[start] = kind if end == start + 1 and tags[start] != "j" else tags[start]
    return sentence._replace(tags=tags, compounds=sorted(compounds))


def with_latin_apart(sentence: Sentence, uses: Mapping[str, Use]) -> Sentence:
    """The same sentence, with no Chinese name that runs on into a Latin word (富士康IPO), nor a
    recurring one that starts with such a word (VS阿里巴巴).

    People's Daily has next to no Latin words, so the teacher has not learnt where those belong.
    """

    def use(start: int, end: int) -> Use | None:
        return uses.get(simplified("".join(sentence.words[start:end])))

    def trimmed(name: Compound) -> Compound:
        own = [at for at in range(name.start, name.end) if not sentence.words[at].isascii()]
        has_latin = any(map(_LATIN_WORD.fullmatch, sentence.words[name.start : name.end]))
        if not (own and has_latin):
            return name
        start, end = own[0] if use(own[0], own[-1] + 1) else name.start, own[-1] + 1
        return Compound(start, end, usual.kind if (usual := use(start, end)) else name.tag)

    return sentence._replace(compounds=list(map(trimmed, sentence.compounds)))


def with_interjections(sentence: Sentence, interjections: Container[str]) -> Sentence:
    """The same sentence, with the tag `e` on each listed interjection that is a clause of its own.

    A newspaper has too few for the teacher to learn them.
    """
    tags = ["w", *(sentence.tags or ()), "w"]
    for at, word in enumerate(sentence.words, 1):
        if tags[at - 1] == tags[at + 1] == "w" and simplified(word) in interjections:
            tags[at] = "e"
    return sentence._replace(tags=tags[1:-1])
