"""jieba's `posseg`, with jieba's names for the tags that it names differently."""

from collections.abc import Iterator
from dataclasses import dataclass

from . import Tokenizer, strdecode
from . import dt as _tokenizer

_FLAGS = {"w": "x", "nx": "eng"} | {f"{kind}g": f"{kind.lower()}g" for kind in "ABDMNRTVY"}


@dataclass(order=True, unsafe_hash=True, repr=False)
class pair:
    word: str
    flag: str

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"


class POSTokenizer:
    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def lcut(self, sentence: str | bytes, HMM: bool = True) -> list[pair]:
        tagged = self.tokenizer.engine.tag(strdecode(sentence))
        return [pair(word, _FLAGS.get(tag, tag)) for word, tag in tagged]

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Iterator[pair]:
        yield from self.lcut(sentence, HMM)


dt = POSTokenizer(_tokenizer)


def cut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
    return dt.cut(sentence, HMM)


def lcut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    return dt.lcut(sentence, HMM)
