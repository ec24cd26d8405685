"""Search: ranking, recall of exact queries and speed, against jieba and character pairs.

    python benches/search.py DATA [--dev]

`--dev` ranks with queries made from `keywords/*.dev.jsonl`. Settings are chosen by those alone.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import jieba
import numpy as np
import rjieba
from sklearn.feature_extraction.text import CountVectorizer

import cwsrs
from timing import each, fastest, machine

Terms = Callable[[str], list[str]]

K1, B = 1.2, 0.75
DEPTH = 100
HAN = "\u3400-\u9fff"


class Collection(NamedTuple):
    passages: list[str]
    queries: list[str]
    relevant: list[list[int]]


def records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def test_collections(data: Path) -> Iterator[tuple[str, Collection]]:
    for path in sorted(data.glob("retrieval/*.passages.jsonl")):
        name = path.name.partition(".")[0]
        passages, queries = records(path), records(path.with_name(f"{name}.queries.jsonl"))
        index = {passage["id"]: number for number, passage in enumerate(passages)}
        relevant = [[index[id] for id in query["relevant"]] for query in queries]
        texts = [passage["text"] for passage in passages]
        yield name, Collection(texts, [query["query"] for query in queries], relevant)


def dev_collections(data: Path) -> Iterator[tuple[str, Collection]]:
    """One part of a paper or headline has to find another. Queries that a text holds verbatim
    are found by any method, so most of these are worded differently from their passage."""

    def pair(passages: list[str], queries: list[list[str]]) -> Collection:
        asked = [(query, [own]) for own, some in enumerate(queries) for query in some]
        return Collection(passages, [query for query, _ in asked], [own for _, own in asked])

    papers = records(data / "keywords/csl.dev.jsonl")
    abstracts, _, titles = map(list, zip(*(p["text"].rpartition(" ") for p in papers), strict=True))
    keywords = [paper["keywords"] for paper in papers]
    yield "keyword-abstract", pair(abstracts, keywords)
    yield "keywords-title", pair(titles, [["".join(some)] for some in keywords])
    sentences = [[s for s in re.split(r"[。；;]|\.(?!\d)", text) if s[8:]] for text in abstracts]
    yield "sentence-title", pair(titles, sentences)
    others = ["。".join(some[:-1]) for some in sentences]
    yield "sentence-abstract", pair(others, [some[1:][-1:] for some in sentences])
    news = records(data / "keywords/headlines.dev.jsonl")
    yield "keyword-headline", pair([n["text"] for n in news], [n["keywords"] for n in news])


def rank(terms: Terms, collection: Collection) -> tuple[float, float]:
    """The mean reciprocal rank under Lucene's BM25, with ties counted against, and the terms that
    the index has for each character."""
    vectorizer = CountVectorizer(analyzer=terms, dtype=np.float64)
    counts = vectorizer.fit_transform(collection.passages).tocoo()
    lengths = np.bincount(counts.row, counts.data, counts.shape[0])
    holding = np.bincount(counts.col)
    idf = np.log(1 + (len(lengths) - holding + 0.5) / (holding + 0.5))
    saturation = K1 * (1 - B + B * lengths / lengths.mean())
    counts.data = idf[counts.col] * counts.data / (counts.data + saturation[counts.row])
    scores = (vectorizer.transform(collection.queries) @ counts.T.tocsr()).toarray()
    total = 0.0
    for row, relevant in zip(scores, collection.relevant, strict=True):
        best = row[relevant].max()
        place = 1 + (np.delete(row, relevant) >= best - 1e-9).sum()
        total += 1 / place if best > 0 and place <= DEPTH else 0
    return 100 * total / len(scores), lengths.sum() / sum(map(len, collection.passages))


def folding() -> Callable[[str], str]:
    """Width, case and script, by the package's own table of traditional characters."""
    table = (Path(__file__).parents[1] / "rust/text/simplified.txt").read_text("utf-8")
    pairs = [character for character in table if not character.isascii()]
    folds = dict(zip(map(ord, pairs[::2]), pairs[1::2], strict=True))
    folds |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    return lambda text: text.translate(folds).lower()


def jieba_terms(text: str) -> list[str]:
    return [word for word in jieba.cut_for_search(text) if any(map(str.isalnum, word))]


def characters_and_pairs(text: str) -> list[str]:
    return re.findall(f"[{HAN}]|[^\\W_{HAN}]+", text) + re.findall(f"(?=([{HAN}]{{2}}))", text)


def missed(index: Terms, query: Terms, documents: list[dict[str, Any]]) -> float:
    """The percentage of keywords that do not find their own text when every term is required."""
    misses = []
    for document in documents:
        held = set(index(document["text"]))
        wanted = (set(query(word)) for word in document["keywords"] if word in document["text"])
        misses += [not terms or not terms <= held for terms in wanted]
    return 100 * mean(misses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true")
    arguments = parser.parse_args()
    jieba.setLogLevel("ERROR")
    data, split = arguments.data, "dev" if arguments.dev else "test"
    collections = dict((dev_collections if arguments.dev else test_collections)(data))
    headlines = records(data / f"keywords/headlines.{split}.jsonl")

    fold, default, words = folding(), cwsrs.Analyzer(), cwsrs.Analyzer(ngrams=False)

    def plain(text: str) -> list[str]:
        return [word for word in jieba.cut(text) if any(map(str.isalnum, word))]

    def folded(terms: Terms) -> Terms:
        return lambda text: terms(fold(text))

    methods: dict[str, tuple[Terms, Terms]] = {
        "`Analyzer()`": (default, default.query),
        "`Analyzer(ngrams=False)`": (words, words.query),
        "`terms(search=True)`": (lambda text: cwsrs.terms(text, search=True), cwsrs.terms),
        "jieba's `cut_for_search`": (jieba_terms, plain),
        "The same, folded first": (folded(jieba_terms), folded(plain)),
        "Folded characters and pairs": (folded(characters_and_pairs),) * 2,
    }
    print("| Terms |", " | ".join(collections), "| Mean MRR | Terms a character | Missed |")
    print("| --- " * (len(collections) + 4) + "|")
    for name, (index, query) in methods.items():
        ranks, sizes = zip(*(rank(index, each) for each in collections.values()), strict=True)
        cells = [f"{value:.1f}" for value in (*ranks, mean(ranks))]
        cells += [f"{min(sizes):.2f} to {max(sizes):.2f}"]
        print(f"| {name} |", " | ".join(cells), f"| {missed(index, query, headlines):.1f}% |")

    timed = {
        "`Analyzer()`": default,
        "`Analyzer(ngrams=False)`": words,
        "`rjieba.cut_for_search`": rjieba.cut_for_search,
    }
    times = [
        fastest({name: each(terms, passages) for name, terms in timed.items()}, rounds=25)
        for passages, _, _ in collections.values()
    ]
    print(f"\nTimes as fast as rjieba, a passage a call ({machine()})\n")
    print("| Terms |", " | ".join(collections), "|\n" + "| --- " * (len(collections) + 1) + "|")
    for name in list(timed)[:-1]:
        ratios = (seconds["`rjieba.cut_for_search`"] / seconds[name] for seconds in times)
        print(f"| {name} |", " | ".join(f"{ratio:.1f}" for ratio in ratios), "|")


if __name__ == "__main__":
    main()
