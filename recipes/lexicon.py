"""The word lists that the bundled model stores: for cutting, for coarse mode and for names."""

import re
from collections import Counter
from collections.abc import Container, Mapping
from functools import cached_property
from pathlib import Path

import names
from cwsrs.training import WordList
from mining import Use, occurrences
from resources import dictionary, is_han, listed, simplified, word_lists

PLACES = ("places_admin.txt", "thuocl_diming.tsv")
FIELDS = tuple(
    f"thuocl_{field}.tsv" for field in ("IT", "animal", "caijing", "car", "food", "law", "medical")
)
TITLES = ("wikipedia_titles.txt", "wikipedia_titles_4to6.tsv")
# In cutword's and the recent lists, the class that holds phrases as well as words.
LOOSE = 1
JIEBA_NAMES = ("nr", "nrt", "nrfg", "ns", "nt")


def of_jieba(*tags: str) -> list[str]:
    return [word for word, (_, tag) in dictionary("jieba").items() if tag in tags]


class Lists:
    """The lists are large and noisy, so many entries count only if the raw text has them."""

    def __init__(self, data: Path, raw_text: str) -> None:
        self.data, self.raw_text = data, raw_text

    def read(self, *patterns: str, kinds: tuple[str, ...] | None = None) -> list[str]:
        entries = listed(self.data, *patterns).items()
        return [simplified(w) for w, kind in entries if len(w) > 1 and (not kinds or kind in kinds)]

    @cached_property
    def uses(self) -> Counter[str]:
        strings = {*self.read("*.t*"), *dictionary("jieba")}
        return occurrences(self.raw_text, strings, range(2, 7))

    def used(self, *patterns: str, times: int = 1) -> list[str]:
        return [word for word in self.read(*patterns) if self.uses[word] >= times]

    @cached_property
    def word_lists(self) -> list[WordList]:
        taiwan = listed(self.data, "taiwan_mcbopomofo.tsv").items()
        recent = [
            [
                *(simplified(word) for word, count in taiwan if len(word) <= 3 and count != "0"),
                *self.used("wiktionary_titles.txt", "wikipedia_titles.txt", times=2),
                *self.used("brands.txt", "people_wanxiang.tsv", times=2),
            ],
            self.read(*FIELDS, "cedict_simplified.txt"),
            [*self.read("cedict_proper.txt"), *self.used(*PLACES)],
            self.read("written.tsv"),
        ]
        classes = {word: n for n, words in enumerate(recent, 1) for word in words}
        classes = {word: n for word, n in classes.items() if len(word) <= 4 and is_han(word)}
        # The model sees all letters alike, so pinyin, as in 装bi, would stand for any others.
        older = [
            WordList(own.name, {w: n for w, n in own.classes.items() if not re.search("[a-z]", w)})
            for own in word_lists()
        ]
        return [*older, WordList("recent", classes)]

    def for_cutting(self, words: Container[str]) -> list[WordList]:
        """Those lists, without the common loose phrases that are not among these `words`.

        Every match costs time, and these say nothing.
        """

        def pruned(own: WordList) -> WordList:
            classes = own.classes.items()
            useful = {w: n for w, n in classes if n != LOOSE or w in words or self.uses[w] < 10}
            return own._replace(classes=useful)

        jieba, *others = self.word_lists
        return [jieba, *map(pruned, others)]

    @cached_property
    def headwords(self) -> set[str]:
        """What the makers of dictionaries take for one word."""
        words = {*dictionary("jieba"), *self.read("cedict_simplified.txt", "written.tsv", *FIELDS)}
        return {word for word in words if 2 <= len(word) <= 6 and is_han(word)}

    @cached_property
    def titles(self) -> set[str]:
        """What has an article, and is in use. Many are only redirects from free phrases."""
        return set(filter(is_han, self.used(*TITLES, "wiktionary_titles.txt")))

    def noun_phrases(self) -> set[str]:
        """The titles, and looser phrases that may be terms."""
        phrases = dictionary("cutword-union").items()
        return self.titles | {simplified(w) for w, (_, tag) in phrases if tag in ("NN", "NR", "JJ")}

    def for_teacher(self) -> list[str]:
        """The listed words that the text has too seldom to show how they are cut."""
        words = {word for own in self.word_lists for word in own.classes if len(word) == 3}
        words |= self.titles | (
            self.headwords - {w for w in self.read(*FIELDS) if not self.uses[w]}
        )
        words.difference_update(of_jieba("i"))
        words -= {name for name in of_jieba(*JIEBA_NAMES) if not self.uses[name]}
        words = {word for word in words if len(word) > 2 and self.uses[word] < 20 and is_han(word)}
        return sorted(words, key=lambda word: (len(word), word))

    def trusted(self) -> dict[str, str]:
        """With their tags, the headwords that the teacher is not asked about."""
        tags = {word: tag[0] for word, (_, tag) in dictionary("jieba").items() if len(word) == 2}
        words = {word: tag for word, tag in tags.items() if tag in "nvadmrts"}
        words |= {word: "n" for word in self.read(*FIELDS) if not self.uses[word] and len(word) > 3}
        words |= {word: "l" for word in of_jieba("i") if len(word) > 3}
        for name in of_jieba(*JIEBA_NAMES):
            words.pop(name, None)
        return {word: tag for word, tag in words.items() if word in self.headwords}

    def for_names(self, mined: Mapping[str, Use]) -> dict[str, int]:
        """Each phrase's class: the last of these lists that has it, and the teacher's view."""
        cutword = dictionary("cutword-union").items()
        works = self.read("wikipedia_typed.tsv", kinds=("BOOK", "GAME", "MOVIE", "MUSIC"))
        lists = [
            [*self.used("wikipedia_titles.txt"), *of_jieba("nz")],
            [simplified(word) for word, (count, tag) in cutword if tag == "NR" and count],
            of_jieba("nr"),
            [word for word in self.read("brands.txt") if len(word) > 3 or self.uses[word]],
            [word for word in works if len(word) > 2],
            self.read("cedict_proper.txt"),
            [*of_jieba("nrt", "nrfg"), *self.read("wikipedia_name_parts.tsv")],
            [
                *self.read("thuocl_lishimingren.tsv", "people_wanxiang.tsv"),
                *self.read("wikipedia_typed.tsv", kinds=("PER",)),
            ],
            [*of_jieba("nt"), *self.read("orgs_fewfc.tsv")],
            [*of_jieba("ns"), *self.read("thuocl_diming.tsv")],
            self.read("places_admin.txt"),
            self.read("written.tsv", kinds=("brands",)),
        ]
        classes = {word: n for n, words in enumerate(lists, 1) for word in words if len(word) > 1}
        for name, use in mined.items():
            if use.share >= 0.2:
                verdict = 1 + 2 * names.KINDS.index(use.kind) + (use.share >= 0.6)
                classes[name] = classes.get(name, 0) + verdict * (1 + len(lists))
        return classes
