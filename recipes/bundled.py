"""Rebuild the bundled model: `python recipes/bundled.py DATA`.

The teacher and its scores are kept under --work, so the command resumes. docs/model-card.md
gives the method and the time that it takes.
"""

import argparse
import gc
import time
from functools import cached_property, partial
from pathlib import Path
from statistics import mean
from typing import Any

import corpora
import corrections
import cwsrs
import measures
import mining
import names
import resources
import teacher_labels
from cwsrs.formats import Sentence
from cwsrs.training import WordList
from lexicon import FIELDS, Lists
from store import remembered
from teacher_labels import Scored

# The last lines of People's Daily are for development. Neither the teacher nor the bundled model
# learns from them.
HELD_OUT = 1000
SETTINGS = {
    "algorithm": "logistic",
    "epochs": 12,
    "batch": 2048,
    "character_dropout": 0.02,
    "lexicon_dropout": 0.02,
}
# The corpus of names is small, and the only one with people's labels on text that is not news.
NAME_CORPUS_COPIES = 4


class Recipe:
    """Each stage is computed when it is first needed."""

    def __init__(self, data: Path, work: Path, standard: str = "joined") -> None:
        work.mkdir(parents=True, exist_ok=True)
        self.data, self.work, self.standard = data, work, standard
        self.published = corpora.read(data, corpora.PEOPLES_DAILY_PUBLISHED)
        joined = [names.join_names(sentence) for sentence in self.published]
        self.corpus, self.held_out = joined[:-HELD_OUT], joined[-HELD_OUT:]
        self.tags = sorted({tag for sentence in joined for tag in sentence.tags or ()})
        self.scores = teacher_labels.Scores(self._teacher, work)
        self.lists = Lists(data, resources.raw_text(data / corpora.RAW, data / corpora.MODERN))

    def _teacher(self) -> Any:
        import teacher

        standards = {"published": self.published[:-HELD_OUT], "joined": self.corpus}
        bio = self.data / corpora.NAMES_TRAIN
        return teacher.Trained(standards, self.tags, bio, self.data, self.work)

    def _scored(self, folder: str) -> list[Scored]:
        texts = resources.raw_sentences(self.data / folder)
        return list(self.scores.of(texts, self.standard))

    @cached_property
    def modern(self) -> list[Scored]:
        return self._scored(corpora.MODERN)

    @cached_property
    def old_text(self) -> str:
        return "\n".join("".join(sentence.words) for sentence in self.corpus)

    @cached_property
    def new_words(self) -> set[str]:
        listed = self.lists.lettered_words() | self.lists.rare_terms(set(self.old_text))
        return listed | mining.new_words(
            ((scored, teacher_labels.sentence(scored, self.tags)) for scored in self.modern),
            self.old_text,
            set(self.lists.read("cedict_simplified.txt")),
            self.lists.read("cedict_slang.txt"),
        )

    @cached_property
    def labelled(self) -> list[Scored]:
        """The teacher's sentences, with the new words whole."""
        scored = self.modern + self._scored(corpora.RAW)
        return [mining.with_words_joined(sentence, self.new_words) for sentence in scored]

    @cached_property
    def tagged(self) -> list[Sentence]:
        return [teacher_labels.sentence(own, self.tags, self.new_words) for own in self.labelled]

    @cached_property
    def taught(self) -> dict[str, Any]:
        """The segmenter's training options that use every lever."""
        verdicts = self.scores.of(self.lists.for_teacher(), self.standard)
        classes = {scored.text: scored.verdict() for scored in verdicts}
        classes |= dict.fromkeys(mining.recurring_words(self.tagged), 8)
        classes |= dict.fromkeys(sorted(self.new_words), 9)
        return {
            "lexicon": [*self.lists.for_segmenter, WordList("teacher", classes)],
            "teacher": [(scored.text, scored.ends.tobytes()) for scored in self.labelled],
        }

    def train(self, output: Path | None = None, **options: Any) -> cwsrs.Segmenter:
        corpus = map(names.with_abbreviations, self.corpus)
        options = SETTINGS | {"folding": resources.folding(), "hidden": 32} | options
        return cwsrs.train(list(corpus), output, **options).segmenter

    def development(self, segmenter: cwsrs.Segmenter) -> dict[str, float]:
        """What settings are chosen by: F on each set, and the mean of their straddles."""
        sets = {"People's Daily": self.held_out}
        sets |= {name: corpora.read(self.data, path) for name, path in corpora.DEV_SETS.items()}
        scores = {name: cwsrs.evaluate(gold, segmenter) for name, gold in sets.items()}
        f = {name: 100 * own.f_word for name, own in scores.items()}
        straddles = mean(own.straddles for own in scores.values())
        return f | {"mean": mean(f.values()), "straddles": straddles}

    def corrected(self) -> tuple[list[Sentence], dict[str, corrections.Use]]:
        """The teacher's sentences with their names and tags corrected, and the recurring names."""
        brands, interjections = set(self.lists.read("brands.txt")), self.lists.interjections()
        modern, raw = self.tagged[: len(self.modern)], self.tagged[len(self.modern) :]
        uses = corrections.names_by_use(self.tagged, brands)
        # Only in the modern text: elsewhere 苹果 is a fruit.
        companies = mining.companies([own.words for own in modern], self.old_text, brands)
        modern_uses = uses | dict.fromkeys(sorted(companies), corrections.COMPANY)

        def correct(sentence: Sentence, uses: dict[str, corrections.Use]) -> Sentence:
            sentence = corrections.with_usual_names(sentence, uses)
            sentence = corrections.with_latin_apart(sentence, uses)
            return names.with_abbreviations(corrections.with_interjections(sentence, interjections))

        sentences = [correct(own, modern_uses) for own in modern]
        return sentences + [correct(own, uses) for own in raw], modern_uses

    def terms(self, draft: cwsrs.Segmenter) -> list[str]:
        titles, headwords = set(self.lists.titles()), set(self.lists.headwords())
        settled = mining.collocations(draft.tag_stream(self.lists.raw_text.split("\n")))
        settled.update(self.lists.read(*FIELDS))
        phrases = sorted(settled.union(titles, headwords, self.lists.noun_phrases()))
        uses = mining.occurrences(self.lists.raw_text, set(phrases), range(2, 7))

        def is_wanted(phrase: str, tagged: list[tuple[str, str]]) -> bool:
            is_safe = phrase in headwords or mining.is_safe_to_join(tagged, phrase in uses)
            is_term = phrase in settled or (is_safe and mining.is_term(tagged, phrase in titles))
            return is_term and not mining.has_abbreviated_place(tagged)

        each = zip(phrases, draft.tag_stream(phrases), strict=True)
        return [phrase for phrase, tagged in each if is_wanted(phrase, tagged)]

    def names_and_terms(self) -> dict[str, Any]:
        """The training options of the tagger and the name finder.

        A draft model tags the raw text, for its terms, and a corpus that has names but no words.
        """
        plain = [sentence._replace(compounds=()) for sentence in self.corpus]
        draft = cwsrs.train(
            plain, task="pos", folding=resources.folding(), **SETTINGS | self.taught | {"epochs": 2}
        ).segmenter
        bio = names.read_bio(self.data / corpora.NAMES_TRAIN)
        bracketed = [own for text, found in bio if (own := names.bracketed(draft.tag(text), found))]
        sentences, uses = self.corrected()
        return {
            "teacher_tagged": sentences + bracketed * NAME_CORPUS_COPIES,
            "listed_names": self.lists.for_names(uses),
            "terms": self.terms(draft),
        }

    def model(self, output: Path) -> None:
        options = self.taught | self.names_and_terms()
        self.train(output, task="pos", progress=True, **options)
        segmenter = cwsrs.Segmenter(output)
        f_pos = cwsrs.evaluate(self.held_out, segmenter).f_pos or 0
        _report("development", self.development(segmenter) | {"Fpos": 100 * f_pos})
        coarse = cwsrs.Segmenter(output, coarse=True)
        for title, sets, measure in [
            ("names F", measures.NAME_SETS, partial(measures.names_f, tag=coarse.tag)),
            ("terms whole", measures.TERM_SETS, partial(measures.terms_whole, cut=coarse.cut)),
        ]:
            paths = {name: self.data / path.format(split="dev") for name, path in sets.items()}
            _report(title, {name: measure(path) for name, path in paths.items()})

    def levers(self) -> None:
        """What each lever adds to those before it."""
        lists = self.lists.for_segmenter
        for name, options in {
            "characters": {"corpus_lexicon": False},
            "corpus": {},
            "lists": {"lexicon": resources.word_lists()},
            "recent lists": {"lexicon": lists},
            "sentences": self.taught | {"lexicon": lists},
            "words": self.taught,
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
                **SETTINGS | self.taught,
            )
            return 100 * cwsrs.evaluate(self.data / corpora.PKU_TEST, trained.segmenter).f_word

        runs = {f"seed {n}": remembered(self.work, f"pku-{n}", partial(score, n)) for n in range(3)}
        _report("PKU test", runs | {"mean": mean(runs.values())})


def _report(title: str, scores: dict[str, float]) -> None:
    cells = ", ".join(f"{name} {score:.2f}" for name, score in scores.items())
    print(f"{title}: {cells}", flush=True)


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
    # Millions of sentences live to the end, and the collector would walk them again and again.
    gc.disable()
    began = time.monotonic()
    recipe = Recipe(args.data, args.work, "published" if args.pku else "joined")
    if args.levers:
        recipe.levers()
    elif args.pku:
        recipe.open_pku()
    else:
        recipe.model(args.output)
    print(f"took {(time.monotonic() - began) / 60:.1f} minutes")


if __name__ == "__main__":
    main()
