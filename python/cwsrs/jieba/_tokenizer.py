"""jieba's `Tokenizer`: a coarse segmenter whose words can change."""

import io
import math
import os
import threading
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, MutableMapping
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from .._core import MAX_USER_WORD, Engine, Error
from .._io import models
from .._io.entries import Entry, Rule
from .._io.reading import StrPath
from . import _dictionary
from ._flags import FLAGS, NAME_TAGS

# Starting threads would cost a shorter text more than they save.
_SHORTEST_IN_PARALLEL = 1 << 15
# The engine keeps the entries that later ones replace. Past so many, it is built afresh.
_MOST_REPLACED = 1 << 16
# With this count an entry beats any word but a common one, as a suggested one does in jieba.
_SUGGESTED = 10_000

Text = str | bytes | bytearray


def strdecode(sentence: Text) -> str:
    return sentence.decode() if isinstance(sentence, bytes | bytearray) else sentence


def _word(given: Text) -> str:
    """A word without the line end or byte order mark that came with it from a file."""
    return str.strip(strdecode(given)).lstrip("\ufeff")


class Tokenizer:
    """The bundled model in coarse mode, with words of its own."""

    def __init__(self, dictionary: StrPath | None = None) -> None:
        self.lock = threading.RLock()
        self.dictionary = None if dictionary is None else str(Path(dictionary).absolute())
        self.user_word_tag_tab: dict[str, str] = {}
        # There is no cache to put anywhere, but programs set these.
        self.tmp_dir = self.cache_file = None
        # What the engines have been given. Programs may write anything into the table above.
        self._words: dict[str, tuple[str, str | None, Rule]] = {}
        # The Latin words that have a tag of their own, in lower case.
        self._tagged_latin: set[str] = set()
        self._counts: dict[str, int] = {}
        # The parts that `suggest_freq` has asked for in place of a word.
        self._parts: dict[str, tuple[str, ...]] = {}
        self._engine: Engine | None = None
        self._fine: Engine | None = None
        self._replaced = 0
        self._threads: int | None = 1
        self._unread = self.dictionary
        # jieba opens the file at first use, so it need not exist yet.
        if self.dictionary and Path(self.dictionary).exists():
            self.initialize()

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    def __getstate__(self) -> dict[str, Any]:
        with self.lock:
            self.initialize()
            return {
                "entries": self._entries(),
                "dictionary": self.dictionary,
                "counts": self._counts.copy(),
                "parts": self._parts.copy(),
                "tags": dict(self.user_word_tag_tab),
            }

    def __setstate__(self, state: dict[str, Any] | list[Entry]) -> None:
        Tokenizer.__init__(self)
        # Version 0.1 saved the entries alone.
        saved: dict[str, Any] = {"entries": state} if isinstance(state, list) else state
        self._add(saved["entries"], saved.get("counts", {}))
        self._parts, self.dictionary = saved.get("parts", {}), saved.get("dictionary")
        self.user_word_tag_tab.update(saved.get("tags", {}))

    # Changing the words

    def _entries(self) -> list[Entry]:
        return list(self._words.values())

    @property
    def engine(self) -> Engine:
        return self._engine or self._start()

    @property
    def fine_engine(self) -> Engine:
        """The same words in the default mode, which is faster."""
        if engine := self._fine:
            return engine
        with self.lock:
            self._start()
            self._fine = self._fine or Engine(models.bundled(), self._entries(), ())
            return self._fine

    @property
    def initialized(self) -> bool:
        return self._engine is not None

    @initialized.setter
    def initialized(self, value: bool) -> None:
        if not value:
            self._engine = self._fine = None

    def _start(self) -> Engine:
        with self.lock:
            if engine := self._engine:
                return engine
            engine, self._replaced = Engine(models.bundled(), self._entries(), (), True), 0
            if self._unread:
                self._add_to(engine, *_dictionary.read(self._unread))
            self._engine, self._unread = engine, None
            return engine

    def _add(self, entries: Iterable[Entry], counts: Mapping[str, int]) -> None:
        with self.lock:
            self._add_to(self.engine, entries, counts)
            if self._replaced > _MOST_REPLACED + len(self._words):
                self._engine = self._fine = None

    def _add_to(self, engine: Engine, entries: Iterable[Entry], counts: Mapping[str, int]) -> None:
        """Give the engine the entries that change something. If it takes them, record them all."""
        full = [(entry, None, "prefer") if isinstance(entry, str) else entry for entry in entries]
        changes: dict[str, tuple[str, str | None, Rule]] = {}
        for word, tag, rule in full:
            earlier = changes.get(word) or self._words.get(word)
            if (entry := (word, tag or (earlier and earlier[1]), rule)) != earlier:
                changes[word] = entry
        try:
            for each in filter(None, (engine, self._fine)):
                each.add_words(changes.values())
        except BaseException:
            self._engine = self._fine = None  # they may have taken some
            raise
        self._replaced += sum(map(self._words.__contains__, changes))
        self._words |= changes
        for word, tag, rule in full:
            self._counts[word] = (
                0 if rule == "never" or isinstance(rule, tuple) else counts.get(word, 1)
            )
            self._parts.pop(word, None)
            if tag:
                self.user_word_tag_tab[word] = tag
                if word.isascii():
                    self._tagged_latin.add(word.lower())
        for outdated in ("total", "_longest"):
            vars(self).pop(outdated, None)

    def initialize(self, dictionary: StrPath | None = None) -> None:
        self._start()
        if dictionary:
            self.load_userdict(dictionary)
            self.dictionary = str(Path(dictionary).absolute())

    def check_initialized(self) -> None:
        self._start()

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """Forget the words that were added, and take this file's."""
        words = _dictionary.read(os.fspath(dictionary_path))
        with self.lock:
            for table in (self._words, self._counts, self._parts, self.user_word_tag_tab):
                table.clear()
            self._tagged_latin.clear()
            self._engine = self._fine = self._unread = None
            self.dictionary = str(Path(dictionary_path).absolute())
            self._add(*words)

    def load_userdict(self, f: _dictionary.Source) -> None:
        """Add the words of a file, which may be open, or of any other iterable of lines."""
        self._add(*_dictionary.read(f))

    def add_word(self, word: Text, freq: float | str | None = None, tag: str | None = None) -> None:
        word = _word(word)
        # As in jieba, a word that is added again keeps its weight.
        _, _, rule = self._words.get(word, (word, None, 1))
        count = int(freq) if freq is not None else rule if isinstance(rule, int) else 1
        if len(word) > MAX_USER_WORD:
            raise Error(f"a user word is longer than {MAX_USER_WORD} characters")
        if word.strip():
            # An empty cell of pandas is NaN.
            name = strdecode(tag) if isinstance(tag, Text) else None
            self._add([(word, name or None, count or "never")], {word: count})

    def del_word(self, word: Text) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[Text], tune: bool = False) -> int:
        """The frequency with which `add_word` makes a word come out, or splits one in parts (0)."""
        if isinstance(segment, str):
            count = max(_SUGGESTED, self._counts.get(_word(segment), 0))
            if tune:
                self.add_word(segment, count)
            return count
        parts = tuple(filter(None, map(strdecode, segment)))
        if tune and len(parts) > 1:
            # Only the results are divided, so that neighbours and longer words stay as they are.
            with self.lock:
                self.initialize()
                self._parts["".join(parts)], self._counts["".join(parts)] = parts, 0
        return 0

    @property
    def split_words(self) -> Collection[str]:
        """The words that `suggest_freq` has split."""
        return self._parts.keys()

    # Cutting

    def _divided(self, word: str) -> list[str]:
        parts = self._parts.get(word)
        return [word] if parts is None else [own for part in parts for own in self._divided(part)]

    def _divide(self, words: list[str]) -> list[str]:
        if self._parts.keys().isdisjoint(words):
            return words
        return [part for word in words for part in self._divided(word)]

    def _in_parallel(self, text: str, request: str) -> list[Any] | None:
        if self._threads == 1 or len(text) < _SHORTEST_IN_PARALLEL:
            return None
        found: list[Any] = self.engine.lists(iter([text]), self._threads, request, ())[0]
        return found

    def _tag(self, sentence: Text) -> list[tuple[str, str]]:
        if (engine := self._engine) and type(sentence) is str and self._threads == 1:
            tagged = engine.tag(sentence)
        else:
            engine, text = self.engine, strdecode(sentence)
            tagged = self._in_parallel(text, "tag") or engine.tag(text)
        if not self._parts:
            return tagged
        return [
            part
            for token in tagged
            for part in (
                engine.tag(self._divided(token[0])) if token[0] in self._parts else [token]
            )
        ]

    def flag(self, word: str, tag: str) -> str:
        """jieba's name for a word's tag. A Latin word is `eng` even where the model sees a name."""
        if own := self.user_word_tag_tab.get(word):
            return own
        is_latin_name = tag in NAME_TAGS and word.isascii() and not word.isdigit()
        if is_latin_name and word.lower() not in self._tagged_latin:
            return "eng"
        return FLAGS.get(tag, tag)

    def retags(self, text: str) -> bool:
        """Whether `user_word_tag_tab` has a tag for a word of the text that the engine lacks."""
        own = self.user_word_tag_tab
        return bool(own) and any(own.get(word, tag) != tag for word, tag in self._tag(text))

    def _lcut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> list[str]:
        text = sentence if type(sentence) is str else strdecode(sentence)
        if cut_all:
            words = (self._fine or self.fine_engine).known_words(text, True)
        else:
            engine = self._engine or self._start()
            words = (self._threads != 1 and self._in_parallel(text, "cut")) or engine.cut(text)
        return self._divide(words) if self._parts else words

    def _lcut_for_search(self, sentence: Text, HMM: bool = True) -> list[str]:
        if type(self).cut is not _CUT:
            return [word for word, _, _ in self._placed(self.cut(sentence, HMM=HMM), True)]
        text = sentence if type(sentence) is str else strdecode(sentence)
        words = (self._engine or self._start()).known_words(text, False)
        return self._divide(words) if self._parts else words

    def _placed(self, words: Iterable[str], search: bool) -> Iterator[tuple[str, int, int]]:
        """The words of a subclass's `cut` with their offsets, and for `search` those inside."""
        start = 0
        for word in words:
            inner = self.engine.triples(word, True) if search else ()
            spans = {(first, end) for part, first, end in inner if len(part) > 1}
            for first, end in sorted({*spans, (0, len(word))}):
                yield word[first:end], start + first, start + end
            start += len(word)

    def cut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        yield from self._lcut(sentence, cut_all)

    def lcut(self, sentence: Text, *args: Any, **kwargs: Any) -> list[str]:
        """`cut` as a list."""
        if type(self).cut is not _CUT:
            return list(self.cut(sentence, *args, **kwargs))
        # Passing on no arguments would take a fifth of the time for a headline.
        return self._lcut(sentence, *args, **kwargs) if args or kwargs else self._lcut(sentence)

    def cut_for_search(self, sentence: Text, HMM: bool = True) -> Iterator[str]:
        yield from self._lcut_for_search(sentence, HMM)

    def lcut_for_search(self, sentence: Text, *args: Any, **kwargs: Any) -> list[str]:
        """`cut_for_search` as a list."""
        if type(self).cut_for_search is not _CUT_FOR_SEARCH:
            return list(self.cut_for_search(sentence, *args, **kwargs))
        return self._lcut_for_search(sentence, *args, **kwargs)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        if not isinstance(unicode_sentence, str):
            raise ValueError("tokenize takes a str")
        if type(self).cut is not _CUT:
            yield from self._placed(self.cut(unicode_sentence, HMM=HMM), mode != "default")
            return
        found = (self._engine or self._start()).triples(unicode_sentence, mode != "default")
        if not self._parts:
            yield from found
            return
        for word, start, _ in found:
            for part in self._divided(word):
                yield part, start, (start := start + len(part))

    # The words as a table, which cutting does not use

    @cached_property
    def FREQ(self) -> MutableMapping[str, int]:
        self.initialize()
        return ChainMap(self._counts, _dictionary.listed_words())

    @cached_property
    def total(self) -> int:
        return sum(self.FREQ.values())

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.FREQ), default=0)

    def get_dict_file(self) -> IO[bytes]:
        """The dictionary that was set, or else the model's words, each tagged alone."""
        if self.dictionary:
            return Path(self.dictionary).open("rb")
        tagged = (self.engine.tag([word])[0] for word in _dictionary.listed_words())
        return io.BytesIO("".join(f"{w} 1 {FLAGS.get(tag, tag)}\n" for w, tag in tagged).encode())

    @staticmethod
    def gen_pfdict(f: IO[bytes]) -> tuple[dict[str, int], int]:
        """The counts of a dictionary, with 0 for what only starts a word, and their sum."""
        with f:
            counts = _dictionary.read(f)[1]
        prefixes = (word[:end] for word in counts for end in range(1, len(word)))
        return dict.fromkeys(prefixes, 0) | counts, sum(counts.values())

    def get_DAG(self, sentence: str) -> dict[int, list[int]]:
        """For each position, those of the last characters of the words that start there."""
        counts, graph = self.FREQ, {}
        for start in range(len(sentence)):
            lasts = range(start, min(start + self._longest, len(sentence)))
            found = [last for last in lasts if counts.get(sentence[start : last + 1])]
            graph[start] = found or [start]
        return graph

    def calc(
        self, sentence: str, DAG: Mapping[int, list[int]], route: dict[int, tuple[float, int]]
    ) -> None:
        """Fill `route` with each position's best log probability, and where its first word ends."""
        route[len(sentence)] = (0, 0)
        for start in reversed(range(len(sentence))):
            counts = ((self.FREQ.get(sentence[start : last + 1]), last) for last in DAG[start])
            route[start] = max(
                (math.log((count or 1) / self.total) + route[last + 1][0], last)
                for count, last in counts
            )


# In jieba the other calls are made of these two, so where a subclass has its own they use those.
_CUT, _CUT_FOR_SEARCH = Tokenizer.cut, Tokenizer.cut_for_search

# jieba's name for the default tokenizer.
dt = Tokenizer()
