"""jieba's `finalseg`, which cuts with no dictionary. Here that is the model with no user words."""

from collections.abc import Iterator

from ._tokenizer import Text, Tokenizer

_tokenizer = Tokenizer()
Force_Split_Words: set[str] = set()


def add_force_split(word: str) -> None:
    Force_Split_Words.add(word)


def cut(sentence: Text) -> Iterator[str]:
    for word in _tokenizer.lcut(sentence):
        yield from word if word in Force_Split_Words else [word]
