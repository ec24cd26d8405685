"""Rerun the experiments of Zheng, Chen and Xu (2013); print the tables and draw the figures.

    python recipes/paper.py DATA                 # PKU and People's Daily stand in for the CTB
    python recipes/paper.py DATA --ctb FOLDER    # tagged or bracketed chtb_* files

Each finished run is kept under --work, so the command resumes.
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import mean
from typing import Any

import corpora
import cwsrs
from cwsrs.formats import Sentence, read_corpus
from store import remembered

WINDOWS = (1, 3, 5, 7, 9)
HIDDEN = (50, 100, 300, 500)
SHARES = (0.01, 0.03, 0.1, 0.3, 1.0)
RUNS = 5
# A small corpus needs more epochs, and a step that falls more slowly.
SMALL = {"epochs": 25, "decay": 0.1}
STARTS = {"random": None, "frozen": False, "tuned": True}

Pair = tuple[Sequence[Sentence], Sequence[Sentence]]


def single_sentences(paragraphs: Sequence[Sentence]) -> list[Sentence]:
    found = []
    for words, tags, *_ in paragraphs:
        assert tags is not None
        ends = [i + 1 for i, word in enumerate(words) if word in "。！？" or i + 1 == len(words)]
        found += [Sentence(words[a:b], tags[a:b]) for a, b in zip([0, *ends], ends, strict=False)]
    return found


@dataclass
class Experiments:
    data: Path
    ctb: Path | None
    encoding: str
    work: Path
    figures: Path

    @cached_property
    def joint(self) -> Pair:
        if self.ctb:
            train, test = (
                list(read_corpus(self.ctb, files=part, encoding=self.encoding))
                for part in ("train", "test")
            )
            return train, test
        lines = corpora.read(self.data, corpora.PEOPLES_DAILY)
        return lines[: corpora.SPLIT], lines[corpora.SPLIT :]

    @cached_property
    def seg(self) -> Pair:
        if self.ctb:
            return self.joint
        return corpora.read(self.data, corpora.PKU_TRAIN), corpora.read(self.data, corpora.PKU_TEST)

    @cached_property
    def small(self) -> Pair:
        """As in section 3: 1,697 sentences, of which 168 at random are for development."""
        chosen = single_sentences(self.joint[0][:1697])[:1697]
        random.Random(0).shuffle(chosen)
        return chosen[168:], chosen[:168]

    def start(self, name: str) -> dict[str, Any]:
        """The options for starting from random, frozen or tuned embeddings."""
        vectors = self.work / "characters.vec"
        if STARTS[name] is None:
            return {}
        if not vectors.exists():
            cwsrs.pretrain(self.data / corpora.RAW, vectors, progress=True)
        return {"embeddings": vectors, "tune_embeddings": STARTS[name]}

    def run(self, name: str, pair: Pair, **options: Any) -> dict[str, float]:
        """Train with the paper preset, and score the last epoch."""

        def compute() -> dict[str, float]:
            train, test = pair
            output = self.work / f"{name}.safetensors" if name == "seg-psa-random" else None
            trained = cwsrs.train(train, output, preset="paper", **options)
            scores = cwsrs.evaluate(test, trained.segmenter, {w for s in train for w in s.words})
            return {
                key: 100 * (value or 0)
                for key, value in scores.as_dict().items()
                if "words" not in key
            }

        return dict(remembered(self.work, name, compute))

    def table2(self) -> None:
        def history(algorithm: str) -> list[tuple[float, float, float]]:
            train, dev = self.small
            epochs = cwsrs.train(
                train, dev=dev, preset="paper", algorithm=algorithm, epochs=5, decay=SMALL["decay"]
            ).history
            return [
                (100 * e.dev.f_word, 100 * (e.dev.f_oov or 0), e.seconds) for e in epochs if e.dev
            ]

        print("Table 2\n| Iteration | 1 | 2 | 3 | 4 | 5 |")
        for algorithm in ("sll", "psa"):
            rows = remembered(self.work, f"table2-{algorithm}", lambda a=algorithm: history(a))
            for index, label in enumerate(("Fword", "Foov", "seconds")):
                cells = " | ".join(f"{row[index]:.2f}" for row in rows)
                print(f"| {algorithm.upper()} {label} | {cells} |")

    def table3(self) -> None:
        print("Table 3\n| Task | Approach | Fword | Roov | Fpos |")
        for algorithm, start in (
            ("psa", "random"),
            ("sll", "random"),
            ("psa", "frozen"),
            ("psa", "tuned"),
        ):
            for task, pair in (("seg", self.seg), ("joint", self.joint)):
                options = {"task": task, "algorithm": algorithm, **self.start(start)}
                got = self.run(f"{task}-{algorithm}-{start}", pair, **options)
                cells = " | ".join(f"{got[key]:.2f}" for key in ("f_word", "oov_recall", "f_pos"))
                print(f"| {task} | {algorithm.upper()}, {start} embeddings | {cells} |", flush=True)

    def table4(self) -> None:
        import crf

        self.run("seg-psa-random", self.seg)
        network = cwsrs.Segmenter(self.work / "seg-psa-random.safetensors")
        print("Table 4")
        for name, value in remembered(
            self.work, "table4", lambda: crf.compare(*self.seg, network)
        ).items():
            print(f"| {name} | {value:.4g} |")

    def departures(self) -> None:
        """What each departure from the paper is worth, on the last tenth of the training set."""
        print("Departures\n| Without | Fword |")
        lines, split = self.seg[0], len(self.seg[0]) * 9 // 10
        plain = {
            "embedding_step": 1,
            "output_step": 1,
            "transition_step": 1,
            "decay": 0,
            "average": False,
        }
        for name, options in {
            "nothing": {},
            **{k: {k: v} for k, v in plain.items()},
            "all": plain,
        }.items():
            got = self.run(f"without-{name}", (lines[:split], lines[split:]), **options)
            print(f"| {name} | {got['f_word']:.2f} |", flush=True)

    def sizes(self) -> None:
        """Figures 3 and 4."""
        import plots

        def point(
            task: str, algorithm: str, window: int = 5, hidden: int = 300
        ) -> dict[str, float]:
            options = {"task": task, "algorithm": algorithm, "window": window, "hidden": hidden}
            name = "-".join(map(str, options.values()))
            runs = [
                self.run(f"size-{name}-{seed}", self.small, seed=seed, **options, **SMALL)
                for seed in range(RUNS)
            ]
            return {key: mean(run[key] for run in runs) for key in ("f_word", "f_oov", "f_pos")}

        for setting, values in (("window", WINDOWS), ("hidden", HIDDEN)):
            curves = {
                (task, algorithm): [point(task, algorithm, **{setting: value}) for value in values]
                for task in ("seg", "joint")
                for algorithm in ("sll", "psa")
            }
            plots.sizes(setting, values, curves, self.figures / f"{setting}.png")

    def gains(self) -> None:
        """What pretraining is worth: on GSDSimp, and against the amount of labelled data."""
        import plots

        gsd = corpora.read(self.data, corpora.GSD_TRAIN), corpora.read(self.data, corpora.GSD_TEST)
        print("GSDSimp\n| Embeddings | Fword |")
        for start in STARTS:
            runs = (
                self.run(f"gsd-{start}-{seed}", gsd, epochs=25, seed=seed, **self.start(start))
                for seed in range(3)
            )
            print(f"| {start} | {mean(run['f_word'] for run in runs):.2f} |", flush=True)

        train, test = self.seg
        parts = {share: train[: round(share * len(train))] for share in SHARES}

        def f_word(share: float, start: str) -> float:
            name = f"seg-psa-{start}" + (f"-{share}" if share < 1 else "")
            options = self.start(start) | (SMALL if share <= 0.1 else {})
            return self.run(name, (parts[share], test), **options)["f_word"]

        words = [sum(len(sentence.words) for sentence in part) for part in parts.values()]
        curves = {start: [f_word(share, start) for share in SHARES] for start in STARTS}
        plots.gains(words, curves, self.figures / "pretraining.png")


def main() -> None:
    parts = ["table2", "table3", "table4", "departures", "sizes", "gains"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the data folder (docs/data.md)")
    parser.add_argument("--ctb", type=Path, help="a folder of tagged or bracketed chtb_* files")
    parser.add_argument("--encoding", default="utf-8", help="of the --ctb files")
    parser.add_argument("--work", type=Path, default=Path("build/paper"))
    parser.add_argument("--figures", type=Path, default=Path("docs/figures"))
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    work = args.work / ("ctb" if args.ctb else "public")
    for folder in (work, args.figures):
        folder.mkdir(parents=True, exist_ok=True)
    experiments = Experiments(args.data, args.ctb, args.encoding, work, args.figures)
    for part in args.only:
        getattr(experiments, part)()


if __name__ == "__main__":
    main()
