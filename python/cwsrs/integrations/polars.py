"""polars expressions, for eager and lazy frames. Needs the extra `polars`."""

from collections.abc import Iterable
from typing import Any

import polars as pl
import pyarrow as pa

from ..segmenter import Segmenter
from ._functions import ColumnFunction

__all__ = ["cut", "entities", "keywords", "tag", "terms"]


def _series(lists: Any, name: str = "") -> pl.Series:
    # By way of a table: in polars 1.34, `pl.Series` of large lists of strings crashes when read.
    return pl.DataFrame(pa.table({"lists": lists})).to_series().alias(name)


def _apply(function: ColumnFunction, column: pl.Expr | str) -> pl.Expr:
    def segment(texts: pl.Series) -> pl.Series:
        # At an older level, the text would be copied out of its views.
        array = texts.to_arrow(compat_level=pl.CompatLevel.newest())
        return _series(function(array, pl.thread_pool_size()), texts.name)

    expression = pl.col(column) if isinstance(column, str) else column
    return expression.map_batches(segment, _series(function.sample()).dtype, is_elementwise=True)


def cut(column: pl.Expr | str, segmenter: Segmenter | None = None) -> pl.Expr:
    """The words of a column of strings or categories, as `List(String)`. A null gives a null."""
    return _apply(ColumnFunction("cut", segmenter), column)


def tag(column: pl.Expr | str, segmenter: Segmenter | None = None) -> pl.Expr:
    """The tagged words, as lists of `{word, tag}`."""
    return _apply(ColumnFunction("tag", segmenter), column)


def terms(
    column: pl.Expr | str,
    segmenter: Segmenter | None = None,
    *,
    search: bool = False,
    stop_words: Iterable[str] = (),
) -> pl.Expr:
    """The words to index, as `List(String)`."""
    return _apply(ColumnFunction("terms", segmenter, search=search, stop_words=stop_words), column)


def entities(column: pl.Expr | str, segmenter: Segmenter | None = None) -> pl.Expr:
    """The names, as lists of `{word, start, end, tag}`."""
    return _apply(ColumnFunction("entities", segmenter), column)


def keywords(column: pl.Expr | str, segmenter: Segmenter | None = None, **options: Any) -> pl.Expr:
    """The keywords, best first, as lists of `{word, weight}`. Options are as for `keywords`."""
    return _apply(ColumnFunction("keywords", segmenter, **options), column)
