"""A spaCy tokenizer, registered as `cwsrs.Tokenizer.v1`."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..segmenter import Segmenter


class Tokenizer(DummyTokenizer):
    """Its settings are saved with the pipeline's config, so it has no state of its own to save."""

    def __init__(self, vocab: Vocab, segmenter: Segmenter) -> None:
        self.vocab = vocab
        self.segmenter = segmenter

    def __call__(self, text: str) -> Doc:
        words: list[str] = []
        spaces: list[bool] = []
        for word in self.segmenter.cut(text):
            # spaCy keeps one space after a word as part of that word.
            if words and word[0] == " " and word.isspace():
                spaces[-1] = True
                word = word[1:]
            if word:
                words.append(word)
                spaces.append(False)
        return Doc(self.vocab, words=words, spaces=spaces)


def create_tokenizer(
    model: str | None = None,
    user_words: list[str] | None = None,
    user_dict: str | None = None,
    patterns: list[str] | None = None,
) -> Callable[[Language], Tokenizer]:
    segmenter = Segmenter(
        model, user_words=user_words or (), user_dict=user_dict, patterns=patterns or ()
    )
    return lambda nlp: Tokenizer(nlp.vocab, segmenter)
