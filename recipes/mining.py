"""What the teacher's sentences show: which words and names recur."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import names
from cwsrs.formats import Sentence
from resources import is_han, simplified

LONGEST_NAME = 10


class Use(NamedTuple):
    """How the teacher treats a string that it takes for a name at times."""

    kind: str
    share: float
    """Of the string's occurrences outside longer names, those in which it is a name."""


def occurrences(text: str, strings: Container[str], lengths: Iterable[int]) -> Counter[str]:
    """How often each of the strings occurs in the text."""
    pieces = (text[at : at + length] for length in lengths for at in range(len(text)))
    return Counter(filter(strings.__contains__, pieces))


def recurring_words(sentences: Iterable[Sentence], times: int = 3) -> list[str]:
    counts = Counter(simplified(" ".join(w for own in sentences for w in own.words)).split())
    return [word for word, n in counts.items() if n >= times and len(word) > 1 and is_han(word)]


def recurring_names(sentences: Sequence[Sentence], times: int = 2) -> dict[str, Use]:
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    outside_names = []
    for sentence in sentences:
        text, done = simplified("".join(sentence.words)).lower(), 0
        for start, end, tag in names.spans(sentence):
            if tag in names.KINDS:
                kinds[text[start:end]][tag] += 1
                outside_names.append(text[done:start])
                done = end
        outside_names.append(text[done:])
    recurring = {name: own for name, own in kinds.items() if own.total() >= times and len(name) > 1}
    missed = occurrences("\n".join(outside_names), recurring, range(2, LONGEST_NAME + 1))
    return {
        name: Use(own.most_common(1)[0][0], own.total() / (own.total() + missed[name]))
        for name, own in recurring.items()
    }
