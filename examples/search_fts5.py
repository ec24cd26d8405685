"""Full-text search of Chinese with SQLite's FTS5, which only splits at spaces and punctuation.

python examples/search_fts5.py 人民
"""

import sqlite3
import sys

import cwsrs

DOCUMENTS = ["中华人民共和国成立于1949年。", "公司的产品和服务都很好。", "她穿着和服去看樱花。"]


def build(documents: list[str]) -> sqlite3.Connection:
    """Index the long words and the words inside them, so that a query for either is found."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE documents USING fts5(text UNINDEXED, terms)")
    rows = ((text, " ".join(cwsrs.terms(text, search=True))) for text in documents)
    database.executemany("INSERT INTO documents VALUES (?, ?)", rows)
    return database


def search(database: sqlite3.Connection, query: str) -> list[str]:
    # Quoting each term keeps a user's text from being read as FTS5 syntax.
    terms = " ".join('"' + term.replace('"', '""') + '"' for term in cwsrs.terms(query))
    statement = "SELECT text FROM documents WHERE documents MATCH ? ORDER BY rank"
    return [text for (text,) in database.execute(statement, [terms])] if terms else []


if __name__ == "__main__":
    for found in search(build(DOCUMENTS), " ".join(sys.argv[1:])):
        print(found)
