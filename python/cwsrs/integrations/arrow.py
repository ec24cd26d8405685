"""Arrow string arrays: read in place, and returned as lists that share their text."""

from typing import Any

import numpy as np
import pyarrow as pa

from .._core import Engine
from ..tokens import Spans

_NO_BYTES = np.zeros(0, np.uint8)


def _strings(array: Any) -> Any:
    """The array in a layout that the core reads. Categories are decoded."""
    kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise TypeError(f"expected an Arrow array of strings, not of {array.type}")
    if pa.types.is_dictionary(array.type):
        return array.dictionary.cast(pa.large_string()).take(array.indices)
    return array.cast(pa.large_string()) if kind == pa.null() else array


def _chunks(texts: Any) -> list[Any]:
    """At least one."""
    if isinstance(texts, pa.ChunkedArray):
        return [_strings(chunk) for chunk in texts.chunks or [pa.array([], texts.type)]]
    return [_strings(texts)]


def _bytes(buffer: Any) -> Any:
    return np.frombuffer(buffer, np.uint8) if buffer else _NO_BYTES


def _buffers(array: Any) -> Any:
    """Its offsets or else its views, its data buffers, and which rows are null."""
    _, positions, *data = map(_bytes, array.buffers())
    nulls = array.is_null().to_numpy(zero_copy_only=False)
    if array.type == pa.string_view():
        return None, positions[16 * array.offset :], data, nulls
    if len(array) == 0:
        return np.zeros(1, np.int64), _NO_BYTES, data, nulls
    width = np.int32 if array.type == pa.string() else np.int64
    offsets = np.frombuffer(positions, width, array.offset + len(array) + 1)[array.offset :]
    return offsets.astype(np.int64), _NO_BYTES, data, nulls


def spans(engine: Engine, texts: Any, threads: int | None, tags: bool) -> Spans:
    parts: list[Any] = [
        engine.arrow_spans(_buffers(array), threads, tags) for array in _chunks(texts)
    ]
    starts, ends, offsets, ids, nulls = parts[0]
    if len(parts) > 1:
        starts, ends, ids, nulls = (np.concatenate([p[i] for p in parts]) for i in (0, 1, 3, 4))
        offsets = np.concatenate([[0], *(np.diff(part[2]) for part in parts)]).cumsum()
    return Spans(starts, ends, offsets, ids if tags else None, engine.tags, nulls)


def _lists(engine: Engine, array: Any, threads: int | None, request: str, stop_words: Any) -> Any:
    buffers = offsets, _, data, nulls = _buffers(array)
    # The words tile the array's own text, unless some are left out or a null hides some of it.
    shared = request in ("cut", "tag") and offsets is not None and not np.diff(offsets)[nulls].any()
    rows, ends, text, ids = engine.arrow_lists(buffers, threads, request, stop_words, not shared)
    if shared:
        text = data[0][offsets[0] : offsets[-1]]
    small = array.type == pa.string()
    if small and ends[-1] > np.iinfo(np.int32).max:
        raise OverflowError("the words do not fit in an array of `string`; pass `large_string`")
    kind, width = (pa.string(), np.int32) if small else (pa.large_string(), np.int64)
    own = [None, pa.py_buffer(ends.astype(width, copy=False)), pa.py_buffer(text)]
    values = pa.Array.from_buffers(kind, len(ends) - 1, own)
    if request == "tag":
        names = pa.array(engine.tags, kind).take(ids)
        values = pa.StructArray.from_arrays([values, names], ["word", "tag"])
    lists = pa.ListArray if small else pa.LargeListArray
    return lists.from_arrays(rows.astype(width, copy=False), values, mask=pa.array(nulls))


def lists(engine: Engine, texts: Any, threads: int | None, request: str, stop_words: Any) -> Any:
    """A list of words per text or, for the request `tag`, of `{word, tag}` structs."""
    parts = [_lists(engine, array, threads, request, stop_words) for array in _chunks(texts)]
    return pa.chunked_array(parts) if isinstance(texts, pa.ChunkedArray) else parts[0]
