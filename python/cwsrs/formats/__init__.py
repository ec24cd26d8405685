"""Reading and writing segmented corpora."""

from .corpus import READERS, WRITERS, Corpus, read_corpus, sentences, write_corpus
from .files import corpus_files
from .sentence import Compound, Sentence

__all__ = [
    "READERS",
    "WRITERS",
    "Compound",
    "Corpus",
    "Sentence",
    "corpus_files",
    "read_corpus",
    "sentences",
    "write_corpus",
]
