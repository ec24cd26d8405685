"""What the teacher is told about the known words in a text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from resources import bucket, dictionary, listed, narrowing, word_lists

LENGTHS = range(2, 7)
# Each class of word has a row for the start, inside and end of a word of each length.
PLACES = 3 * len(LENGTHS)
CORPUS_CLASSES = 12
FOLDS = 10
# The lists under `words/`. Those of a row share a class.
LISTS = [
    ("cedict_simplified.txt",),
    ("cedict_proper.txt",),
    ("wikipedia_titles.txt",),
    ("wiktionary_titles.txt",),
    ("brands.txt",),
    ("places_admin.txt", "thuocl_diming.tsv"),
    ("thuocl_lishimingren.tsv",),
    ("idioms.txt", "thuocl_chengyu.tsv"),
    ("thuocl_animal.tsv", "thuocl_food.tsv", "thuocl_medical.tsv"),
    ("thuocl_IT.tsv", "thuocl_caijing.tsv", "thuocl_car.tsv", "thuocl_law.tsv"),
]


def _strings(text: str) -> Iterator[tuple[int, int, str]]:
    for length in LENGTHS:
        for start in range(len(text) - length + 1):
            yield start, start + length, text[start : start + length]


class Hints:
    """Rows for the outside lists' words and the corpus's own.

    A line of the corpus sees the counts of the other folds only, as in `cwsrs train`.
    """

    def __init__(self, corpus: Sequence[Sequence[str]], data: Path) -> None:
        self.narrow = narrowing()
        self.listed: dict[str, tuple[int, ...]] = {}
        classes = CORPUS_CLASSES
        phrases = {w: 1 + bucket(n, (4, 50)) for w, (n, _) in dictionary("cutword-union").items()}
        lists: list[Mapping[str, int]] = [*(entry.classes for entry in word_lists()), phrases]
        lists += [dict.fromkeys(listed(data, *patterns), 1) for patterns in LISTS]
        for words in lists:
            for word, value in words.items():
                self.listed[word] = (*self.listed.get(word, ()), classes + value - 1)
            classes += max(words.values())
        self.rows = classes * PLACES

        self.lines = len(corpus)
        known = {word.translate(self.narrow) for words in corpus for word in words}
        # The last of each is for new text, which leaves no fold out.
        self.as_word: list[Counter[str]] = [Counter() for _ in range(FOLDS + 1)]
        self.seen: list[Counter[str]] = [Counter() for _ in range(FOLDS + 1)]
        for line, sentence in enumerate(corpus):
            text = "".join(sentence).translate(self.narrow)
            ends = list(accumulate(map(len, sentence)))
            fold = self.fold(line)
            self.as_word[fold].update(text[a:b] for a, b in zip([0, *ends], ends, strict=False))
            self.seen[fold].update(string for _, _, string in _strings(text) if string in known)
        self.all_as_word = sum(self.as_word, Counter())
        self.all_seen = sum(self.seen, Counter())

    def fold(self, line: int) -> int:
        return line * FOLDS // self.lines

    def _classes(self, string: str, fold: int) -> tuple[int, ...]:
        listed = self.listed.get(string, ())
        count = self.all_as_word.get(string, 0) - self.as_word[fold].get(string, 0)
        if not count:
            return listed
        share = count / (self.all_seen[string] - self.seen[fold][string])
        return (*listed, 4 * bucket(count, (2, 5)) + bucket(share, (0.2, 0.6, 0.9)))

    def find(self, text: str, fold: int) -> Iterator[tuple[int, int]]:
        """Pairs of a character's position and a row. New text is in fold `FOLDS`."""
        for start, end, string in _strings(text.translate(self.narrow)):
            for kind in self._classes(string, fold):
                row = kind * PLACES + 3 * (end - start - LENGTHS[0])
                for position in range(start, end):
                    yield position, row + (position > start) + (position == end - 1)
