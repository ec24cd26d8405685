"""Spark column functions, over Arrow batches. Needs the extra `spark`."""

import pickle
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, cast

import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, functions
from pyspark.sql.pandas.types import from_arrow_type

from ..segmenter import Segmenter
from ._functions import ColumnFunction

__all__ = ["cut", "entities", "keywords", "tag", "terms"]


@lru_cache(maxsize=16)
def _unpickled(payload: bytes) -> ColumnFunction:
    """Spark unpickles a function for every task, but reuses the worker process."""
    return cast(ColumnFunction, pickle.loads(payload))


def _apply(function: ColumnFunction, column: Column | str) -> Column:
    result, payload = from_arrow_type(function.sample().type), pickle.dumps(function)

    def segment(texts: pa.Array) -> pa.Array:
        # Spark already runs one task per core.
        return _unpickled(payload)(texts, threads=1)

    def segment_series(texts: pd.Series) -> pd.Series:
        return pd.Series(segment(pa.array(texts, from_pandas=True)).to_pylist(), dtype=object)

    # Only from 4.1 does Spark hand over its Arrow arrays, and spare us a Python string per word.
    udfs: Any = functions
    if hasattr(udfs, "arrow_udf"):
        return cast(Column, udfs.arrow_udf(segment, result)(column))
    return cast(Column, udfs.pandas_udf(segment_series, result)(column))


def cut(column: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The words of a string column, as `array<string>`. A null gives a null."""
    return _apply(ColumnFunction("cut", segmenter), column)


def tag(column: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The tagged words, as `array<struct<word, tag>>`."""
    return _apply(ColumnFunction("tag", segmenter), column)


def terms(
    column: Column | str,
    segmenter: Segmenter | None = None,
    *,
    search: bool = False,
    stop_words: Iterable[str] = (),
) -> Column:
    """The words to index, as `array<string>`."""
    return _apply(ColumnFunction("terms", segmenter, search=search, stop_words=stop_words), column)


def entities(column: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The names, as `array<struct<word, start, end, tag>>`."""
    return _apply(ColumnFunction("entities", segmenter), column)


def keywords(column: Column | str, segmenter: Segmenter | None = None, **options: Any) -> Column:
    """The keywords, best first, as `array<struct<word, weight>>`. Options are as for `keywords`."""
    return _apply(ColumnFunction("keywords", segmenter, **options), column)
