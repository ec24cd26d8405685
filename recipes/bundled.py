"""Rebuild the bundled model: `python recipes/bundled.py DATA`.

The teacher and its scores are kept under --work, so the command resumes. docs/model-card.md
gives the method and the time that it takes.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

import corpora
import cwsrs
import resources
from cwsrs.formats import Sentence
from names import join_names
from store import remembered

# The last lines of People's Daily are for development; nothing is trained on them.
HELD_OUT = 500
SHARD = 20_000
SHARDS = 10
SETTINGS = {"hidden": 32, "epochs": 8, "character_dropout": 0.04}


class Recipe:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.published = corpora.read(data, corpora.PEOPLES_DAILY)
        self.joined = [
            Sentence(*join_names(list(s.words), list(s.tags or ()))) for s in self.published
        ]
        self.pku = corpora.read(data, corpora.PKU_TRAIN)
        work.mkdir(parents=True, exist_ok=True)

    def taught(self, head: str) -> Iterator[tuple[str, bytes]]:
        """Raw sentences with the scores of one of the teacher's heads."""
        raw, model = resources.raw_sentences(self.data / corpora.RAW), None
        for shard in range(SHARDS):
            texts, path = (
                raw[shard * SHARD : (shard + 1) * SHARD],
                self.work / f"scores-{shard:03}.npz",
            )
            if not path.exists():
                import teacher

                model = model or teacher.tuned(
                    {"joined": _words(self.joined), "published": _words(self.published)},
                    {"pku": _words(self.pku)},
                    self.work / "teacher.pt",
                )
                np.savez(self.work / "draft.npz", **teacher.score(model, texts))
                (self.work / "draft.npz").replace(path)
                print(f"scored shard {shard + 1}/{SHARDS}", flush=True)
            scores, start = np.load(path)[head].tobytes(), 0
            for text in texts:
                yield text, scores[start : (start := start + len(text))]

    def train(self, output: Path | None = None, **options: Any) -> cwsrs.Segmenter:
        corpus = self.joined[:-HELD_OUT]
        return cwsrs.train(
            corpus, output, folding=resources.folding(), **SETTINGS | options
        ).segmenter

    def development(self, segmenter: cwsrs.Segmenter) -> dict[str, float]:
        """The scores that settings are chosen by."""
        sets = {"People's Daily": self.joined[-HELD_OUT:]}
        names = {
            "GSDSimp": corpora.GSD_DEV,
            "Medical": corpora.MEDICAL_TRAIN,
            "MSR": corpora.MSR_TENTH,
        }
        sets |= {name: corpora.read(self.data, path) for name, path in names.items()}
        return {name: 100 * cwsrs.evaluate(gold, segmenter).f_word for name, gold in sets.items()}

    def model(self, output: Path) -> None:
        lists, taught = resources.word_lists(), self.taught("joined")
        segmenter = self.train(output, task="pos", lexicon=lists, teacher=taught, progress=True)
        _report("development", self.development(segmenter))
        print(f"Fpos {100 * (cwsrs.evaluate(self.joined[-HELD_OUT:], segmenter).f_pos or 0):.2f}")

    def levers(self) -> None:
        """What each lever adds to those before it."""
        for name, options in {
            "characters": {"corpus_lexicon": False},
            "corpus": {},
            "lists": {"lexicon": resources.word_lists(classes=False)},
            "classes": {"lexicon": resources.word_lists()},
        }.items():
            scores = remembered(
                self.work, name, lambda o=options: self.development(self.train(**o))
            )
            _report(name, scores)

    def open_pku(self) -> None:
        """The rebuilt PKU set with outside words, raw text and the teacher."""
        trained = cwsrs.train(
            self.pku,
            lexicon=resources.word_lists(),
            teacher=self.taught("pku"),
            hidden=128,
            epochs=8,
            character_dropout=0.04,
            progress=True,
        )
        scores = cwsrs.evaluate(self.data / corpora.PKU_TEST, trained.segmenter)
        print(f"PKU test F {100 * scores.f_word:.2f}")


def _words(corpus: Sequence[Sentence]) -> list[Sequence[str]]:
    return [sentence.words for sentence in corpus[:-HELD_OUT]]


def _report(title: str, scores: dict[str, float]) -> None:
    cells = ", ".join(f"{name} {score:.2f}" for name, score in scores.items())
    print(f"{title}: {cells}; mean {mean(scores.values()):.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder (docs/data.md)")
    parser.add_argument(
        "--output",
        type=Path,
        default=Path(__file__).parents[1] / "python/cwsrs/data/bundled.safetensors",
    )
    parser.add_argument("--work", type=Path, default=Path("build/bundled"))
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--levers", action="store_true", help="measure the levers instead")
    instead.add_argument(
        "--pku", action="store_true", help="train and score the open PKU model instead"
    )
    args = parser.parse_args()
    began, recipe = time.monotonic(), Recipe(args.data, args.work)
    if args.levers:
        recipe.levers()
    elif args.pku:
        recipe.open_pku()
    else:
        recipe.model(args.output)
    print(f"took {(time.monotonic() - began) / 60:.1f} minutes")


if __name__ == "__main__":
    main()
