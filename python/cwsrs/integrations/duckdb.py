"""SQL functions for DuckDB, over Arrow batches. Needs the extra `duckdb`."""

import hashlib
import pickle
import threading
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from ..segmenter import Segmenter
from ._functions import ColumnFunction

__all__ = ["register"]

# A function belongs to the database, and outlives the connection that created it. But only that
# connection keeps its Python callable alive, so each distinct one is kept here, by a digest.
_callables: dict[str, Callable[[Any], Any]] = {}
_lock = threading.Lock()


def _create(connection: Any, name: str, function: ColumnFunction, taken: set[str]) -> None:
    [result] = connection.from_arrow(pa.table({"result": function.sample()})).types
    # DuckDB gives a table of up to 122,880 rows to one thread, so we share out each batch.
    [threads] = connection.sql("SELECT current_setting('threads')").fetchall()[0]
    digest = "_" + hashlib.sha256(pickle.dumps((function, threads))).hexdigest()
    call = _callables.setdefault(digest, lambda texts: function(texts, threads))
    free = digest if name.lower() in taken else name
    if free not in taken:
        connection.create_function(free, call, ["VARCHAR"], result, type="arrow")
    if free != name:
        # The database's function cannot be replaced, but a macro hides it from this connection.
        quoted = name.replace('"', '""')
        connection.execute(f'CREATE OR REPLACE TEMP MACRO "{quoted}"(text) AS {digest}(text)')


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
        connection: The connection that gets them, in place of any of the same names.
        segmenter: `None` is the bundled model. `tag` needs tags, and `entities` a name finder.
        prefix: What the names start with. Each segmenter on a connection needs its own.
        search: As for `Segmenter.terms`.
        stop_words: As for `Segmenter.terms`.
        top: As for `Segmenter.keywords`.
    """
    segmenter = segmenter or Segmenter()
    functions = [
        ColumnFunction("cut", segmenter),
        ColumnFunction("terms", segmenter, search=search, stop_words=stop_words),
        ColumnFunction("keywords", segmenter, top=top),
    ]
    model = segmenter.info()
    if model["tags"]:
        functions.append(ColumnFunction("tag", segmenter))
    if model["name_finder_parameters"]:
        functions.append(ColumnFunction("entities", segmenter))
    with _lock:
        names = connection.sql("SELECT DISTINCT lower(function_name) FROM duckdb_functions()")
        taken = {name for (name,) in names.fetchall()}
        for function in functions:
            _create(connection, prefix + function.name, function, taken)
