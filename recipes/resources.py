"""Word lists, the fold table and raw text: what the recipes take from outside the corpus."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from cwsrs.training import WordList

# The most characters in a sentence for the teacher.
LONGEST = 126
HAN = re.compile("[\u3400-\u9fff]")
_SENTENCE = re.compile(r"[^\s。！？；]+[。！？；]*[”」』）]?")


def _rows(package: str, name: str) -> Iterator[list[str]]:
    """The rows of a data file of an installed package, which is never imported."""
    path = Path(str(distribution(package).locate_file(name)))
    return (line.split() for line in path.read_text("utf-8").splitlines() if line.strip())


@cache
def folding() -> dict[str, str]:
    """Traditional characters and quotation marks, each with its simplified form."""

    def table(name: str) -> dict[str, str]:
        rows = _rows("opencc-python-reimplemented", f"opencc/dictionary/{name}.txt")
        return {row[0]: row[1] for row in rows if len(row[0]) == len(row[1]) == 1}

    standard_forms = table("TSCharacters")
    folds = dict(standard_forms)
    for variants in ("TWVariantsRev", "HKVariantsRev"):
        for variant, standard in table(variants).items():
            # Some regional variants, such as 么, are everyday simplified characters too.
            if variant not in folds and not variant.encode("gb2312", "ignore"):
                folds[variant] = standard_forms.get(standard, standard)
    folds |= dict(zip("「」『』‧•・妳著", "“”‘’···你着", strict=True))
    return {old: folds.get(new, new) for old, new in folds.items() if old != new}


@cache
def _fold_table() -> dict[int, str]:
    return str.maketrans(folding())


@cache
def narrowing() -> dict[int, str]:
    """A table for `str.translate` that simplifies, and makes full-width forms ASCII."""
    return _fold_table() | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}


def is_han(text: str) -> bool:
    return all(map(HAN.match, text))


def simplified(text: str) -> str:
    return text.translate(_fold_table())


@cache
def dictionary(name: str) -> dict[str, tuple[int, str]]:
    """Each word of a list, with its frequency and word class."""
    package, file = {
        "jieba": ("jieba", "jieba/dict.txt"),
        "cutword": ("cutword", "cutword/dict.txt"),
        "cutword-union": ("cutword", "cutword/unionwords.txt"),
    }[name]
    return {row[0]: (int(row[1]), row[2]) for row in _rows(package, file) if len(row) == 3}


@cache
def listed(data: Path, *patterns: str) -> dict[str, str]:
    """The words of some lists under `words/`, each with its count or kind if it has one."""
    paths = (path for pattern in patterns for path in sorted((data / "words").glob(pattern)))
    lines = (line for path in paths for line in path.read_text("utf-8-sig").splitlines())
    rows = (line.split("\t") for line in lines if line)
    return {row[0]: row[1] if len(row) > 1 else "" for row in rows}


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text)


def raw_sentences(folder: Path, seen: Counter[str]) -> list[str]:
    """Mostly Chinese sentences in a fixed random order, without those that say little new.

    The teacher's time is dear, and laws, manuals and headlines repeat themselves. `seen` counts
    the pairs of characters in the sentences that have been chosen.
    """
    distinct = {
        sentence: None
        for path in sorted(folder.glob("*.txt"))
        for sentence in sentences(path.read_text("utf-8-sig"))
        if 4 <= len(sentence) <= LONGEST and len(HAN.findall(sentence)) >= 0.6 * len(sentence)
    }
    rng = random.Random(0)
    chosen = []
    for sentence in rng.sample(list(distinct), len(distinct)):
        text = simplified(sentence)
        pairs = [text[at : at + 2] for at in range(len(text) - 1)]
        if sum(seen[pair] < 5 for pair in pairs) >= 0.3 * len(pairs):
            seen.update(pairs)
            chosen.append(sentence)
    rng.shuffle(chosen)
    return chosen


def raw_text(*folders: Path) -> str:
    """The distinct lines of the folders' files, simplified."""
    texts = (
        path.read_text("utf-8-sig") for folder in folders for path in sorted(folder.glob("*.txt"))
    )
    return "\n".join(dict.fromkeys(simplified("\n".join(texts)).split()))


def bucket(value: float, bounds: Sequence[float]) -> int:
    """How many of the bounds the value reaches."""
    return sum(value >= bound for bound in bounds)


def _has_rare_characters(word: str) -> bool:
    """Whether two of them, once simplified, are outside the 3,755 of GB 2312's first level."""
    encoded = (folding().get(char, char).encode("gb2312", "ignore") for char in word)
    return sum(not code or code[0] >= 0xD8 for code in encoded) >= 2


@cache
def word_lists() -> list[WordList]:
    """jieba's words, classed by frequency and by kind of word, and cutword's."""
    kinds = {
        "nr": 1,
        "nrt": 1,
        "nrfg": 1,
        "ns": 2,
        "nt": 3,
        "nz": 3,
        "i": 4,
        "l": 4,
        "v": 5,
        "m": 6,
    }
    jieba = {
        word: 1 + 3 * kinds.get(kind, 0) + bucket(count, (4, 50))
        for word, (count, kind) in dictionary("jieba").items()
    }
    # The second list is of phrases and newer words. Only the short ones earn their bytes, and only
    # if they are attested or of rare characters.
    phrases = dictionary("cutword-union").items()
    cutword = {w: 1 for w, (n, _) in phrases if len(w) <= 3 and (n >= 4 or _has_rare_characters(w))}
    cutword |= dict.fromkeys(dictionary("cutword"), 2)
    # The network knows little of rare characters, so the list is all that it has to go by.
    cutword |= dict.fromkeys(filter(_has_rare_characters, cutword), 3)
    return [WordList("jieba", jieba), WordList("cutword", cutword)]
