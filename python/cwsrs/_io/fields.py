"""What a field of a dictionary's line looks like: a count, a tag, pinyin or something else."""

import re
from functools import lru_cache

# The tags of People's Daily, jieba, HanLP and ICTCLAS, the Chinese Treebank and Universal
# Dependencies.
KNOWN_TAGS = frozenset(
    """a ad ag an b bg c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nx nz o p q r
    rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y yg z zg per loc org time
    bl dl gb gbc gc gg gi gm gp nb nba nbc nbp nf nh nhd nhm ni nic nis nit nl nm nmc nnd nnt nr1
    nr2 nrf nrj nsf ntc ntcb ntcf ntch nth nto nts ntu pba pbei qg qt qv ry rys ryt ryv rzs rzt
    rzv ude1 ude2 ude3 udeng udh uguo ule ulian uls usuo uyy uzhe uzhi vf vl vshi vx vyou
    cc cd cs dec deg dt fw jj lc nn od pn pu sp va vc ve vv
    adj adp adv aux cconj det intj noun num part pron propn punct sconj sym verb""".split()  # noqa: SIM905
)
# These end the names of products, and would otherwise pass for someone's own tags.
_EDITIONS = frozenset(["air", "lite", "max", "mini", "plus", "pro", "se", "ultra"])

_COUNT = re.compile(r"[-+]?(\d+(,\d{3})*(\.\d*)?|\.\d+)([eE][-+]?\d+)?%?")
_LATIN_TAG = re.compile(r"[a-z][a-z0-9_-]*|[A-Z][A-Z_-]*")
_CHINESE_TAG = re.compile(
    r"(专有|专业|不?及物)?[名动動形副代数數量介连連助叹歎][容动動]?[词詞]|[人地专專]名|[机機][构構]名|成[语語]"
)
_SYLLABLE = re.compile(
    r"(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiouvà-ǜ]+(?:ng|n|r(?![aeiou]))?[1-5]?[ '-]?"
)


def is_chinese(text: str) -> bool:
    """Whether `text` ends in a Han character, or in another that is written without spaces."""
    last = text[-1:]
    return last >= "\u2e80" and not ("０" <= last <= "ｚ" and last.isalnum())


def is_count(field: str) -> bool:
    """Whether it is a frequency or a weight: 3, 0.75, 1e-5 or 1,000."""
    return field.isdecimal() or bool(_COUNT.fullmatch(field))


def is_pinyin(field: str, word: str) -> bool:
    """Whether it has a syllable for each character of `word`, and nothing else."""
    rest, syllables = _SYLLABLE.subn("", field.lower())
    return not rest and syllables == len(word)


@lru_cache(maxsize=4096)
def kind(field: str, after: str = "C") -> str:
    """A letter for what the field looks like, given the letter of the one before it.

    N is a count, K a known tag, T what may be someone's own tag, C other Chinese and W the rest.
    """
    if is_count(field):
        return "N"
    if is_chinese(field):
        return "K" if _CHINESE_TAG.fullmatch(field) else "C"
    lower = field.lower()
    # Vitamin C and New York Time are phrases, and so is real time.
    ordinary = (field.istitle() and (len(field) == 1 or after in "TW")) or (
        field == "time" and after in "TW"
    )
    if lower in KNOWN_TAGS and not ordinary:
        return "K"
    return "T" if _LATIN_TAG.fullmatch(field) and lower not in _EDITIONS else "W"


def shape(fields: list[str]) -> str:
    """The kinds of a line's fields: `青禾云图 3 nt` is CNK. The first is only ever C or W."""
    letters = ["C" if is_chinese(fields[0]) else "W"]
    for field in fields[1:]:
        letters.append(kind(field, letters[-1]))
    return "".join(letters)
