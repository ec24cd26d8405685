"""Arrow string arrays: read in place, and returned as lists that share their text."""

from typing import Any

import numpy as np
import pyarrow as pa

from .._core import Engine
from ..tokens import Spans


def _strings(array: Any) -> Any:
    kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise TypeError(f"expected an Arrow array of strings, not of {array.type}")
    plain = array.type in (pa.string(), pa.large_string())
    return array if plain else array.cast(pa.large_string())


def _offsets(array: Any) -> Any:
    if len(array) == 0:
        return np.zeros(1, np.int64)
    width = np.int32 if array.type == pa.string() else np.int64
    all_offsets = np.frombuffer(array.buffers()[1], width, array.offset + len(array) + 1)
    return all_offsets[array.offset :].astype(np.int64)


def _segment(
    engine: Engine, array: Any, nulls: Any, threads: int | None, tags: bool, in_bytes: bool
) -> Any:
    data = np.frombuffer(array.buffers()[2] or b"", np.uint8)
    return engine.arrow(_offsets(array), data, nulls, threads, tags, in_bytes)


def _nulls(array: Any) -> Any:
    return array.is_null().to_numpy(zero_copy_only=False)


def spans(engine: Engine, texts: Any, threads: int | None, tags: bool) -> Spans:
    texts = _strings(texts)
    arrays = (texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]) or [
        pa.array([], "string")
    ]
    parts = [_segment(engine, array, _nulls(array), threads, tags, False) for array in arrays]
    starts, ends, offsets, ids, nulls = parts[0]
    if len(parts) > 1:
        starts, ends, ids, nulls = (np.concatenate([p[i] for p in parts]) for i in (0, 1, 3, 4))
        offsets = np.concatenate([[0], *(np.diff(part[2]) for part in parts)]).cumsum()
    return Spans(starts, ends, offsets, ids if tags else None, tuple(engine.tags), nulls)


def lists(engine: Engine, texts: Any, threads: int | None, tags: bool) -> Any:
    """A list of words per text or, with `tags`, of `{word, tag}` structs."""
    texts = _strings(texts)
    if isinstance(texts, pa.ChunkedArray):
        arrays = texts.chunks or [pa.array([], texts.type)]
        return pa.chunked_array([lists(engine, array, threads, tags) for array in arrays])
    nulls = _nulls(texts)
    # The tokens tile the text, unless a null hides some of it.
    if np.diff(_offsets(texts))[nulls].any():
        texts = texts.fill_null("")
    starts, _, rows, ids, _ = _segment(engine, texts, nulls, threads, tags, True)
    bounds = _offsets(texts)
    small = texts.type == pa.string()
    width = np.int32 if small else np.int64
    cuts = np.append(np.repeat(bounds[:-1], np.diff(rows)) + starts, bounds[-1]).astype(width)
    buffers = [None, pa.py_buffer(cuts), texts.buffers()[2] or pa.py_buffer(b"")]
    values = pa.Array.from_buffers(texts.type, len(starts), buffers)
    if tags:
        names = pa.array(engine.tags, texts.type).take(ids)
        values = pa.StructArray.from_arrays([values, names], ["word", "tag"])
    kind = pa.ListArray if small else pa.LargeListArray
    return kind.from_arrays(rows.astype(width), values, mask=pa.array(nulls))
