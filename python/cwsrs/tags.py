"""The tag sets that Chinese corpora use, and their universal POS tags.

Letter case tells the sets apart: `nt` is an organisation in People's Daily, and `NT` a time noun
in the Chinese Treebank.
"""

import re

__all__ = ["NAME_TAGS", "is_known", "universal"]

# People, places, organisations and other names. Finer tags, such as `ntu`, start with these.
NAME_TAGS = ("nr", "ns", "nt", "nz")


def _by_tag(groups: dict[str, str]) -> dict[str, str]:
    return {tag: upos for upos, tags in groups.items() for tag in tags.split()}


# People's Daily and jieba. A subtag that is not here goes by its longest prefix that is.
_PEOPLES_DAILY = _by_tag(
    {
        "ADJ": "a b z",
        "ADP": "p f",
        "ADV": "d ad vd",
        "AUX": "vshi vu",
        "CCONJ": "c",
        "INTJ": "e o",
        "NOUN": "n an vn g j l q s t",
        "NUM": "m",
        "PART": "u h k y",
        "PRON": "r",
        "PROPN": "nr ns nt nz",
        "PUNCT": "w",
        "VERB": "v i",
        "X": "x nx eng",
    }
)
# The shapes of those tags, so that a user's own `city` or `drug` is not taken for a subtag.
_PEOPLES_DAILY_SHAPE = re.compile(
    r"[A-Z]g|[a-z]{1,2}\d?|[gnruvw][a-z]{2}\d?|n[rstz][a-z]{2}"
    r"|eng|pba|pbei|vshi|vyou|u(deng|guo|lian|suo|zhe|zhi)"
)
_CHINESE_TREEBANK = _by_tag(
    {
        "ADJ": "JJ VA",
        "ADP": "P LC BA LB",
        "ADV": "AD",
        "AUX": "SB VC",
        "CCONJ": "CC",
        "DET": "DT",
        "INTJ": "IJ ON",
        "NOUN": "NN NT M",
        "NUM": "CD OD",
        "PART": "AS DEC DEG DER DEV ETC MSP SP",
        "PRON": "PN",
        "PROPN": "NR",
        "PUNCT": "PU",
        "SCONJ": "CS",
        "SYM": "EM",
        "VERB": "VV VE",
        "X": "FW IC NOI URL",
    }
)
# What the XPOS column of UD Chinese GSD has besides the Chinese Treebank's tags.
_GSD = _by_tag(
    {
        "ADP": "IN BB",
        "ADV": "RB",
        "AUX": "MD",
        "NOUN": "NNB",
        "PART": "PFA PFN SFA SFN SFV UH",
        "PRON": "PRD PRP WP",
        "PROPN": "NNP",
        "PUNCT": "EC HYPH , . ... : / ( ) \" '' `` -LRB- -RRB-",
        "SYM": "ADD",
        "X": "LS XX",
    }
)
_UNIVERSAL = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
# CONJ is the name that CCONJ had in version 1 of Universal Dependencies.
_WHOLE_TAGS = (
    {tag: tag for tag in _UNIVERSAL.split()} | {"CONJ": "CCONJ"} | _GSD | _CHINESE_TREEBANK
)
# With those of People's Daily, jieba, LAC, HanLP and ICTCLAS.
KNOWN_TAGS = frozenset(_WHOLE_TAGS).union(
    _PEOPLES_DAILY,
    """Ag Bg Dg Mg Ng Rg Tg Vg Yg ag al bg bl cc df dg dl gb gbc gc gg gi gm gp mg mq nb nba nbc nbp
    nf ng nh nhd nhm ni nic nis nit nl nm nmc nn nnd nnt nr1 nr2 nrf nrfg nrg nrj nrt nsf ntc ntcb
    ntcf ntch nth nto nts ntu nw pba pbei qg qt qv rg rr ry rys ryt ryv rz rzs rzt rzv tg ud ude1
    ude2 ude3 udeng udh ug uguo uj ul ule ulian uls usuo uv uyy uz uzhe uzhi vf vg vi vl vq vx vyou
    wd wf wj wky wkz wm wn wt ww wyy wyz xc yg zg LOC ORG PER""".split(),  # noqa: SIM905
)


def is_known(tag: str) -> bool:
    """Whether `tag` belongs to one of these tag sets."""
    # The treebank adds suffixes, as in NR-SHORT.
    return tag in KNOWN_TAGS or tag.partition("-")[0] in _CHINESE_TREEBANK


def universal(tag: str) -> str:
    """The Universal POS tag for `tag`, or `X` if it is unknown.

    It covers People's Daily (1998 and 2014), jieba, the Chinese Treebank, the XPOS of UD Chinese
    GSD, and the universal tags themselves.
    """
    if _PEOPLES_DAILY_SHAPE.fullmatch(tag):
        prefixes = (tag[:length].lower() for length in range(len(tag), 0, -1))
        return next(filter(None, map(_PEOPLES_DAILY.get, prefixes)), "X")
    return _WHOLE_TAGS.get(tag) or _WHOLE_TAGS.get(tag.partition("-")[0], "X")
