"""Arrow string arrays: read in place, and returned as lists that share their text."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from .._core import Engine
from .._io.arrow import column
from ..tokens import Spans

_NO_BYTES = np.zeros(0, np.uint8)


def _parts(texts: Any) -> Iterator[tuple[Any, Any]]:
    """At least one array of strings, each with the rows' indices into it if they are categories."""
    chunks = texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]
    chunks = chunks or [pa.nulls(0, texts.type)]
    if not pa.types.is_dictionary(texts.type):
        yield from ((chunk, None) for chunk in chunks)
        return
    for categories, sharing in groupby(chunks, lambda chunk: chunk.dictionary):
        yield categories, pa.concat_arrays([chunk.indices for chunk in sharing])


def _bytes(buffer: Any) -> Any:
    return np.frombuffer(buffer, np.uint8) if buffer else _NO_BYTES


class _Buffers(NamedTuple):
    """An array of strings in numpy's arrays. It has offsets or else views."""

    offsets: Any
    views: Any
    data: list[Any]
    nulls: Any
    """Which strings to skip."""


def _buffers(array: Any, indices: Any) -> _Buffers:
    if array.type == pa.null():
        array = array.cast(pa.large_string())
    _, positions, *data = map(_bytes, array.buffers())
    skipped = array.is_null().to_numpy(zero_copy_only=False)
    if indices is not None:
        unused = np.ones(len(array), np.bool_)
        unused[indices.drop_null().to_numpy()] = False
        skipped = skipped | unused
    if array.type == pa.string_view():
        return _Buffers(None, positions[16 * array.offset :], data, skipped)
    if len(array) == 0:
        return _Buffers(np.zeros(1, np.int64), _NO_BYTES, data, skipped)
    width = np.int32 if array.type == pa.string() else np.int64
    offsets = np.frombuffer(positions, width, array.offset + len(array) + 1)[array.offset :]
    return _Buffers(offsets.astype(np.int64), _NO_BYTES, data, skipped)


def _spans(engine: Engine, array: Any, indices: Any, threads: int | None, tags: bool) -> Any:
    found = engine.arrow_spans(_buffers(array, indices), threads, tags)
    if indices is None:
        return found
    # Each row takes the numbers of its category's tokens.
    starts, ends, offsets, ids, nulls = found
    numbers = pa.LargeListArray.from_arrays(offsets, np.arange(len(starts)), mask=pa.array(nulls))
    rows = numbers.take(indices)
    tokens = rows.flatten().to_numpy()
    ids = ids[tokens] if tags else ids
    return starts[tokens], ends[tokens], np.array(rows.offsets), ids, np.array(rows.is_null())


def spans(engine: Engine, texts: Any, threads: int | None, tags: bool) -> Spans:
    """The tokens of a `column`."""
    parts = [_spans(engine, *part, threads, tags) for part in _parts(texts)]
    starts, ends, offsets, ids, nulls = parts[0]
    if len(parts) > 1:
        starts, ends, ids, nulls = (np.concatenate([p[i] for p in parts]) for i in (0, 1, 3, 4))
        offsets = np.concatenate([[0], *(np.diff(part[2]) for part in parts)]).cumsum()
    return Spans(starts, ends, offsets, ids if tags else None, engine.tags, nulls)


def _lists(
    engine: Engine, array: Any, indices: Any, threads: int | None, request: str, stop_words: Any
) -> Any:
    buffers = offsets, _, data, nulls = _buffers(array, indices)
    # The words tile the array's own text, unless some are left out or a null hides some of it.
    shared = request in ("cut", "tag") and offsets is not None and not np.diff(offsets)[nulls].any()
    rows, ends, text, ids = engine.arrow_lists(buffers, threads, request, stop_words, not shared)
    if shared:
        text = data[0][offsets[0] : offsets[-1]]
    # Categories may be short, and still repeat past the reach of 32-bit offsets.
    small = array.type == pa.string() and indices is None
    if small and ends[-1] > np.iinfo(np.int32).max:
        raise OverflowError("the words do not fit in an array of `string`; pass `large_string`")
    kind, width = (pa.string(), np.int32) if small else (pa.large_string(), np.int64)
    own = [None, pa.py_buffer(ends.astype(width, copy=False)), pa.py_buffer(text)]
    words = pa.Array.from_buffers(kind, len(ends) - 1, own)
    if request == "tag":
        names = pa.array(engine.tags, kind).take(ids)
        words = pa.StructArray.from_arrays([words, names], ["word", "tag"])
    lists = pa.ListArray if small else pa.LargeListArray
    found = lists.from_arrays(rows.astype(width, copy=False), words, mask=pa.array(nulls))
    return found if indices is None else found.take(indices)


def lists(engine: Engine, source: Any, threads: int | None, request: str, stop_words: Any) -> Any:
    """A list of words per text or, for the request `tag`, of `{word, tag}` structs."""
    texts = column(source)
    parts = [_lists(engine, *part, threads, request, stop_words) for part in _parts(texts)]
    return pa.chunked_array(parts) if isinstance(texts, pa.ChunkedArray) else parts[0]
