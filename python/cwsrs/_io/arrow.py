"""Taking one column from anything that has Arrow's PyCapsule interface."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa


def _require_one_column(fields: Any) -> None:
    if len(fields) != 1:
        raise TypeError(f"expected a batch of texts, not {len(fields)} columns; pass one column")


def _has_records(source: Any) -> bool:
    """Whether a stream is of record batches. To ask the stream itself may use it up."""
    if hasattr(type(source), "columns"):
        return True
    schema = getattr(source, "schema", None)
    return hasattr(schema, "__arrow_c_schema__") and pa.types.is_struct(pa.field(schema).type)


def _imported(source: Any) -> Any:
    """The array, chunked array or unread record batches behind the PyCapsule interface."""
    if isinstance(source, pa.Array | pa.ChunkedArray):
        return source
    # nanoarrow's `Array` has both methods, and this one fails unless it is of one chunk.
    if hasattr(type(source), "__arrow_c_array__") and getattr(source, "n_chunks", 1) == 1:
        return pa.array(source)
    if _has_records(source):
        reader = pa.RecordBatchReader.from_stream(source)
        _require_one_column(reader.schema)
        return reader
    return pa.chunked_array(source)


def _only_column(data: Any) -> Any:
    """Record batches reach us as a reader or as structs. Anything else is a column already."""
    if isinstance(data, pa.RecordBatchReader):
        return data.read_all().column(0)
    if pa.types.is_struct(data.type):
        _require_one_column(data.type)
        return data.flatten()[0]
    return data


def column(source: Any) -> Any:
    """The strings or categories of `source`, uncopied: an array, or for a stream a chunked one."""
    texts = _only_column(_imported(source))
    kind = texts.type.value_type if pa.types.is_dictionary(texts.type) else texts.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise TypeError(f"expected an Arrow array of strings, not of {texts.type}")
    return texts


def values(source: Any) -> Iterator[object]:
    """The items of `source` as Python's values. Record batches are read as they are needed."""
    data = _imported(source)
    if isinstance(data, pa.RecordBatchReader):
        return (item.as_py() for batch in data for item in batch.column(0))
    return (item.as_py() for item in _only_column(data))
