"""Boundary entropy and accessor variety (section 2.1), counted for pairs of characters."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Measure = Literal["entropy", "accessor variety"]

_LEAST_COUNT = 5
_BUCKETS = 6
_BITS = np.uint64(21)
_MASK = np.uint64((1 << 21) - 1)
_Keys = NDArray[np.uint64]


def _merge(parts: list[tuple[_Keys, NDArray[np.int64]]]) -> tuple[_Keys, NDArray[np.int64]]:
    keys, inverse = np.unique(np.concatenate([keys for keys, _ in parts]), return_inverse=True)
    counts = np.bincount(inverse, np.concatenate([counts for _, counts in parts]))
    return keys, counts.astype(np.int64)


def _trigrams(texts: Iterable[str]) -> tuple[_Keys, NDArray[np.int64]]:
    """The distinct runs of three characters, packed, and their counts."""
    parts: list[tuple[_Keys, NDArray[np.int64]]] = []
    for text in texts:
        codes = np.frombuffer(f"\n{text}".encode("utf-32-le"), np.uint32).astype(np.uint64)
        packed = codes[:-2] << _BITS << _BITS | codes[1:-1] << _BITS | codes[2:]
        parts.append(np.unique(packed, return_counts=True))
        # Merging whenever the new parts outgrow the merged one keeps the total work near linear.
        if sum(len(keys) for keys, _ in parts[1:]) > len(parts[0][0]):
            parts = [_merge(parts)]
    return _merge(parts)


def _side(pairs: _Keys, counts: NDArray[np.int64], measure: Measure) -> dict[int, int]:
    """Each frequent pair's bucket, given one count for each neighbour that it has on one side."""
    distinct, inverse = np.unique(pairs, return_inverse=True)
    totals = np.bincount(inverse, counts)
    bits: NDArray[Any]
    if measure == "entropy":
        shares = counts / totals[inverse]
        bits = np.bincount(inverse, -shares * np.log2(shares))
    else:
        bits = np.log2(np.bincount(inverse)) / 1.5
    frequent = totals >= _LEAST_COUNT
    buckets = np.minimum(bits[frequent].astype(np.int64), _BUCKETS - 1)
    return dict(zip(distinct[frequent].tolist(), buckets.tolist(), strict=True))


def pair_table(texts: Iterable[str], measure: Measure) -> dict[str, int]:
    """For each frequent pair, one value for the measure's buckets on its left and on its right."""
    keys, counts = _trigrams(texts)
    left = _side(keys & (_MASK << _BITS | _MASK), counts, measure)
    right = _side(keys >> _BITS, counts, measure)
    table = {}
    for pair in sorted(left.keys() & right.keys()):
        text = chr(pair >> 21) + chr(pair & int(_MASK))
        if text.isalpha() and not any(map(str.isascii, text)):
            table[text] = 1 + left[pair] * _BUCKETS + right[pair]
    return table
