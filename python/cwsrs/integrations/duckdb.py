"""SQL functions for DuckDB, over Arrow batches. Needs the extra `duckdb`."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from ..segmenter import Segmenter
from ._functions import ColumnFunction

__all__ = ["register"]


def _create(connection: Any, name: str, function: ColumnFunction) -> None:
    [result] = connection.from_arrow(pa.table({"result": function.sample()})).types
    # DuckDB gives a table of up to 122,880 rows to one thread, so we share out each batch.
    [threads] = connection.sql("SELECT current_setting('threads')").fetchall()[0]
    connection.create_function(
        name, lambda texts: function(texts, threads), ["VARCHAR"], result, type="arrow"
    )


def register(
    connection: DuckDBPyConnection,
    segmenter: Segmenter | None = None,
    *,
    prefix: str = "cwsrs_",
    search: bool = False,
    stop_words: Iterable[str] = (),
    top: int = 10,
) -> None:
    """Create the SQL functions `cwsrs_cut`, `_tag`, `_terms`, `_entities` and `_keywords`.

    Each takes a `VARCHAR` and gives a list. A null gives a null.

    Args:
        connection: The connection that gets them.
        segmenter: `None` is the bundled model. If it has no tags, there is only `cut` and `terms`.
        prefix: What the names start with. Each segmenter on a connection needs its own.
        search: As for `Segmenter.terms`.
        stop_words: As for `Segmenter.terms`.
        top: As for `Segmenter.keywords`.
    """
    segmenter = segmenter or Segmenter()
    functions = [
        ColumnFunction("cut", segmenter),
        ColumnFunction("terms", segmenter, search=search, stop_words=stop_words),
    ]
    if segmenter.info()["tags"]:
        functions += [
            ColumnFunction("tag", segmenter),
            ColumnFunction("entities", segmenter),
            ColumnFunction("keywords", segmenter, top=top),
        ]
    for function in functions:
        _create(connection, prefix + function.name, function)
