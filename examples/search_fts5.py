"""Full-text search of Chinese with SQLite's FTS5, whose own tokenizers do not find words in it.

python examples/search_fts5.py 人民
"""

import html
import sqlite3
import string
import sys

import cwsrs

DOCUMENTS = ["中华人民共和国成立于1949年。", "這家公司的軟件很好。", "她穿着和服去看樱花。"]
ANALYZER = cwsrs.Analyzer()


def quoted(text: str, mark: str = '"') -> str:
    return mark + text.replace(mark, 2 * mark) + mark


def build(documents: list[str]) -> sqlite3.Connection:
    """FTS5 gets the terms between spaces, and is told to divide at nothing else."""
    tokenizer = "ascii tokenchars " + quoted(string.punctuation, "'")
    database = sqlite3.connect(":memory:")
    columns = f"text UNINDEXED, terms, tokenize={quoted(tokenizer)}"
    database.execute(f"CREATE VIRTUAL TABLE documents USING fts5({columns})")
    rows = zip(documents, map(" ".join, ANALYZER.batch(documents)), strict=True)
    database.executemany("INSERT INTO documents VALUES (?, ?)", rows)
    return database


def search(database: sqlite3.Connection, query: str) -> list[str]:
    # Quoting each term keeps a user's text from being read as FTS5 syntax.
    terms = " ".join(map(quoted, ANALYZER.query(query)))
    statement = "SELECT text FROM documents WHERE documents MATCH ? ORDER BY rank"
    return [text for (text,) in database.execute(statement, [terms])] if terms else []


def snippet(text: str, query: str, context: int = 20) -> str:
    """The text around its first match, as HTML. FTS5's own `snippet` would show the terms."""
    ranges = ANALYZER.highlight(text, query)
    first, last = ranges[0] if ranges else (0, 0)
    done, stop = max(first - context, 0), last + context
    parts = ["…" if done else ""]
    for start, end in ranges:
        if end <= stop:
            parts += [html.escape(text[done:start]), "<b>", html.escape(text[start:end]), "</b>"]
            done = end
    return "".join([*parts, html.escape(text[done:stop]), "…" if stop < len(text) else ""])


if __name__ == "__main__":
    asked = " ".join(sys.argv[1:])
    for found in search(build(DOCUMENTS), asked):
        print(snippet(found, asked))
