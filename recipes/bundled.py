"""Rebuild the bundled model: `python recipes/bundled.py DATA`.

The teacher and its scores are kept under --work, so the command resumes. docs/model-card.md
gives the method and the time that it takes.
"""

import argparse
import gc
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.numpy import save

import coarse
import corpora
import cwsrs
import gate
import labels
import lessons
import measures
import mining
import names
import resources
import teacher_labels
from composed import Composer
from cwsrs._io import models
from cwsrs._io.writing import write_bytes
from cwsrs.formats import Sentence
from cwsrs.training import WordList
from labels import Gap, Labelled
from lexicon import Lists
from teacher_labels import Scored

SETTINGS = {
    "task": "pos",
    "algorithm": "logistic",
    "hidden": 32,
    "epochs": 12,
    "batch": 2048,
    "character_dropout": 0.05,
    "lexicon_dropout": 0.05,
}


def finish_names(model: Path, sentences: Iterable[Sentence], listed: Container[str]) -> None:
    """Give the name finder its gate before calibrating it, so that the gate errs on opening."""
    with safe_open(model, "numpy") as file:
        tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
        header = file.metadata()
    tensors["names.gate"] = gate.learn(models.load(model), sentences, listed)
    # The composed text has more long names and brands than real text. The rows are `nr`, `ns`,
    # `nt` and `nz`, and the columns a word's positions: inside, at the end, at the start, alone.
    tensors["names.output_bias"].reshape(-1, 4)[1:] -= [
        [0.5, 0.25, 0, 0],
        [0.0, 0.25, 0, 0],
        [0.5, 0.25, 0, 0],
        [0.5, 0.25, 0, 0.5],
    ]
    write_bytes(model, save(tensors, header))


