"""The CRF of Table 4: python-crfsuite with the usual templates over a five-character window."""

import time
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite

import cwsrs
from cwsrs.formats import Sentence

_CLASSES = str.maketrans(
    dict.fromkeys("0123456789", "0")
    | dict.fromkeys("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "a")
    | {chr(code): "0" for code in range(0xFF10, 0xFF1A)}
)
_CLASSES |= {
    code: unicodedata.normalize("NFKC", chr(code)).translate(_CLASSES)
    for code in range(0xFF01, 0xFF5F)
}


def features(text: str) -> list[list[str]]:
    """Five characters, the four pairs of neighbours and the pair around the centre."""
    padded = f"^^{text.translate(_CLASSES)}$$"
    windows = (padded[at : at + 5] for at in range(len(text)))
    return [
        [
            f"a{a}",
            f"b{b}",
            f"c{c}",
            f"d{d}",
            f"e{e}",
            f"f{a}{b}",
            f"g{b}{c}",
            f"h{c}{d}",
            f"i{d}{e}",
            f"j{b}{d}",
        ]
        for a, b, c, d, e in windows
    ]


def _positions(words: Sequence[str]) -> list[str]:
    return [
        tag for word in words for tag in ("S" if len(word) == 1 else f"B{'I' * (len(word) - 2)}E")
    ]


def _words(text: str, tags: Sequence[str]) -> list[str]:
    starts = [at for at, tag in enumerate(tags) if at == 0 or tag in "BS"]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def _fastest(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def compare(
    train: Sequence[Sentence], test: Sequence[Sentence], network: cwsrs.Segmenter
) -> dict[str, float]:
    """Train the CRF, then time it and the network on the test text."""
    trainer = pycrfsuite.Trainer(verbose=False)
    for sentence in train:
        trainer.append(features("".join(sentence.words)), _positions(sentence.words))
    trainer.set_params({"c2": 0.1, "max_iterations": 100})
    texts = ["".join(sentence.words) for sentence in test]
    with TemporaryDirectory() as folder:
        trainer.train(str(Path(folder, "crf")))
        tagger = pycrfsuite.Tagger()
        tagger.open(str(Path(folder, "crf")))
        extracted = [pycrfsuite.ItemSequence(features(text)) for text in texts]

        def segment() -> list[list[str]]:
            return [_words(text, tagger.tag(features(text))) for text in texts]

        return {
            "crf_parameters": trainer.logparser.featgen_num_features,
            "crf_f": 100 * cwsrs.score(test, segment()).f_word,
            "crf_seconds": _fastest(segment),
            "crf_seconds_without_features": _fastest(lambda: [tagger.tag(x) for x in extracted]),
            "network_parameters": network.info()["parameters"],
            "network_f": 100 * cwsrs.evaluate(test, network).f_word,
            "network_seconds": _fastest(lambda: [network.cut(text) for text in texts]),
        }
