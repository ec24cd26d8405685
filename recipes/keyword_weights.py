"""Learn the weights that rank keywords, from the abstracts of `keywords/csl.dev.jsonl`.

    python recipes/keyword_weights.py DATA

It prints their F under cross-validation. The core makes the candidates and their features, and
the loss is that of a softmax over each abstract's candidates.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

import cwsrs
from cwsrs._core import Extractor
from cwsrs._io.models import shipped

Papers = Sequence[dict[str, Any]]

# The strength of the L2 penalty.
PENALTY = 3.0
# A smaller weight is not stored.
SMALLEST = 0.02
FOLDS = 4
# No abstract is short, so these are settings, chosen on `keywords/headlines.dev.jsonl`. In a
# headline a name is likely to be the point, and neighbouring words seldom make a term.
SHORT_TEXT = {
    "ShortPhrase 0": -1.0,
    "ShortWord Foreign": 1.0,
    "ShortWord Name": 1.0,
    "ShortWord Person": 1.0,
    "ShortWord Unknown": 0.5,
    "ShortWord Verb": -0.5,
}
# Part of a longer term makes a poor keyword. Learnt, these weights are near 0; set so, they cost
# about 0.2 in cross-validation.
BOUND = {"Bound 0": -2.0, "Bound 1": -1.0}


def extractor(weights: dict[str, float]) -> Extractor:
    frequencies = Path(shipped("frequencies.tsv")).read_text("utf-8")
    plain = Extractor(frequencies, as_table(weights))
    return plain.with_options(None, (), False, False)


def as_table(weights: dict[str, float]) -> str:
    return "".join(f"{name}\t{weight:.2f}\n" for name, weight in sorted(weights.items()))


def learn(papers: Papers) -> dict[str, float]:
    untrained, engine = extractor({}), cwsrs.Segmenter()._engine
    rows, right, counts = [], [], []
    for paper in papers:
        candidates = untrained.features(engine, paper["text"], cwsrs.STOP_WORDS)
        keywords = {keyword.lower() for keyword in paper["keywords"]}
        if any(phrase.lower() in keywords for phrase, _ in candidates):
            right += [phrase.lower() in keywords for phrase, _ in candidates]
            counts.append(len(candidates))
            for _, features in candidates:
                rows.append(row := {})
                for name, value in features:
                    row[name] = row.get(name, 0) + value

    vectorizer = DictVectorizer()
    matrix, chosen = vectorizer.fit_transform(rows), np.array(right, float)
    starts = np.cumsum([0, *counts[:-1]])

    def per_paper(values: Any) -> Any:
        return np.repeat(np.add.reduceat(values, starts), counts)

    def loss(weights: Any) -> tuple[float, Any]:
        odds = np.exp(matrix @ weights)
        probabilities = odds / per_paper(odds)
        value = PENALTY / 2 * weights @ weights - chosen @ np.log(probabilities)
        return value, PENALTY * weights + matrix.T @ (per_paper(chosen) * probabilities - chosen)

    start = np.zeros(matrix.shape[1])
    weights = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    learnt = {
        name: weight
        for name, weight in zip(vectorizer.feature_names_, weights, strict=True)
        if abs(weight) >= SMALLEST and name.isprintable() and not name.startswith("Short")
    }
    return learnt | SHORT_TEXT | BOUND


def cross_validated_f(papers: Papers, top: int = 5) -> float:
    hits, total, engine = 0, 0, cwsrs.Segmenter()._engine
    for fold in range(FOLDS):
        trained = extractor(learn([p for at, p in enumerate(papers) if at % FOLDS != fold]))
        for paper in papers[fold::FOLDS]:
            best = trained.extract(engine, paper["text"], top, False, [cwsrs.STOP_WORDS])
            found = {word.lower() for word, _ in best}
            wanted = {keyword.lower() for keyword in paper["keywords"]}
            hits, total = hits + len(found & wanted), total + len(found) + len(wanted)
    return 200 * hits / total


def read_papers(data: Path) -> Papers:
    with (data / "keywords/csl.dev.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def write(data: Path) -> None:
    Path(shipped("keyword_weights.tsv")).write_bytes(as_table(learn(read_papers(data))).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    write(data)
    print(f"F {cross_validated_f(read_papers(data)):.1f}")
