"""Full-text search of Chinese with SQLite's FTS5, whose own tokenizers do not find words in it.

python examples/search_fts5.py 人民
"""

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


if __name__ == "__main__":
    for found in search(build(DOCUMENTS), " ".join(sys.argv[1:])):
        print(found)