class Recipe:
    """Each stage is computed when it is first needed."""

    def __init__(self, data: Path, work: Path) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self.data, self.work = data, work
        published = corpora.read(data, corpora.PEOPLES_DAILY_PUBLISHED)
        joined = list(map(names.join_names, published))
        self.news, self.held_out_news = joined[: -corpora.HELD_OUT], joined[-corpora.HELD_OUT :]
        self.tags = sorted({tag for sentence in joined for tag in sentence.tags or ()})
        self.labelled, self.held_out = labels.split(data / corpora.LABELLED)
        self.scores = teacher_labels.Scores(self._teacher, work)
        self.lists = Lists(data, resources.raw_text(data / corpora.RAW, data / corpora.MODERN))

    def _teacher(self) -> Any:
        import teacher

        epochs = lessons.epochs(
            lessons.of_peoples_daily(self.news, self.tags),
            lessons.of_labelled(self.labelled),
            lessons.of_names(names.read_bio(self.data / corpora.UNER_TRAIN)),
            lessons.of_names(names.read_bio(self.data / corpora.CMNER_TRAIN)),
        )
        return teacher.trained(epochs, len(self.tags), self.work)

    def _corrected(self, texts: Sequence[Labelled]) -> list[Scored]:
        each = zip(self.scores.of([own.text for own in texts]), texts, strict=True)
        return [part for scored, known in each for part in scored.corrected(known).split()]

    @cached_property
    def known(self) -> list[Scored]:
        """The labelled text."""
        return self._corrected(self.labelled)

    @cached_property
    def wikipedia(self) -> list[Scored]:
        """The one text with people's labels for names, other than news."""
        texts = []
        for text, found in names.read_bio(self.data / corpora.UNER_TRAIN):
            edges = {edge for start, end, _ in found for edge in (start, end)}
            gaps = [Gap.REQUIRED if at + 1 in edges else Gap.OPTIONAL for at in range(len(text))]
            texts.append(Labelled(text, gaps, found))
        return self._corrected(texts)

    @cached_property
    def composed(self) -> list[Scored]:
        common = [
            w for w, (n, _) in resources.dictionary("jieba").items() if len(w) == 2 and n > 100
        ]
        return self._corrected(Composer(self.data, self.labelled, common).texts())

    @cached_property
    def raw(self) -> list[Scored]:
        seen: Counter[str] = Counter()
        texts = (own.text for genre in self.held_out.values() for own in genre)
        held_out = {sentence for text in texts for sentence in resources.sentences(text)}
        scored = []
        for folder in (corpora.MODERN, corpora.RAW):
            chosen = resources.raw_sentences(self.data / folder, seen)
            scored += self.scores.of([text for text in chosen if text not in held_out])
        return scored

    @cached_property
    def alone(self) -> list[Scored]:
        """Listed words, each by itself."""
        return list(self.scores.of(self.lists.for_teacher()))

    def _tagged(self, scored: Sequence[Scored]) -> list[Sentence]:
        return [teacher_labels.sentence(own, self.tags) for own in scored]

    @cached_property
    def real(self) -> list[Sentence]:
        """The labelled text and the raw text, as the teacher cuts, tags and brackets them."""
        return self._tagged(self.known + self.raw)

    @cached_property
    def coarse_words(self) -> WordList:
        alone, headwords = self._tagged(self.alone), self.lists.headwords
        labelled = zip(self.known + self.raw + self.alone, self.real + alone, strict=True)
        # The small network may yet cut a rare word that the teacher leaves whole.
        whole = {own.words[0]: own.tags[0] for own in alone if len(own.words) == 1}
        unseen = {word: tag for word, tag in whole.items() if word in headwords}
        phrases = self.lists.noun_phrases()
        return coarse.words(labelled, headwords, phrases, self.lists.trusted() | unseen)

    def lexicon(self) -> list[WordList]:
        recurring = mining.recurring_words(self.real)
        lists = self.lists.for_cutting({*recurring, *self.coarse_words.classes})
        listed = {word for own in lists for word in own.classes}
        classes = {own.text: own.verdict() for own in self.alone if own.text in listed}
        classes |= dict.fromkeys(recurring, 9)
        return [*lists, WordList("teacher", classes), self.coarse_words]

    def model(self, output: Path) -> None:
        # The labelled text is small, and its labels are better than the teacher's.
        taught = self.known * 2 + self.wikipedia + self.composed + self.raw
        tagged = self.real + self._tagged(self.wikipedia + self.composed)
        cwsrs.train(
            list(map(names.with_abbreviations, self.news)),
            output,
            lexicon=self.lexicon(),
            folding=resources.folding(),
            teacher=[(own.text, own.for_student()) for own in taught],
            teacher_tagged=tagged,
            listed_names=self.lists.for_names(mining.recurring_names(self.real)),
            progress=True,
            **SETTINGS,
        )
        finish_names(output, tagged + self.news, self.coarse_words.classes)

    def report(self, model: Path) -> None:
        """Print what settings are chosen by."""
        fine, joining = (cwsrs.Segmenter(model, coarse=mode) for mode in (False, True))
        sets = {"People's Daily": self.held_out_news}
        sets |= {name: corpora.read(self.data, path) for name, path in corpora.DEV_SETS.items()}
        for name, gold in sets.items():
            scores = cwsrs.evaluate(gold, fine)
            f_pos = f", Fpos {100 * scores.f_pos:.2f}" if gold is self.held_out_news else ""
            print(f"{name}: F {100 * scores.f_word:.2f}, straddles {scores.straddles:.2f}{f_pos}")
        for genre, texts in self.held_out.items():
            errors = (f"{measures.errors(texts, own.cut):.1f}" for own in (fine, joining))
            names_f = measures.labelled_names_f(texts, joining.tag)
            print(f"{genre}: errors {', coarse '.join(errors)}, names F {names_f:.1f}")
        for name, path in measures.NAME_SETS.items():
            names_f = measures.names_f(self.data / path.format(split="dev"), joining.tag)
            print(f"{name}: names F {names_f:.1f}")
        for name, path in measures.TERM_SETS.items():
            whole = measures.terms_whole(self.data / path.format(split="dev"), joining.cut)
            print(f"{name}: terms whole {whole:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder (docs/data.md)")
    parser.add_argument(
        "--output",
        type=Path,
        default=Path(__file__).parents[1] / "python/cwsrs/data/bundled.safetensors",
    )
    parser.add_argument("--work", type=Path, default=Path("build/bundled"))
    args = parser.parse_args()
    # Millions of sentences live to the end, and the collector would walk them again and again.
    gc.disable()
    recipe = Recipe(args.data, args.work)
    recipe.model(args.output)
    recipe.report(args.output)


if __name__ == "__main__":
    main()
