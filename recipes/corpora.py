"""The public corpora, by their paths under the data folder that docs/data.md describes."""

from pathlib import Path

from cwsrs.formats import Sentence, read_corpus

PEOPLES_DAILY = "pd1998/199801.txt"
# With its brackets around compound names, in GBK.
PEOPLES_DAILY_PUBLISHED = "pd1998/199801.as-published.txt"
PKU_TRAIN = "bakeoff2005/pku_training.rebuilt.utf8"
PKU_TEST = "bakeoff2005/pku_test_gold.utf8"
MSR_TENTH = "bakeoff2005/msr_training.tenth.utf8"
GSD_TRAIN = "ud/zh_gsdsimp-train.derived.conllu"
GSD_DEV = "ud/zh_gsdsimp-ud-dev.conllu"
GSD_TEST = "ud/zh_gsdsimp-ud-test.conllu"
MEDICAL_TRAIN = "domains/medical_train.bmes"
UNER_TRAIN = "names/uner_gsdsimp.train.bio"
CMNER_TRAIN = "names/cmner.train.bio"
LABELLED = "labelled"
TODAY = "today"
RAW = "raw"
MODERN = "modern"

DEV_SETS = {
    "GSDSimp": GSD_DEV,
    "Medical": MEDICAL_TRAIN,
    "MSR": MSR_TENTH,
    # For development, whatever its name.
    "Hong Kong": "ud/zh_hk-ud-test.conllu",
}

# For reporting only. Nothing is trained on these, or chosen by them.
GOLD_SETS = {
    "PKU": PKU_TEST,
    "MSR": "bakeoff2005/msr_test_gold.utf8",
    "CityU": "bakeoff2005/cityu_test_gold.utf8",
    "GSDSimp": GSD_TEST,
    "Novel": "domains/novel_gold.txt",
    "Patents": "domains/patent_gold.txt",
}

# The People's Daily split: the lines before this one train, and the rest test.
SPLIT = 17_536
# The last lines of People's Daily that neither the bundled model nor its teacher learns from.
HELD_OUT = 1000


def read(data: Path, name: str) -> list[Sentence]:
    encoding = "gbk" if name == PEOPLES_DAILY_PUBLISHED else "utf-8"
    return list(read_corpus(data / name, encoding=encoding))
