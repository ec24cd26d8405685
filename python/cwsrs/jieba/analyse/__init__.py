"""jieba's `analyse`: keywords, and an analyzer for Whoosh."""

from contextlib import suppress

from ..._io.reading import StrPath
from .textrank import TextRank as TextRank
from .tfidf import TFIDF as TFIDF

# As in jieba, it is there only if Whoosh is.
with suppress(ImportError):
    from .analyzer import ChineseAnalyzer as ChineseAnalyzer

default_tfidf = TFIDF()
default_textrank = TextRank()

extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


def set_stop_words(stop_words_path: StrPath) -> None:
    for extractor in (default_tfidf, default_textrank):
        extractor.set_stop_words(stop_words_path)
