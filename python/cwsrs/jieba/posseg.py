"""jieba's `posseg`: words with their parts of speech."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .._core import pairs
from ._dictionary import Source
from ._flags import FLAGS, NAME_TAGS
from ._tokenizer import Text, Tokenizer
from ._tokenizer import dt as _tokenizer

# The flag of a name depends on whether the word is Latin.
_BY_TAG: dict[str, str | None] = {**FLAGS, **dict.fromkeys(NAME_TAGS)}


# The core sets the two fields itself, without calling `__init__`.
@dataclass(order=True, unsafe_hash=True, repr=False)
class pair:
    word: str
    flag: str

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    __unicode__ = __str__

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def encode(self, arg: str) -> bytes:
        return str(self).encode(arg)


class POSTokenizer:
    """A tokenizer that gives pairs. What it lacks, such as `add_word`, is its tokenizer's."""

    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("tokenizer", "cut_for_search", "lcut_for_search"):
            raise AttributeError(f"'POSTokenizer' object has no attribute '{name}'")
        return getattr(self.tokenizer, name)

    @property
    def word_tag_tab(self) -> dict[str, str]:
        return self.tokenizer.user_word_tag_tab

    @word_tag_tab.setter
    def word_tag_tab(self, table: dict[str, str]) -> None:
        self.tokenizer.user_word_tag_tab = table

    def load_word_tag(self, f: Source) -> None:
        self.tokenizer.load_userdict(f)

    def makesure_userdict_loaded(self) -> None:
        self.tokenizer.initialize()

    def _lcut(self, sentence: Text, HMM: bool = True) -> list[pair]:
        tokenizer = self.tokenizer
        tagged = tokenizer._tag(sentence)
        return pairs(pair, tagged, tokenizer.user_word_tag_tab, _BY_TAG, tokenizer.flag)

    def cut(self, sentence: Text, HMM: bool = True) -> Iterator[pair]:
        yield from self._lcut(sentence)

    def lcut(self, sentence: Text, *args: Any, **kwargs: Any) -> list[pair]:
        """`cut` as a list."""
        if type(self).cut is not _CUT:
            return list(self.cut(sentence, *args, **kwargs))
        return self._lcut(sentence, *args, **kwargs)


_CUT = POSTokenizer.cut

dt = POSTokenizer(_tokenizer)
initialize = dt.initialize


def cut(sentence: Text, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
    return dt.cut(sentence)


def lcut(sentence: Text, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    return dt._lcut(sentence) if type(dt).cut is _CUT else dt.lcut(sentence)
