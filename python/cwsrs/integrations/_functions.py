"""The functions that Spark, polars and DuckDB get: each from Arrow strings to Arrow lists."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from .._core import stop_set
from .._io import batches
from ..segmenter import Segmenter

# The results that come as Python's tuples, and the fields that these become.
_FIELDS = {
    "entities": [
        ("word", pa.string()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("tag", pa.string()),
    ],
    "keywords": [("word", pa.string()), ("weight", pa.float64())],
}


class ColumnFunction:
    """The batch call `name` of a segmenter, with its options. It pickles."""

    def __init__(self, name: str, segmenter: Segmenter | None, **options: Any) -> None:
        self.name, self.segmenter, self.options = name, segmenter or Segmenter(), options
        # These may be iterators, which can be neither read again nor pickled.
        if options.get("stop_words") is not None:
            options["stop_words"] = stop_set(options["stop_words"])
        if isinstance(options.get("tags"), Iterator):
            options["tags"] = tuple(options["tags"])

    def __call__(self, texts: Any, threads: int | None) -> Any:
        batch = getattr(self.segmenter, f"{self.name}_batch")
        if self.name not in _FIELDS:
            return batch(texts, threads=threads, **self.options)
        results = batch(list(batches.iterate(texts)), threads=threads, **self.options)
        return pa.array(results, pa.list_(pa.struct(_FIELDS[self.name])))

    def sample(self) -> Any:
        """A result, from which each library takes the type.

        A bad option or a model without tags fails here, and not in the middle of a query.
        """
        return self(pa.array([""]), threads=1)
