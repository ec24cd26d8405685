"""Learn the weights that rank keywords, from abstracts and from model-labelled texts.

    python recipes/keyword_weights.py DATA

The abstracts are `keywords/csl.dev.jsonl`. `keyword_labels.tsv` has the keywords of some articles,
reviews and headlines of `raw/` and `modern/`: each is so many lines from the one with that hash.
It prints F under cross-validation. The core makes the candidates and their features, and the loss
is that of a softmax over each text's candidates.
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

import cwsrs
from cwsrs._core import Extractor, counted_words
from cwsrs._io.models import shipped

LABELS = Path(__file__).with_name("keyword_labels.tsv")
# The strength of the L2 penalty.
PENALTY = 2.5
# What a model-labelled text counts for, beside an abstract. There are fewer of them.
LABELLED_WEIGHT = 1.5
# A smaller weight is not stored.
SMALLEST = 0.02
# A word is a sign of the genre if about so many abstracts have it, or would by chance.
FEWEST_SIGNS = 5
# Added to each sign, for the terms of a paper that are too rare to be signs.
LEANING = 0.05
FOLDS = 4
# Added to what is learnt. F counts a poor keyword as it does a fair one that the labels lack, and
# so hardly moves with these; a reader does not.
_OUTSIDE_PAPERS = {
    # A verb with its subject or object is no term, nor is a frequent word with a chance neighbour.
    "ClassFirst Verb": -3.0,
    "ClassLast Verb": -3.0,
    "ClassEnding Verb": -3.0,
    "ClassEnding Adjective": -3.0,
    "Loose 0": -0.7,
    "Loose 1": -0.7,
    # What is repeated is the topic, and a name in a list is a bystander.
    "Count 0": 0.4,
    "Count 1": 0.4,
    "Listed 1": -1.0,
    "Outnumbered 1": -0.4,
    # Nor should a keyword be part of a longer term.
    "Bound 0": -2.0,
    "Bound 1": -1.5,
}
SETTINGS = {
    f"{genre} {name}": more
    for genre in ("Short", "Prose")
    for name, more in _OUTSIDE_PAPERS.items()
}
# Chosen on `keywords/headlines.dev.jsonl`, and by cross-validation on the abstracts.
SETTINGS |= {
    "Short Once 1": -1.0,
    "Short Characters 2": -0.5,
    "Short ClassAlone VerbalNoun": -0.5,
    "Paper Words 1": -0.3,
}


class Example(NamedTuple):
    kind: str
    text: str
    keywords: set[str]


def abstracts(data: Path) -> Iterator[Example]:
    with (data / "keywords/csl.dev.jsonl").open(encoding="utf-8") as lines:
        for paper in map(json.loads, lines):
            yield Example("abstracts", paper["text"], set(map(str.lower, paper["keywords"])))


def labelled(data: Path) -> Iterator[Example]:
    @cache
    def read(name: str) -> tuple[list[str], dict[str, int]]:
        lines = (data / name).read_text("utf-8-sig").splitlines()
        return lines, {sha256(line.encode()).hexdigest()[:12]: at for at, line in enumerate(lines)}

    for row in LABELS.read_text("utf-8").splitlines()[1:]:
        name, digest, count, *keywords = row.split("\t")
        lines, numbers = read(name)
        text = "\n".join(lines[numbers[digest] :][: int(count)])
        kind = "reviews" if "reviews" in name else "articles" if len(text) > 100 else "headlines"
        yield Example(kind, text, set(map(str.lower, keywords)))


def extractor(weights: dict[str, float]) -> Extractor:
    return Extractor(Path(shipped("frequencies.tsv")).read_text("utf-8"), as_table(weights))


def as_table(weights: dict[str, float]) -> str:
    return "".join(f"{name}\t{weight:.2f}\n" for name, weight in sorted(weights.items()))


def academic_signs(examples: Sequence[Example]) -> dict[str, float]:
    """How much likelier each common word is in an abstract than in any document, as a logarithm."""
    papers = [text for kind, text, _ in examples if kind == "abstracts"]
    each = counted_words(cwsrs.Segmenter()._engine, iter(papers), None)
    counts = Counter(word for words in each for word in set(words))
    documents, *rows = Path(shipped("frequencies.tsv")).read_text("utf-8").splitlines()
    signs = {}
    for word, count, _ in map(str.split, rows):
        expected = int(count) / int(documents) * len(papers)
        if counts[word] + expected >= FEWEST_SIGNS:
            signs[f"Academic {word}"] = math.log((counts[word] + 1) / (expected + 1)) / 2 + LEANING
    return signs


def learn(examples: Sequence[Example]) -> dict[str, float]:
    signs = academic_signs(examples)
    untrained, engine = extractor(signs), cwsrs.Segmenter()._engine
    rows, right, counts = [], [], []
    for kind, text, keywords in examples:
        candidates = untrained.features(engine, text, cwsrs.STOP_WORDS)
        if any(phrase.lower() in keywords for phrase, _ in candidates):
            worth = 1 if kind == "abstracts" else LABELLED_WEIGHT
            right += [worth * (phrase.lower() in keywords) for phrase, _ in candidates]
            counts.append(len(candidates))
            for _, features in candidates:
                rows.append(row := {})
                for name, value in features:
                    row[name] = row.get(name, 0) + value

    vectorizer = DictVectorizer()
    matrix, chosen = vectorizer.fit_transform(rows), np.array(right, float)
    starts = np.cumsum([0, *counts[:-1]])

    def per_text(values: Any) -> Any:
        return np.repeat(np.add.reduceat(values, starts), counts)

    def loss(weights: Any) -> tuple[float, Any]:
        odds = np.exp(matrix @ weights)
        probabilities = odds / per_text(odds)
        value = PENALTY / 2 * weights @ weights - chosen @ np.log(probabilities)
        return value, PENALTY * weights + matrix.T @ (per_text(chosen) * probabilities - chosen)

    start = np.zeros(matrix.shape[1])
    weights = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    learnt = {
        name: weight
        for name, weight in zip(vectorizer.feature_names_, weights, strict=True)
        if abs(weight) >= SMALLEST and name.isprintable()
    }
    return signs | learnt | {name: learnt.get(name, 0) + more for name, more in SETTINGS.items()}


def cross_validated_f(examples: Sequence[Example]) -> dict[str, float]:
    """By kind of text: of the first three keywords of a headline, and five of any other."""
    hits: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    engine = cwsrs.Segmenter()._engine
    for fold in range(FOLDS):
        trained = extractor(learn([e for at, e in enumerate(examples) if at % FOLDS != fold]))
        for kind, text, wanted in examples[fold::FOLDS]:
            top = 3 if kind == "headlines" else 5
            best = trained.extract(engine, text, top, False, [cwsrs.STOP_WORDS])
            hits[kind] += len({word.lower() for word, _ in best} & wanted)
            totals[kind] += len(best) + len(wanted)
    return {kind: 200 * hits[kind] / total for kind, total in totals.items()}


def write(data: Path) -> None:
    weights = learn([*abstracts(data), *labelled(data)])
    Path(shipped("keyword_weights.tsv")).write_bytes(as_table(weights).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    write(data)
    for kind, f in cross_validated_f([*abstracts(data), *labelled(data)]).items():
        print(f"{kind}: F {f:.1f}")
