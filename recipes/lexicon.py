"""The word lists that the bundled model stores: for cutting, for names and for terms."""

import re
from collections import Counter
from collections.abc import Mapping, Set
from functools import cached_property
from pathlib import Path

import mining
import names
from corrections import Use
from cwsrs.training import WordList
from resources import HAN, dictionary, listed, simplified, word_lists

PLACES = ("places_admin.txt", "thuocl_diming.tsv")
FIELDS = tuple(
    f"thuocl_{field}.tsv" for field in ("IT", "animal", "caijing", "car", "food", "law", "medical")
)


def of_jieba(*tags: str) -> list[str]:
    return [word for word, (_, tag) in dictionary("jieba").items() if tag in tags]


def of_cutword(*tags: str) -> list[str]:
    """The phrases of cutword's second list that its makers have seen in text."""
    phrases = dictionary("cutword-union").items()
    return [simplified(word) for word, (count, tag) in phrases if tag in tags and count]


class Lists:
    """The lists are large and noisy, so many entries count only if the raw text has them."""

    def __init__(self, data: Path, raw_text: str) -> None:
        self.data, self.raw_text = data, raw_text

    def read(self, *patterns: str) -> list[str]:
        return [simplified(word) for word in listed(self.data, *patterns) if len(word) > 1]

    @cached_property
    def uses(self) -> Counter[str]:
        return mining.occurrences(self.raw_text, set(self.read("*.t*")), range(2, 7))

    def used(self, *patterns: str, times: int = 1) -> list[str]:
        return [word for word in self.read(*patterns) if self.uses[word] >= times]

    @cached_property
    def for_segmenter(self) -> list[WordList]:
        recent = [
            self.used("wiktionary_titles.txt", times=2),
            self.used("wikipedia_titles.txt", "brands.txt", times=2),
            [word for word in self.read(*FIELDS) if len(word) <= 4],
            self.read("cedict_simplified.txt"),
            [*self.read("cedict_proper.txt"), *self.used(*PLACES)],
        ]
        classes = {word: n for n, words in enumerate(recent, 1) for word in words}
        classes = {word: n for word, n in classes.items() if len(word) <= 4 and mining.is_han(word)}
        # The model sees all letters alike, so pinyin, as in 装bi, would stand for any others.
        older = [
            WordList(own.name, {w: n for w, n in own.classes.items() if not re.search("[a-z]", w)})
            for own in word_lists()
        ]
        return [*older, WordList("recent", classes)]

    def lettered_words(self) -> set[str]:
        """Words in use that start with a letter, such as A股 and T恤."""
        words = self.used("cedict_simplified.txt", times=3)
        words += [word for word, (count, _) in dictionary("cutword-union").items() if count >= 50]
        return {word for word in words if re.fullmatch(f"[A-Z]{HAN.pattern}", word)}

    def rare_terms(self, known_characters: Set[str]) -> set[str]:
        """Short terms with a character that the corpus lacks, so that the list is all there is to
        go by. Those that are two words (瘢痕组织) are left out."""
        terms = (word for word in self.read(*FIELDS) if len(word) <= 4 and mining.is_han(word))
        words = set(self.read("cedict_simplified.txt"))
        unbroken = (term for term in terms if not (term[:2] in words and term[2:] in words))
        return {term for term in unbroken if not set(term) <= known_characters}

    def interjections(self) -> set[str]:
        """cutword's have names among them, so only those with the radical 口 count."""
        listed = [word for word, (_, tag) in dictionary("cutword").items() if tag == "IJ"]
        return {*of_jieba("e"), *(word for word in listed if re.fullmatch("[口-囖]+", word))}

    def for_teacher(self) -> list[str]:
        """The listed words of three characters, in which a cut is most often misplaced."""
        words = {word for words in self.for_segmenter for word in words.classes}
        words.difference_update(of_jieba("nr", "nrt", "nrfg"))
        return sorted(word for word in words if len(word) == 3 and mining.is_han(word))

    def for_names(self, mined: Mapping[str, Use]) -> dict[str, int]:
        """Each phrase's class: the last of these lists that has it, and the teacher's view."""

        lists = [
            self.used("wikipedia_titles.txt"),
            of_cutword("NR"),
            of_jieba("nr"),
            [word for word in self.read("brands.txt") if len(word) > 3 or self.uses[word]],
            of_jieba("nz"),
            self.read("cedict_proper.txt"),
            [*of_jieba("nrt", "nrfg"), *self.read("thuocl_lishimingren.tsv")],
            [*of_jieba("ns"), *self.read(*PLACES)],
            of_jieba("nt"),
        ]
        classes = {word: n for n, words in enumerate(lists, 1) for word in words if len(word) > 1}
        for name, use in mined.items():
            if use.share >= 0.2:
                verdict = 1 + 2 * names.KINDS.index(use.kind) + (use.is_usual or use.share >= 0.5)
                classes[name] = classes.get(name, 0) + verdict * (1 + len(lists))
        return classes

    def titles(self) -> list[str]:
        """The names of things that have an article, of companies, and of works in the raw text."""
        listed = [*self.read("wikipedia_titles.txt"), *self.used("brands.txt")]
        works = re.findall("《([^《》\n]{3,8})》", self.raw_text)
        return [name for name in listed + works if len(name) > 2]

    def headwords(self) -> list[str]:
        """What the makers of dictionaries take for one word."""
        return [
            *self.read("cedict_simplified.txt"),
            *self.used("wiktionary_titles.txt"),
            *of_jieba("n", "nz", "vn", "l", "j", "b", "an"),
        ]

    def noun_phrases(self) -> list[str]:
        """Looser phrases that may be terms."""
        return [*self.read("wikipedia_titles.txt"), *of_cutword("NN", "NR", "JJ")]
