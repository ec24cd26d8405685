"""Keywords by which others they occur near. `cwsrs.keywords` does the work."""

from collections.abc import Iterable
from typing import Any

from .._tokenizer import Text
from .tfidf import KeywordExtractor

_FLAGS = ("ns", "n", "vn", "v")


class TextRank(KeywordExtractor):
    _textrank = True

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = self.postokenizer
        # Programs read these. The window is fixed, and each call names its own flags.
        self.span, self.pos_filt = 5, frozenset(_FLAGS)

    def textrank(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = _FLAGS,
        withFlag: bool = False,
    ) -> list[Any]:
        """The `topK` best keywords (`None`: all), of the flags in `allowPOS` if it has any."""
        return self._extract(sentence, topK, withWeight, allowPOS, withFlag)

    extract_tags = textrank
