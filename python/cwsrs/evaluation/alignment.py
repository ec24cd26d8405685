"""Lining up two texts that should be the same but differ here and there, in linear time."""

from collections.abc import Iterator, Sequence
from os.path import commonprefix

# After a difference, the texts are back in step where this many characters agree. What was
# skipped is then lined up by the next, shorter length.
_ANCHOR_LENGTHS = (8, 3, 1)


def _next_anchor(a: str, b: str, i: int, j: int, length: int) -> tuple[int, int]:
    """The nearest offsets from `i` and `j` where `length` characters agree, or else the ends.

    Both texts are searched at the same pace, so the cost is that of the stretch skipped.
    """
    seen_in_a: dict[str, int] = {}
    seen_in_b: dict[str, int] = {}
    for step in range(max(len(a) - i, len(b) - j)):
        from_a, from_b = a[i + step : i + step + length], b[j + step : j + step + length]
        if from_a == from_b:
            return i + step, j + step
        if from_a in seen_in_b:
            return i + step, seen_in_b[from_a]
        if from_b in seen_in_a:
            return seen_in_a[from_b], j + step
        if len(from_a) == length:
            seen_in_a.setdefault(from_a, i + step)
        if len(from_b) == length:
            seen_in_b.setdefault(from_b, j + step)
    return len(a), len(b)


def _pairs(a: str, b: str, lengths: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The offsets in `a` and `b` of each character that they share, in order."""
    # A shared ending is set aside first, since it may be too short to hold an anchor.
    ending = len(commonprefix([a[::-1], b[::-1]]))  # noqa: RUF071
    a, b = a[: len(a) - ending], b[: len(b) - ending]
    i = j = 0
    while i < len(a) and j < len(b):
        if a[i] == b[j]:
            yield i, j
            i, j = i + 1, j + 1
            continue
        next_i, next_j = _next_anchor(a, b, i, j, lengths[0])
        if len(lengths) > 1:
            yield from ((i + x, j + y) for x, y in _pairs(a[i:next_i], b[j:next_j], lengths[1:]))
        i, j = next_i, next_j
    yield from ((len(a) + step, len(b) + step) for step in range(ending))


def gold_offsets(gold: str, system: str) -> Sequence[int | None]:
    """For each character of `system`, its offset in `gold`, or None if it has no place there."""
    if gold == system:
        return range(len(gold))
    offsets: list[int | None] = [None] * len(system)
    for in_gold, in_system in _pairs(gold, system, _ANCHOR_LENGTHS):
        offsets[in_system] = in_gold
    return offsets
