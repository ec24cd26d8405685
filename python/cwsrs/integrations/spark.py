"""Spark column functions, over Arrow batches. Needs the extra `spark`."""

import pickle
from functools import lru_cache
from typing import Any, cast

import pyarrow as pa
from pyspark.sql import Column, functions

from ..segmenter import Segmenter


@lru_cache(maxsize=4)
def _unpickled(payload: bytes) -> Segmenter:
    """Spark unpickles a function for every task, but reuses the worker process."""
    return cast(Segmenter, pickle.loads(payload))


def _apply(column: Column | str, segmenter: Segmenter, tags: bool) -> Column:
    payload = pickle.dumps(segmenter)

    def segment(texts: pa.Array) -> pa.Array:
        own = _unpickled(payload)
        # Spark already runs one task per core.
        return (own.tag_batch if tags else own.cut_batch)(texts, threads=1)

    kind = "array<struct<word:string,tag:string>>" if tags else "array<string>"
    return cast(Column, cast(Any, functions).arrow_udf(segment, kind)(column))


def cut(column: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The words of a string column, as `array<string>`. A null gives a null."""
    return _apply(column, segmenter or Segmenter(), tags=False)


def tag(column: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The tagged words of a string column, as `array<struct<word, tag>>`."""
    segmenter = segmenter or Segmenter()
    segmenter.tag("")  # A model without tags should fail here, not on an executor.
    return _apply(column, segmenter, tags=True)
