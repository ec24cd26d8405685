"""Keywords by how often they occur and how rare they are. `cwsrs.keywords` does the work."""

import math
import re
import statistics
import sys
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar

from ... import extraction
from ..._core import MAX_USER_WORD, Engine
from ..._io.frequencies import read_frequencies
from ..._io.models import bundled, shipped
from ..._io.reading import StrPath, lines, read_stop_words
from ...frequencies import Frequencies
from .. import dt, posseg
from .._flags import FLAGS, NAME_TAGS
from .._tokenizer import Text, Tokenizer, strdecode

# The table that ships with cwsrs.
DEFAULT_IDF = None


def _plain(tokenizer: Any) -> Tokenizer | None:
    """The `Tokenizer` that does its cutting, unless it has a `cut` of a program's own."""
    method, owner = (getattr(tokenizer.cut, name, None) for name in ("__func__", "__self__"))
    if isinstance(owner, posseg.POSTokenizer) and method is posseg.POSTokenizer.cut:
        return owner.tokenizer
    return owner if method is Tokenizer.cut else None


def _tags_of(flags: set[str], tokenizer: Tokenizer) -> tuple[str, ...]:
    """The tags that a word with one of these flags may have."""
    wanted = flags | NAME_TAGS if "eng" in flags else flags
    return tuple(tag for tag in tokenizer.engine.tags if FLAGS.get(tag, tag) in wanted)


class KeywordExtractor:
    # These count besides `cwsrs.STOP_WORDS`.
    STOP_WORDS: ClassVar[set[str]] = set()
    _textrank = False

    def __init__(self) -> None:
        self.stop_words: Collection[str] = set(self.STOP_WORDS)
        # Anything with a `cut` will do, which for the second gives pairs.
        self.tokenizer: Any = dt
        self.postokenizer: Any = posseg.dt

    def set_stop_words(self, stop_words_path: StrPath) -> None:
        self.stop_words = {*self.stop_words, *read_stop_words(stop_words_path, option=None)}

    def extract_tags(self, *args: Any, **kwargs: Any) -> list[Any]:
        raise NotImplementedError

    def _stop_lists(self, tokenizer: Tokenizer) -> tuple[Iterable[str], ...]:
        return extraction.STOP_WORDS, self.stop_words, tuple(tokenizer.split_words)

    def _ranked(
        self, words: Iterable[str], frequencies: Frequencies | None
    ) -> list[tuple[str, float]]:
        """The keywords among words that are already cut. As user words, each is found again."""
        kept = [word for word in words if word.strip() and len(word) <= MAX_USER_WORD]
        engine = Engine(bundled(), [(word, None, "always") for word in set(kept)], ())
        extractor = extraction.extractor(frequencies, (), textrank=self._textrank, only_tokens=True)
        stop_lists = extraction.STOP_WORDS, self.stop_words
        return extractor.extract(engine, "\t".join(kept), sys.maxsize, False, stop_lists)

    def _any(
        self, text: str, top: int | None, frequencies: Frequencies | None
    ) -> list[tuple[Any, float]]:
        if not (tokenizer := _plain(self.tokenizer)):
            words = (getattr(each, "word", each) for each in self.tokenizer.cut(text))
            return self._ranked(words, frequencies)
        extractor = extraction.extractor(frequencies, (), textrank=self._textrank, only_tokens=True)
        most = min(top, sys.maxsize) if top and top > 0 else sys.maxsize
        return extractor.extract(tokenizer.engine, text, most, False, self._stop_lists(tokenizer))

    def _flagged(
        self, text: str, allowed: Iterable[str], frequencies: Frequencies | None
    ) -> list[tuple[posseg.pair, float]]:
        tagger = self.tokenizer if self._textrank else self.postokenizer
        # `allowPOS=("nr")` is a common slip for a tuple of one.
        flags = set(re.findall(r"\w+", allowed) if isinstance(allowed, str) else allowed)
        if not (tokenizer := _plain(tagger)) or tokenizer.retags(text):
            pairs = [each for each in tagger.cut(text) if each.flag in flags]
            by_word = {each.word: each for each in pairs}
            ranked = self._ranked((each.word for each in pairs), frequencies)
            return [(by_word[word], score) for word, score in ranked if word in by_word]
        if not (tags := _tags_of(flags, tokenizer)):
            return []
        extractor = extraction.extractor(
            frequencies, tags, textrank=self._textrank, only_tokens=True
        )
        stop_lists = self._stop_lists(tokenizer)
        found = extractor.extract(tokenizer.engine, text, sys.maxsize, True, stop_lists)
        flagged = ((word, tokenizer.flag(word, tag), score) for word, score, tag in found)
        return [(posseg.pair(word, flag), score) for word, flag, score in flagged if flag in flags]

    def _extract(
        self,
        sentence: Text,
        top: int | None,
        with_weight: bool,
        flags: Iterable[str],
        with_flag: bool,
        frequencies: Frequencies | None = None,
    ) -> list[Any]:
        found: list[tuple[Any, float]]
        if flags:
            flagged = self._flagged(strdecode(sentence), flags, frequencies)
            found = [(each if with_flag else each.word, score) for each, score in flagged]
        else:
            found = self._any(strdecode(sentence), top, frequencies)
        found = found[: top or None]
        return found if with_weight else [keyword for keyword, _ in found]


