"""Keywords against jieba: F on headlines and on abstracts, and speed from Python.

    python benches/keywords.py DATA [--dev]

The weights were learnt from the abstracts of `--dev`; `recipes/keyword_weights.py` cross-validates.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jieba.analyse

import cwsrs
from search import records
from timing import each, fastest, machine

Extract = Callable[[str, int], list[str]]

# Each set, and how many keywords are asked for.
SETS = {"headlines": 3, "csl": 5}


def f_score(extract: Extract, documents: list[dict[str, Any]], top: int) -> float:
    """Of exact matches but for case, summed over documents."""
    hits = total = 0
    for document in documents:
        found = {keyword.lower() for keyword in extract(document["text"], top)}
        wanted = {keyword.lower() for keyword in document["keywords"]}
        hits, total = hits + len(found & wanted), total + len(found) + len(wanted)
    return 200 * hits / total


def ours(**options: Any) -> Extract:
    return lambda text, top: [keyword for keyword, _ in cwsrs.keywords(text, top=top, **options)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true")
    arguments = parser.parse_args()
    jieba.setLogLevel("ERROR")
    split = "dev" if arguments.dev else "test"
    sets = {name: records(arguments.data / f"keywords/{name}.{split}.jsonl") for name in SETS}
    methods: dict[str, Extract] = {
        "`keywords`": ours(),
        "`keywords(phrases=False)`": ours(phrases=False),
        "`keywords(textrank=True)`": ours(textrank=True),
        "jieba's `extract_tags`": jieba.analyse.extract_tags,
        "jieba's `textrank`": jieba.analyse.textrank,
    }
    texts = [document["text"] for document in sets["csl"][:100]]
    print(f"{machine()}\n\n| Method | Headlines, top 3 | Abstracts, top 5 | µs an abstract |")
    print("| --- " * 4 + "|")
    for name, extract in methods.items():
        scores = (f_score(extract, sets[kind], top) for kind, top in SETS.items())
        job = each(lambda text, extract=extract: extract(text, SETS["csl"]), texts)
        microseconds = 1e6 * fastest({name: job}, rounds=5)[name] / len(texts)
        print(f"| {name} |", " | ".join(f"{f:.1f}" for f in scores), f"| {microseconds:,.0f} |")


if __name__ == "__main__":
    main()
