"""Telling a corpus that would teach a model to cut nothing."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .._core import Error
from .._io.cells import HAN, has_han
from .sentence import Sentence

# Of the gaps between two Han characters, segmented text cuts about half.
_LEAST_SHARE = 0.05
# A few names or titles are too little to judge by.
_LEAST_GAPS = 10
_HAN_GAP = re.compile(f"[{HAN}](?=[{HAN}])")


def check_has_boundaries(corpus: Sequence[Sentence]) -> None:
    """Refuse a file in which next to no Chinese word is followed by another."""
    files: dict[str, list[Sentence]] = {}
    for sentence in corpus:
        files.setdefault(sentence.file, []).append(sentence)
    for sentences in files.values():
        cut = joined = 0
        for sentence in sentences[:: len(sentences) // 2000 | 1]:
            pairs = pairwise(sentence.words)
            cut += sum(bool(has_han(left[-1:]) and has_han(right[:1])) for left, right in pairs)
            joined += sum(len(_HAN_GAP.findall(word)) for word in sentence.words)
        if joined >= _LEAST_GAPS and cut < _LEAST_SHARE * (cut + joined):
            raise Error(
                f"{sentences[0].place}: the text is not segmented; it has next to no boundaries "
                "between words. A list of words serves as a user dictionary or a lexicon"
            )
