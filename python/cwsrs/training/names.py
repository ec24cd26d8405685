"""What the name finder learns from: a corpus's names, over the words that the model itself cuts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from ..formats import Compound, Sentence
from ..segmenter import Segmenter

# People, places, organisations and other names. Finer tags, such as `ntu`, start with these.
KINDS = ("nr", "ns", "nt", "nz")

# A name's first word, the end of its words, and its index in `KINDS`.
Name = tuple[int, int, int]


def _outermost(sentence: Sentence) -> Iterator[Compound]:
    """The compounds that are in no other, and each word outside those as a compound of its own."""
    longest = {compound.start: compound for compound in sorted(sentence.compounds)}
    start = 0
    while sentence.tags and start < len(sentence.words):
        compound = longest.get(start) or Compound(start, start + 1, sentence.tags[start])
        yield compound
        start = compound.end


def names(sentence: Sentence) -> list[Name]:
    kinds = ((start, end, tag[:2].lower()) for start, end, tag in _outermost(sentence))
    return [(start, end, KINDS.index(kind)) for start, end, kind in kinds if kind in KINDS]


def examples(
    corpus: Sequence[Sentence], segmenter: Segmenter
) -> Iterator[tuple[Sequence[str], Sequence[str] | None, list[Name]]]:
    """Each sentence as `segmenter` cuts and tags it, so that the name finder learns how far to trust
    that. Where it cuts through the end of a name, the corpus's own words are tagged instead."""
    cuts = segmenter.tag_stream("".join(sentence.words) for sentence in corpus)
    for sentence, tagged in zip(corpus, cuts, strict=True):
        found, own = names(sentence), [0, *accumulate(map(len, sentence.words))]
        ends = accumulate((len(word) for word, _ in tagged or ()), initial=0)
        index = {end: at for at, end in enumerate(ends)}
        if tagged and all(own[start] in index and own[end] in index for start, end, _ in found):
            found = [(index[own[start]], index[own[end]], kind) for start, end, kind in found]
        else:
            tagged = segmenter.tag(sentence.words)
        if not any(word.isspace() for word, _ in tagged):
            yield [word for word, _ in tagged], [tag for _, tag in tagged], found


def phrases(
    corpus: Iterable[Sentence], listed: Mapping[str, int], terms: Iterable[str]
) -> list[tuple[str, int, bool]]:
    """Each phrase, its class, and whether it is a term. So is any compound that is not a name."""
    settled = dict.fromkeys(terms)
    for sentence in corpus:
        others = (c for c in sentence.compounds if c.tag[:2].lower() not in KINDS)
        settled |= dict.fromkeys("".join(sentence.words[start:end]) for start, end, _ in others)
    return [(text, listed.get(text, 0), text in settled) for text in {**listed, **settled}]
