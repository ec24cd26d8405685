"""jieba's interface: `import cwsrs.jieba as jieba`. docs/jieba.md lists what differs."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator
from typing import IO, Any

from .._core import MAX_USER_WORD, Engine, Error
from .._io import models
from .._io.decoding import LineDecoder
from .._io.entries import Entry
from .._io.reading import StrPath, bad_line, read_dictionary
from ..userwords import Split, to_entry

default_logger = logging.getLogger(__name__)


def setLogLevel(log_level: int | str) -> None:
    default_logger.setLevel(log_level)


def strdecode(sentence: str | bytes) -> str:
    return sentence.decode() if isinstance(sentence, bytes) else sentence


def _read(source: StrPath | IO[Any]) -> list[Entry]:
    """The entries of a dictionary, which as in jieba is UTF-8."""
    if isinstance(source, str | os.PathLike):
        return read_dictionary(source, option=None)
    from .._io.dictionaries import parse_dictionary

    name, content = str(getattr(source, "name", "the dictionary")), source.read()
    data = content if isinstance(content, bytes) else content.encode()
    decoder = LineDecoder("utf-8", keep_endings=False)
    try:
        text = (decoder.decode(data) + decoder.decode(b"")).decode()
    except Error as error:
        raise bad_line(name, decoder.line, str(error)) from None
    return parse_dictionary(text.split("\n"), name)


class Tokenizer:
    """A mutable set of user words. They are compiled at the first cut after a change."""

    def __init__(self, dictionary: StrPath | None = None) -> None:
        self._entries: dict[str, Entry] = {}
        self._compiled: Engine | None = None
        self._lock = threading.Lock()
        if dictionary is not None:
            self.load_userdict(dictionary)

    def __getstate__(self) -> list[Entry]:
        return list(self._entries.values())

    def __setstate__(self, entries: list[Entry]) -> None:
        Tokenizer.__init__(self)
        self._add(entries)

    @property
    def engine(self) -> Engine:
        if compiled := self._compiled:
            return compiled
        with self._lock:
            self._compiled = self._compiled or Engine(models.bundled(), self._entries.values(), ())
            return self._compiled

    def _add(self, entries: Iterable[Entry]) -> None:
        with self._lock:
            for entry in entries:
                word, tag, rule = (entry, None, "prefer") if isinstance(entry, str) else entry
                if not word.strip() or len(word) > MAX_USER_WORD:
                    raise Error(f"a user word is empty, or longer than {MAX_USER_WORD} characters")
                earlier = self._entries.get(word, word)
                tag = tag or (None if isinstance(earlier, str) else earlier[1])
                if earlier != (word, tag, rule):
                    self._entries[word], self._compiled = (word, tag, rule), None

    def initialize(self, dictionary: StrPath | None = None) -> None:
        if dictionary is not None:
            self.load_userdict(dictionary)
        self.engine.cut("")

    def load_userdict(self, f: StrPath | IO[Any]) -> None:
        self._add(_read(f))

    def add_word(
        self, word: str | bytes, freq: int | str | None = None, tag: str | None = None
    ) -> None:
        deleted = freq is not None and int(freq) == 0
        self._add([to_entry(Split(strdecode(word)) if deleted else (strdecode(word), tag))])

    def del_word(self, word: str | bytes) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str], tune: bool = False) -> int:
        """The frequency with which `add_word` joins a word (1), or splits one in parts (0)."""
        if tune:
            self._add([segment if isinstance(segment, str) else to_entry(Split(*segment))])
        return int(isinstance(segment, str))

    def lcut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> list[str]:
        text = strdecode(sentence)
        return self.engine.known_words(text, True) if cut_all else self.engine.cut(text)

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Iterator[str]:
        yield from self.lcut(sentence, cut_all, HMM, use_paddle)

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        return self.engine.known_words(strdecode(sentence), False)

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        yield from self.lcut_for_search(sentence, HMM)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        if not isinstance(unicode_sentence, str):
            raise ValueError("tokenize takes a str")
        found = self.engine.tokenize(unicode_sentence, False, mode != "default", False, False, ())
        yield from map(tuple, found)


dt = Tokenizer()
add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize

# Programs write `jieba.posseg.cut`, and posseg needs `dt`.
from . import posseg as posseg  # noqa: E402
