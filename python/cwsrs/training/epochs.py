"""The epochs of a training run (Figure 2), with their scores and progress."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from .._core import Model, Trainer
from .._io.progress import Progress
from ..evaluation import evaluate
from ..evaluation.scoring import Scores
from ..formats import Sentence
from ..segmenter import Segmenter


@dataclass(frozen=True)
class Epoch:
    stage: str
    """`segmenter`, or `tagger` or `name finder` for the later networks of a `pos` model."""
    number: int
    seconds: float
    """The time of the updates alone."""
    precision: float
    """The share of training positions that were tagged right."""
    dev: Scores | None


@dataclass
class Run:
    trainer: Trainer
    dev: Sequence[Sentence]
    known: Collection[str] | None
    progress: Progress
    history: list[Epoch] = field(default_factory=list)
    best: bytes | None = None
    """The best model on `dev` or, without one, the latest."""

    def stage(self, stage: str, epochs: int, enough: float | None, by_tags: bool) -> None:
        """Train one network, until `epochs` have passed or the precision is `enough`."""
        unit, top, standing = "chars" if stage == "segmenter" else "words", -1.0, ""
        for number in range(1, epochs + 1):
            title = f"{stage} epoch {number}/{epochs}"
            began, done, total = time.perf_counter(), 0, 1
            while done < total:
                done, total, right = self.trainer.advance()
                seconds = time.perf_counter() - began
                speed = f"{done / seconds / 1000:,.0f}k {unit}/s"
                self.progress.update(title, number - 1 + done / total, epochs, speed + standing)

            saved, scores, merit, precision = self.trainer.save(), None, 0.0, right / total
            if self.dev:
                scores = evaluate(self.dev, Segmenter(Model(saved)), self.known)
                merit, standing = scores.f_word, f", dev F {100 * scores.f_word:.2f}"
                if by_tags and scores.f_pos is not None:
                    merit, standing = scores.f_pos, f"{standing}, Fpos {100 * scores.f_pos:.2f}"
            if merit >= top:
                top, self.best = merit, saved
                self.trainer.keep()
            self.history.append(Epoch(stage, number, seconds, precision, scores))
            self.progress.note(f"{title}: {speed}, precision {100 * precision:.2f}{standing}")
            if enough is not None and precision >= enough:
                return
