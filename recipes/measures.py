"""Names F and terms whole, for any tagger or segmenter. docs/model-card.md defines them."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from names import Span, read_bio

NAME_SETS = {
    "GSDSimp": "names/uner_gsdsimp.{split}.bio",
    "MSRA": "names/msra.{split}.bio",
    "CLUENER": "names/cluener.{split}.bio",
}
TERM_SETS = {
    "Headlines": "keywords/headlines.{split}.jsonl",
    "Abstracts": "keywords/csl.{split}.jsonl",
}


def _names(tagged: Iterable[tuple[str, str]]) -> Iterator[Span]:
    start = 0
    for word, tag in tagged:
        if tag[:2] in ("nr", "ns", "nt"):
            yield start, start + len(word), tag[:2]
        start += len(word)


def names_f(path: Path, tag: Callable[[str], Iterable[tuple[str, str]]]) -> float:
    """F, in percent, over the exact span and kind of people, places and organisations."""
    right = both = 0
    for text, gold in read_bio(path):
        found = set(_names(tag(text)))
        right += len(found.intersection(gold))
        both += len(found) + len(gold)
    return 200 * right / both


def keyworded(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each document, with those of its keywords that occur in it."""
    for document in map(json.loads, path.read_bytes().splitlines()):
        yield document["text"], [word for word in document["keywords"] if word in document["text"]]


def terms_whole(path: Path, cut: Callable[[str], Iterable[str]]) -> float:
    """The percentage of keywords that are one token of their document."""
    whole: list[bool] = []
    for text, keywords in keyworded(path):
        whole += map(set(cut(text)).__contains__, keywords)
    return 100 * sum(whole) / len(whole)
