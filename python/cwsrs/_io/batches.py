"""What counts as a batch of texts, and how an endless one is taken in parts."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

CHUNK_CHARACTERS = 1 << 18


def is_arrow(texts: object) -> bool:
    pyarrow = sys.modules.get("pyarrow")
    return pyarrow is not None and isinstance(texts, pyarrow.Array | pyarrow.ChunkedArray)


def is_frame(items: object) -> bool:
    """Whether it is a whole table of pandas, polars or Arrow."""
    return hasattr(type(items), "columns")


def values(column: Any) -> Iterator[object]:
    """The items of a column or any other iterable, with each null as `None`."""
    if is_arrow(column):
        return (item.as_py() for item in column)
    if hasattr(type(column), "isna"):  # pandas, whose nulls are NaN, NA or None
        column = column.to_numpy(dtype=object, na_value=None).tolist()
    items: Iterator[object] = iter(column)
    return items


def iterate(texts: Any) -> Iterator[object]:
    """The `values` of a batch of texts."""
    kind = type(texts).__name__
    if isinstance(texts, str | bytes):
        raise TypeError(f"expected a batch of texts, not one {kind}; put it in a list")
    if isinstance(texts, Mapping) or is_frame(texts):
        raise TypeError(f"expected a batch of texts, not a {kind}; pass one column")
    return values(texts)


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