class IDFLoader:
    """A table of inverse document frequencies."""

    def __init__(self, idf_path: StrPath | None = None) -> None:
        self.path: StrPath = ""
        self.frequencies: Frequencies | None = None
        if idf_path:
            self.set_new_path(idf_path)

    def set_new_path(self, new_idf_path: StrPath) -> None:
        # For jieba a whole number is an IDF too, unless the file says that it is a count.
        table = read_frequencies(new_idf_path, option=None, unnamed_are_idf=True)
        self.set_frequencies(Frequencies(*table))
        self.path = new_idf_path

    def set_frequencies(self, frequencies: Frequencies) -> None:
        self.frequencies = frequencies
        for outdated in ("idf_freq", "median_idf"):
            vars(self).pop(outdated, None)

    @cached_property
    def idf_freq(self) -> Mapping[str, float]:
        table = self.frequencies or _shipped_counts()
        if not (documents := table.documents):
            return table.values
        idf = {word: math.log(documents / max(count, 1)) for word, count in table.values.items()}
        return Frequencies(idf).values

    @cached_property
    def median_idf(self) -> float:
        return statistics.median_high(self.idf_freq.values() or [0.0])

    def get_idf(self) -> tuple[Mapping[str, float], float]:
        return self.idf_freq, self.median_idf

    def __getstate__(self) -> dict[str, Any]:
        return {"path": self.path, "frequencies": self.frequencies}


def _shipped_counts() -> Frequencies:
    documents, *rows = (line.split("\t") for _, line in lines(shipped("frequencies.tsv")))
    return Frequencies({word: int(count) for word, count, _ in rows}, int(documents[0]))


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: StrPath | None = None) -> None:
        super().__init__()
        self.idf_loader = IDFLoader(idf_path)

    def set_idf_path(self, idf_path: StrPath) -> None:
        self.idf_loader.set_new_path(idf_path)

    @property
    def idf_freq(self) -> Mapping[str, float]:
        return self.idf_loader.idf_freq

    @idf_freq.setter
    def idf_freq(self, values: Mapping[str, float]) -> None:
        self.idf_loader.set_frequencies(Frequencies(values))

    @property
    def median_idf(self) -> float:
        return self.idf_loader.median_idf

    @median_idf.setter
    def median_idf(self, value: float) -> None:
        self.idf_loader.median_idf = value

    def extract_tags(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """The `topK` best keywords (`None`: all), of the flags in `allowPOS` if it has any."""
        frequencies = self.idf_loader.frequencies
        return self._extract(sentence, topK, withWeight, allowPOS, withFlag, frequencies)
