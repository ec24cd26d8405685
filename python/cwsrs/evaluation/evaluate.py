"""Scoring a model on a gold corpus."""

from collections.abc import Collection

from .._io.reading import StrPath
from ..formats import Corpus, Sentence, sentences
from ..segmenter import Segmenter
from .scoring import Scores, score


def evaluate(
    gold: Corpus,
    model: Segmenter | StrPath | None = None,
    words: Collection[str] | StrPath | None = None,
) -> Scores:
    """Segment the text of `gold`, tag it if both sides have tags, and score the result.

    `words` are the training words, or a UTF-8 file of them, for the out-of-vocabulary figures.
    """
    segmenter = model if isinstance(model, Segmenter) else Segmenter(model)
    golds = sentences(gold)
    texts = ["".join(sentence.words) for sentence in golds]
    if segmenter.info()["tags"] and all(sentence.tags for sentence in golds):
        rows = segmenter.tag_batch(texts)
        system = [Sentence([word for word, _ in row], [tag for _, tag in row]) for row in rows]
    else:
        system = [Sentence(row) for row in segmenter.cut_batch(texts)]
    return score(golds, system, words)
