"""A spaCy tokenizer, registered as `cwsrs.Tokenizer.v1`."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import srsly
from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from .._core import Error, Model
from ..segmenter import Segmenter
from ..tags import NAME_TAGS, universal

__all__ = ["Tokenizer", "create_tokenizer"]

_FILE = "segmenter.msgpack"
_FORMAT = 1
_ENTITY_LABELS = dict(zip(NAME_TAGS, ("PERSON", "LOC", "ORG", "MISC"), strict=True))


def _to_bytes(segmenter: Segmenter) -> bytes:
    """What its pickle holds, but as MessagePack: opening a pipeline should run no code."""
    state: Any = segmenter.__getstate__()
    model, *rest = state
    saved = {"format": _FORMAT, "model": model and model.__getnewargs__(), "state": rest}
    return bytes(srsly.msgpack_dumps(saved))


def _from_bytes(data: bytes, name: object) -> Segmenter:
    segmenter = Segmenter.__new__(Segmenter)
    try:
        saved = srsly.msgpack_loads(data, use_list=False)
        if saved["format"] != _FORMAT:
            raise Error(f"its format is {saved['format']}, which needs a later cwsrs")
        state: Any = (saved["model"] and Model(*saved["model"]), *saved["state"])
        segmenter.__setstate__(state)
    except (KeyError, TypeError, ValueError) as error:
        raise Error(f"{name}: cannot read the saved tokenizer: {error}") from None
    return segmenter


def _tokens(words: Iterable[tuple[str, str]]) -> list[tuple[str, str, bool]]:
    """Each word, its tag and whether a space follows: spaCy keeps one such space with the word."""
    tokens: list[tuple[str, str, bool]] = []
    for word, tag in words:
        if tokens and word[0] == " " and word.isspace():
            tokens[-1] = (*tokens[-1][:2], True)
            word = word[1:]
        if word:
            tokens.append((word, tag, False))
    return tokens


class Tokenizer(DummyTokenizer):
    """Makes a `Doc` of a text. It is saved with its segmenter's model, words and patterns.

    Args:
        vocab: The pipeline's vocabulary.
        segmenter: A segmenter, or the arguments to make one from when it is first needed.
        pos: Whether to set each token's `tag_` and `pos_`.
        entities: Whether to set `Doc.ents`.
    """

    # The pickles of version 0.1 have only `vocab` and `segmenter`.
    pos = entities = False
    _arguments: dict[str, Any] | None = None

    def __init__(
        self,
        vocab: Vocab,
        segmenter: Segmenter | dict[str, Any],
        *,
        pos: bool = False,
        entities: bool = False,
    ) -> None:
        self.vocab, self.pos, self.entities = vocab, pos, entities
        if isinstance(segmenter, Segmenter):
            self.segmenter = segmenter
        else:
            self._arguments = segmenter

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(**self._arguments or {})

    def __call__(self, text: str) -> Doc:
        if self.pos:
            tokens = _tokens(self.segmenter.tag(text))
        else:
            tokens = _tokens((word, "") for word in self.segmenter.cut(text))
        doc = Doc(self.vocab, [word for word, _, _ in tokens], [space for _, _, space in tokens])
        if self.pos:
            for token, (word, tag, _) in zip(doc, tokens, strict=True):
                token.tag_, token.pos_ = tag, "SPACE" if word.isspace() else universal(tag)
        if self.entities:
            doc.set_ents(list(self._entities(doc, text)))
        return doc

    def _entities(self, doc: Doc, text: str) -> Iterator[Span]:
        for _, start, end, tag in self.segmenter.entities(text):
            # A user word may have a finer tag, such as `nrt`.
            label = _ENTITY_LABELS[tag[:2]]
            yield cast(Span, doc.char_span(start, end, label, alignment_mode="expand"))

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        """The scores of the tokens, for `Language.evaluate` and `spacy train`."""
        return Scorer.score_tokenization(examples)

    def to_bytes(self, **_: Any) -> bytes:
        return _to_bytes(self.segmenter)

    def from_bytes(self, data: bytes, **_: Any) -> "Tokenizer":
        if data:  # version 0.1 saved none
            self.segmenter = _from_bytes(data, "the pipeline's bytes")
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        # A folder, as spaCy's own Chinese tokenizer has, so that one can be saved over the other.
        Path(path).mkdir(exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> "Tokenizer":
        if (saved := Path(path, _FILE)).exists():
            self.segmenter = _from_bytes(saved.read_bytes(), saved)
        elif self._arguments:
            # Version 0.1 saved only the config, in which spaCy doubles each `$`.
            self.segmenter = Segmenter(**json.loads(json.dumps(self._arguments).replace("$$", "$")))
        return self


def create_tokenizer(
    model: str | None = None,
    user_words: list[str] | None = None,
    user_dict: str | None = None,
    patterns: list[str] | None = None,
    coarse: bool = False,
    pos: bool = False,
    entities: bool = False,
) -> Callable[[Language], Tokenizer]:
    """The factory that spaCy calls with the config's `nlp.tokenizer`."""
    arguments: dict[str, Any] = {
        "model": model,
        "user_words": user_words or (),
        "user_dict": user_dict,
        "patterns": patterns or (),
        "coarse": coarse,
    }

    def create(nlp: Language) -> Tokenizer:
        tokenizer = Tokenizer(nlp.vocab, arguments, pos=pos, entities=entities)
        try:
            tokenizer.segmenter = Segmenter(**arguments)
        except (OSError, Error):
            # spaCy comes here before it reads a saved tokenizer, when the config's files may be
            # gone and each `$` doubled. If none is read, the first text raises this error again.
            if not (model or user_dict or "$$" in str(arguments)):
                raise
        return tokenizer

    return create
