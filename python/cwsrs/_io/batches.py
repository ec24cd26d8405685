"""What counts as a batch of texts, and how an endless one is taken in parts."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

CHUNK_CHARACTERS = 1 << 18


def is_arrow(texts: object) -> bool:
    pyarrow = sys.modules.get("pyarrow")
    return pyarrow is not None and isinstance(texts, pyarrow.Array | pyarrow.ChunkedArray)


def iterate(texts: Any) -> Iterator[object]:
    """The items of a batch, with each of a column's nulls as `None`."""
    kind = type(texts)
    if isinstance(texts, str | bytes):
        raise TypeError(f"expected a batch of texts, not one {kind.__name__}; put it in a list")
    if isinstance(texts, Mapping) or hasattr(kind, "columns"):
        raise TypeError(f"expected a batch of texts, not a {kind.__name__}; pass one column")
    if is_arrow(texts):
        return (item.as_py() for item in texts)
    if hasattr(kind, "isna"):  # pandas, whose nulls are NaN, NA or None
        texts = texts.to_numpy(dtype=object, na_value=None).tolist()
    items: Iterator[object] = iter(texts)
    return items


def chunks(items: Iterable[Any]) -> Iterator[list[Any]]:
    """Lists of about a quarter of a million characters. The first are small, to answer early."""
    chunk: list[Any] = []
    size, limit = 0, 1
    for item in items:
        chunk.append(item)
        size += 16 + (len(item) if isinstance(item, str) else 0)
        if size >= limit:
            yield chunk
            chunk, size, limit = [], 0, min(2 * max(size, limit), CHUNK_CHARACTERS)
    if chunk:
        yield chunk
