"""What the name finder learns from: a corpus's names, over the words that the model itself cuts."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from .._core import Error
from ..formats import Sentence
from ..segmenter import Segmenter
from ..tags import NAME_TAGS, universal

_SYNONYMS = {"per": "nr", "person": "nr", "loc": "ns", "gpe": "ns", "org": "nt", "misc": "nz"}
_MAX_CLASS = 127

# A name's first word, the end of its words, and its index in `NAME_TAGS`.
Name = tuple[int, int, int]
# A sentence's words, tags and names.
Example = tuple[Sequence[str], Sequence[str], list[Name]]
# A phrase's text, its class, and whether it is a term.
Phrase = tuple[str, int, bool]


def _kind(tag: str) -> str | None:
    """Which of `NAME_TAGS` a tag stands for."""
    kind = _SYNONYMS.get(tag.lower(), tag[:2].lower())
    return kind if kind in NAME_TAGS else None


def _kinds_of_words(corpus: Sequence[Sentence]) -> dict[str, str | None]:
    """By a word's tag, the kind of name that it is outside any brackets."""
    tags = {tag for sentence in corpus for tag in sentence.tags or ()}
    kinds = {tag: _kind(tag) for tag in tags}
    if tags & {"NN", "NOUN"}:
        # In a treebank `NT` is a time, and `NR` or `PROPN` is a name of any kind.
        kinds |= {"NT": None} | {t: "nz" for t in tags if t.isupper() and universal(t) == "PROPN"}
    return kinds


def _names(sentence: Sentence, kinds: Mapping[str, str | None]) -> Iterator[Name]:
    """The names among the compounds that are in no other, and among the words outside those."""
    longest = {compound.start: compound for compound in sorted(sentence.compounds)}
    words, own = sentence.words, [kinds[tag] for tag in sentence.tags or ()]
    start = 0
    while start < len(own):
        end, kind = start + 1, own[start]
        if start in longest:
            end, kind = longest[start].end, _kind(longest[start].tag)
        elif kind == "nr" and own[end : end + 1] == ["nr"] and end not in longest:
            # People's Daily writes a surname and a given name as two words.
            end += len(words[start]) == 1 and len(words[end]) <= 2
        if kind:
            yield start, end, NAME_TAGS.index(kind)
        start = end


def examples(corpus: Sequence[Sentence], segmenter: Segmenter) -> Iterator[Example]:
    """Each sentence as `segmenter` cuts and tags it, so that the name finder learns how far to
    trust that. Where it cuts through the end of a name, the corpus's own words are tagged."""
    kinds = _kinds_of_words(corpus)
    cuts = segmenter.tag_stream(("".join(sentence.words) for sentence in corpus), threads=1)
    for sentence, tagged in zip(corpus, cuts, strict=True):
        found, own = list(_names(sentence, kinds)), [0, *accumulate(map(len, sentence.words))]
        ends = accumulate((len(word) for word, _ in tagged or ()), initial=0)
        index = {end: at for at, end in enumerate(ends)}
        if tagged and all(own[start] in index and own[end] in index for start, end, _ in found):
            found = [(index[own[start]], index[own[end]], kind) for start, end, kind in found]
        else:
            tagged = segmenter.tag(sentence.words)
        if not any(word.isspace() for word, _ in tagged):
            yield [word for word, _ in tagged], [tag for _, tag in tagged], found


def check_compounds(sentence: Sentence) -> None:
    for compound in sentence.compounds:
        if not 0 <= compound.start < compound.end <= len(sentence.words):
            raise Error(f"{sentence.place}: {compound} is empty or lies outside the sentence")


def phrases(
    corpus: Iterable[Sentence], listed: Mapping[str, int], terms: Iterable[str]
) -> list[Phrase]:
    """The listed names and the terms. Any compound that is not a name is a term too."""
    settled = dict.fromkeys(terms)
    for sentence in corpus:
        others = (compound for compound in sentence.compounds if not _kind(compound.tag))
        settled |= dict.fromkeys("".join(sentence.words[start:end]) for start, end, _ in others)
    return [(text, listed.get(text, 0), text in settled) for text in {**listed, **settled}]


def checked_lists(
    listed: Mapping[str, int], terms: Iterable[str]
) -> tuple[Mapping[str, int], list[str]]:
    """`listed_names` and `terms`. The name finder comes last, so their faults are sought first."""
    if isinstance(terms, str | os.PathLike):
        raise TypeError("terms takes a list of terms, not one str or a path")
    if not isinstance(listed, Mapping):
        raise TypeError("listed_names takes a mapping from each name to its class")
    terms = list(terms)
    for text in (*listed, *terms):
        if not isinstance(text, str):
            raise TypeError(f"a listed name or a term is a str, not {text!r}")
    for text, value in listed.items():
        if not (hasattr(value, "__index__") and 0 <= value <= _MAX_CLASS):
            raise Error(f"the listed name {text!r} has the class {value!r}, not 1 to {_MAX_CLASS}")
    # They may be the lines of a file.
    return listed, [term.strip().removeprefix("\ufeff") for term in terms if term.strip()]
