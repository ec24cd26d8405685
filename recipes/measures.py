"""The measures that docs/model-card.md defines, for any tagger or segmenter."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from labels import Gap, Labelled
from names import KINDS, Span, read_bio
from resources import HAN, is_han

Cut = Callable[[str], Iterable[str]]
Tag = Callable[[str], Iterable[tuple[str, str]]]

NAME_SETS = {
    "GSDSimp": "names/uner_gsdsimp.{split}.bio",
    "MSRA": "names/msra.{split}.bio",
    "CLUENER": "names/cluener.{split}.bio",
}
TERM_SETS = {
    "Headlines": "keywords/headlines.{split}.jsonl",
    "Abstracts": "keywords/csl.{split}.jsonl",
}


def _spans(text: str, words: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Where the words are. Some tools leave out whitespace."""
    end = 0
    for word in words:
        while text[end : end + 1].isspace() and word[:1].strip():
            end += 1
        start, end = end, end + len(word)
        yield start, end


def _names_f(texts: Iterable[tuple[str, Sequence[Span]]], tag: Tag, kinds: Sequence[str]) -> float:
    right = both = 0
    for text, spans in texts:
        words, tags = zip(*tag(text), strict=True)
        found = {(*span, own[:2]) for span, own in zip(_spans(text, words), tags, strict=True)}
        found, gold = ({span for span in own if span[2] in kinds} for own in (found, spans))
        right += len(found & gold)
        both += len(found) + len(gold)
    return 200 * right / both


def names_f(path: Path, tag: Tag) -> float:
    """F, in percent, over the exact span and kind of people, places and organisations."""
    return _names_f(read_bio(path), tag, KINDS[:3])


def labelled_names_f(texts: Iterable[Labelled], tag: Tag) -> float:
    """The same over labelled text, which marks other names too."""
    return _names_f(((own.text, own.brackets) for own in texts), tag, KINDS)


def errors(texts: Sequence[Labelled], cut: Cut) -> float:
    """Required gaps that are not cut and forbidden ones that are, per 1,000 Han characters."""
    wrong = 0
    for text, gaps, _ in texts:
        ends = {end for _, end in _spans(text, cut(text))}
        for at, gap in enumerate(gaps[:-1], 1):
            pair = text[at - 1 : at + 1]
            if pair.isalnum() and HAN.search(pair):
                wrong += gap == (Gap.FORBIDDEN if at in ends else Gap.REQUIRED)
    return 1000 * wrong / sum(len(HAN.findall(own.text)) for own in texts)


def whole(texts: Iterable[Labelled], cut: Cut) -> float:
    """The percentage of bracketed names and terms that are one token."""
    found: list[bool] = []
    for text, _, brackets in texts:
        tokens = set(_spans(text, cut(text)))
        found += ((start, end) in tokens for start, end, _ in brackets)
    return 100 * sum(found) / len(found)


def kept(texts: Iterable[Labelled], cut: Cut, by_dictionary: Cut) -> float:
    """Of a dictionary's words that the labels allow, the percentage with no cut inside."""
    found: list[bool] = []
    for text, gaps, _ in texts:
        ends = {end for _, end in _spans(text, cut(text))}
        for start, end in _spans(text, by_dictionary(text)):
            fits = Gap.FORBIDDEN not in (gaps[start - 1], gaps[end - 1])
            is_allowed = fits and Gap.REQUIRED not in gaps[start : end - 1]
            if is_allowed and end - start > 1 and is_han(text[start:end]):
                found.append(ends.isdisjoint(range(start + 1, end)))
    return 100 * sum(found) / len(found)


def keyworded(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each document, with those of its keywords that occur in it."""
    for document in map(json.loads, path.read_bytes().splitlines()):
        yield document["text"], [word for word in document["keywords"] if word in document["text"]]


def terms_whole(path: Path, cut: Cut) -> float:
    """The percentage of keywords that are one token of their document."""
    whole: list[bool] = []
    for text, keywords in keyworded(path):
        whole += map(set(cut(text)).__contains__, keywords)
    return 100 * sum(whole) / len(whole)
