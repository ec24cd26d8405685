"""What counts as a batch of texts, and how an endless one is taken in parts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

CHUNK_CHARACTERS = 1 << 16


def _exports_arrow(items: object) -> bool:
    """Whether it has Arrow's PyCapsule interface."""
    return hasattr(type(items), "__arrow_c_array__") or hasattr(type(items), "__arrow_c_stream__")


def _is_series(items: object) -> bool:
    """Whether it is a column of pandas, polars or the like, whose items are Python's own values."""
    return hasattr(type(items), "to_list") and hasattr(items, "dtype")


def is_arrow(items: object) -> bool:
    """Whether it is Arrow data, and so gets Arrow results. A series or a data frame is not."""
    return (
        _exports_arrow(items)
        and not _is_series(items)
        and not any(kind.__name__ == "DataFrame" for kind in type(items).__mro__)
    )


def is_frame(items: object) -> bool:
    """Whether it is a whole table of pandas, polars or Arrow."""
    return hasattr(type(items), "columns")


def is_categorical(items: Any) -> bool:
    """Whether it is a series that stores each distinct value once."""
    names = ("category", "dictionary", "Categorical", "Enum")
    return _is_series(items) and str(items.dtype).startswith(names)


def as_arrow(texts: Any) -> Any:
    """The texts as Arrow strings, or `None` if they are to be read as Python's values."""
    if is_arrow(texts):
        from . import arrow

        return arrow.column(texts)
    if not (_is_series(texts) and _exports_arrow(texts)) or str(texts.dtype).lower() == "object":
        return None
    try:
        from . import arrow

        return arrow.column(texts)
    except (ImportError, NotImplementedError, OSError, TypeError, ValueError):
        # A series needs no pyarrow, and may not export: NaN or a surrogate among its strings,
        # or categories in polars 1.32.
        return None


def values(column: Any) -> Iterator[object]:
    """The items of a column or any other iterable, with each null as `None`."""
    if is_arrow(column):
        from . import arrow

        return arrow.values(column)
    if hasattr(type(column), "isna"):  # pandas, whose nulls are NaN, NA or None
        column = column.to_numpy(dtype=object, na_value=None).tolist()
    items: Iterator[object] = iter(column)
    return items


def iterate(texts: Any) -> Iterator[object]:
    """The `values` of a batch of texts."""
    kind = type(texts).__name__
    if isinstance(texts, str | bytes):
        raise TypeError(f"expected a batch of texts, not one {kind}; put it in a list")
    if isinstance(texts, Mapping) or (is_frame(texts) and not is_arrow(texts)):
        raise TypeError(f"expected a batch of texts, not a {kind}; pass one column")
    return values(texts)


def once_each(segment: Callable[[Iterator[object]], list[Any]], texts: list[object]) -> list[Any]:
    """What `segment` gives for `texts`, from each distinct text once. No two rows share a list."""
    distinct = dict.fromkeys(texts)
    if not all(isinstance(text, str | None) for text in distinct):
        return segment(iter(texts))  # whose error has the index of the row
    results = dict(zip(distinct, segment(iter(distinct)), strict=True))
    return [None if text is None else results[text].copy() for text in texts]


def chunks(items: Iterable[Any]) -> Iterator[list[Any]]:
    """Lists of about `CHUNK_CHARACTERS` characters. The first are small, to answer early."""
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
