"""The types that results come in."""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    _Positions = NDArray[np.int32]
    _Offsets = NDArray[np.int64]
    _Tags = NDArray[np.uint16]
    _Flags = NDArray[np.bool_]
else:
    # Only `spans` should wait for numpy.
    _Positions = _Offsets = _Tags = _Flags = Any


class Token(NamedTuple):
    """A word, which is `text[start:end]`."""

    word: str
    start: int
    end: int


class TaggedToken(NamedTuple):
    """A word, which is `text[start:end]`, and its part of speech."""

    word: str
    start: int
    end: int
    tag: str


class NewWord(NamedTuple):
    """A word that `discover` has found. A list of them serves as `user_words`."""

    word: str
    tag: str | None
    """`None` if the model has no tags."""
    count: int  # type: ignore[assignment]
    """How often it occurs."""


class Spans(NamedTuple):
    """The tokens of a batch, in numpy arrays. Those of text `i` are `offsets[i]:offsets[i + 1]`."""

    starts: _Positions
    ends: _Positions
    offsets: _Offsets
    tags: _Tags | None
    """Indices into `tag_names`, if tags were asked for."""
    tag_names: tuple[str, ...]
    nulls: _Flags
    """Per text, whether it was null. A null has no tokens."""
