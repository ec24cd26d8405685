"""The types that results come in, and which tokens count as punctuation."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple
from unicodedata import category

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Token(NamedTuple):
    """A word, which is `text[start:end]`."""

    word: str
    start: int
    end: int


class Spans(NamedTuple):
    """The tokens of a batch. Those of text `i` are at `offsets[i]:offsets[i + 1]`."""

    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    offsets: NDArray[np.int64]
    tags: NDArray[np.uint16] | None
    """Indices into `tag_names`, if tags were asked for."""
    tag_names: tuple[str, ...]
    nulls: NDArray[np.bool_]
    """Per text, whether it was null. A null has no tokens."""


def is_punctuation(word: str) -> bool:
    """Whether it is only punctuation and signs such as `+`, `|` and `～`. Emoji are not."""
    return not word.isalnum() and all(
        (kind := category(char))[0] == "P" or kind in ("Sm", "Sk") for char in word
    )
