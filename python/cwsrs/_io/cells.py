"""What a cell of a table looks like: a number, a tag, a word, or the name of a column."""

import math
import re
from functools import lru_cache

from ..tags import KNOWN_TAGS

# The Han characters, to go inside the [] of a regular expression.
HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
has_han = re.compile(f"[{HAN}]").search
# What exports write in an empty cell.
NULLS = frozenset(["", "-", "nan", "inf", "infinity", "na", "n/a", "#n/a", "null", "none"])

_NUMBER = re.compile(r"[-+]?(\d+([,.]\d+)*\.?|\.\d+)([eE][-+]?\d+)?%?")
_POINTED = re.compile(r"(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d\d?)?")
# Some tags are English words too, and these end phrases more often than entries.
_TAGS = {tag.lower() for tag in KNOWN_TAGS if tag.isalnum()} - {"add", "as", "in", "on", "url"}
_CHINESE_TAG = re.compile(
    r"(专有|专业|不?及物)?[名动動形副代数數量介连連助叹歎][容动動]?[词詞]|[人地专專]名|[机機][构構]名|成[语語]"
)
# Someone's own tag, but not the end of a product's name.
_OWN_TAG = re.compile(r"(?!(?i:air|lite|max|mini|plus|pro|se|ultra)$)([a-z][a-z\d_-]*|[A-Z_-]+)")
_SYLLABLE = re.compile(
    r"'?(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiouvà-ǜ]+(?:ng|n|r(?![aeiou]))?[1-5]?[ -]?"
)
_ROLES = {
    "idf": r"(.* )?idf( .*)?|逆.*[频頻]率",
    "documents": r"df|docs|doc(ument)?s?( ?(count|freq\w*))?|文[档檔章][数數频頻].?",
    "count": r"(.* )?(counts?|cnt|freq\w*|tf)"
    r"|.{0,2}([词詞][频頻]|[频頻][次率数數]|次[数數]|[计計][数數])",
    "weight": r"weight|score|value|[权權]重",
    "tag": r"(.* )?(tags?|pos)|flag|nature|part of speech|[词詞][性类類]",
    "class": r"category|class|kind|label|type|.{0,2}([类類][别別型]|分[类類])|[标標][签籤]",
    "stop word": r"stop ?(words?|list)|停[用止][词詞]表?",
    "word": r"(.* )?(key ?)?(word|term|token|phrase)s?|entry|entity|[术術短片][语語]|[实實][体體]"
    r"|([单單分新热熱]|[关關][键鍵]|主[题題]|敏感|搜索|自定[义義])?[词詞][语語汇彙条條组組]?",
    "name": r"(.* )?(name|title)( .*)?|text|.{0,4}名[称稱]|名字|[姓品]名|[标標][题題]",
    "other": r"(.* )?(id|code)|index|no|rank|sku|unnamed.*|pinyin.*|notes?|remarks?|comments?"
    r"|desc(ription)?|definition|[序编編][号號]|.{0,4}[代编編][码碼]|排名|拼音|[备備][注註]|[说說]明|[释釋][义義]",
}


@lru_cache(maxsize=4096)
def kind(cell: str) -> str:
    """N for a number, K a known tag, C other Chinese, T what may be a tag and W the rest."""
    if _NUMBER.fullmatch(cell):
        return "N"
    if has_han(cell):
        return "K" if _CHINESE_TAG.fullmatch(cell) else "C"
    # One capital is a part of a name, as in Vitamin C.
    if cell.lower() in _TAGS and (len(cell) > 1 or cell.islower()):
        return "K"
    return "T" if _OWN_TAG.fullmatch(cell) else "W"


def to_number(cell: str, decimal_commas: bool = False) -> float:
    """The value of a cell, or NaN."""
    try:
        if not decimal_commas and "," not in cell:
            return float(cell)
        thousands = r"\.(?=\d{3}\b)" if decimal_commas else r",(?=\d{3}\b)"
        return float(re.sub(thousands, "", cell).replace(",", "."))
    except ValueError:
        return math.nan


def has_thousands_points(numbers: list[str], are_counts: bool) -> bool | None:
    """Whether a column's `12.500` is 12,500, or `None` if nothing in the column tells."""
    pointed = [number for number in numbers if "." in number]
    if not pointed or not all(map(_POINTED.fullmatch, numbers)):
        return False
    if any("," in number or number.count(".") > 1 for number in numbers):
        return True
    whole = len(numbers) - len(pointed)
    if are_counts and whole:
        return True
    # What writes 3 with no decimals writes 12.5 with no last zeros. A few may be typed in later.
    return (whole >= len(pointed) and any(number.endswith("0") for number in pointed)) or None


def unquoted(cell: str) -> str:
    """Without the quotation marks that stand around a word in a program, or between spaces."""
    return (
        cell[1:-1] if len(cell) > 2 and cell[0] == cell[-1] in "'\"" and cell[1].isalnum() else cell
    )


def is_pinyin(cell: str, word: str) -> bool:
    """Whether it has a syllable for each character of `word`, and nothing else."""
    rest, syllables = _SYLLABLE.subn("", cell.lower())
    return not rest and syllables == len(word)


def role(name: str) -> str | None:
    """What a column of this name holds, if the name is a usual one: a key of `_ROLES`."""
    plain = re.sub(r"[\W_]+", " ", re.split(r"[(（\[]", name[:50])[0]).strip().lower()
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, plain)), None)
