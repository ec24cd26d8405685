"""Rebuild the bundled model: `python recipes/bundled.py DATA`.

The teacher and its scores are kept under --work, so the command resumes. docs/model-card.md
gives the method and the time that it takes.
"""

import argparse
import time
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import corpora
import cwsrs
import resources
from cwsrs.formats import Sentence
from lessons import Lessons
from names import join_names
from store import remembered

# The last lines of People's Daily are for development. Neither the teacher nor the bundled model
# learns from them.
HELD_OUT = 1000
SETTINGS = {"epochs": 8, "batch": 2048, "character_dropout": 0.02, "lexicon_dropout": 0.02}


class Recipe:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        published = corpora.read(data, corpora.PEOPLES_DAILY)
        self.joined = [Sentence(*join_names(list(s.words), list(s.tags or ()))) for s in published]
        standards = {"published": published[:-HELD_OUT], "joined": self.joined[:-HELD_OUT]}
        self.lessons = Lessons(standards, data / corpora.RAW, work)
        work.mkdir(parents=True, exist_ok=True)

    def taught(self, standard: str) -> dict[str, Any]:
        """The training options that use every lever."""
        lists = [*resources.word_lists(), self.lessons.words(standard)]
        return {"lexicon": lists, "teacher": self.lessons.sentences(standard)}

    def train(self, output: Path | None = None, **options: Any) -> cwsrs.Segmenter:
        corpus = self.joined[:-HELD_OUT]
        options = SETTINGS | options
        return cwsrs.train(
            corpus, output, folding=resources.folding(), hidden=32, **options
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
        segmenter = self.train(output, task="pos", progress=True, **self.taught("joined"))
        _report("development", self.development(segmenter))
        print(f"Fpos {100 * (cwsrs.evaluate(self.joined[-HELD_OUT:], segmenter).f_pos or 0):.2f}")

    def levers(self) -> None:
        """What each lever adds to those before it."""
        for name, options in {
            "characters": {"corpus_lexicon": False},
            "corpus": {},
            "lists": {"lexicon": resources.word_lists(classes=False)},
            "classes": {"lexicon": resources.word_lists()},
            "sentences": self.taught("joined") | {"lexicon": resources.word_lists()},
            "words": self.taught("joined"),
        }.items():
            scores = remembered(
                self.work, name, lambda o=options: self.development(self.train(**o))
            )
            _report(name, scores)

    def open_pku(self) -> None:
        """The rebuilt PKU set with outside words, raw text and the teacher."""

        def score(seed: int) -> float:
            trained = cwsrs.train(
                self.data / corpora.PKU_TRAIN,
                folding=resources.folding(),
                hidden=256,
                seed=seed,
                progress=True,
                **SETTINGS | self.taught("published"),
            )
            return 100 * cwsrs.evaluate(self.data / corpora.PKU_TEST, trained.segmenter).f_word

        runs = {f"seed {n}": remembered(self.work, f"pku-{n}", partial(score, n)) for n in range(3)}
        _report("PKU test", runs)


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
        "--pku", action="store_true", help="train and score the open PKU models instead"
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
