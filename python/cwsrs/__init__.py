"""Chinese word segmentation and part-of-speech tagging.

>>> import cwsrs
>>> cwsrs.cut("我们喜欢北京")
['我们', '喜欢', '北京']
"""

from ._core import Error, ModelError, __version__, sentences
from .default import (
    cut,
    cut_batch,
    cut_stream,
    discover,
    entities,
    entities_batch,
    explain,
    keywords,
    keywords_batch,
    spans,
    tag,
    tag_batch,
    tag_stream,
    terms,
    terms_batch,
    tokenize,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .analysis import Analyzer
    from .evaluation import evaluate
    from .evaluation.scoring import score
    from .explanation import Explanation
    from .extraction import STOP_WORDS
    from .frequencies import Frequencies
    from .segmenter import Segmenter
    from .tokens import NewWord, Spans, TaggedToken, Token
    from .training import train
    from .training.embeddings import Embeddings
    from .training.pretraining import pretrain
    from .userwords import Split, UserWord
else:
    # A first cut should not wait for these modules, or for numpy.
    _LAZY = {
        "Analyzer": "analysis",
        "Embeddings": "training",
        "Explanation": "explanation",
        "Frequencies": "frequencies",
        "NewWord": "tokens",
        "STOP_WORDS": "extraction",
        "Segmenter": "segmenter",
        "Spans": "tokens",
        "Split": "userwords",
        "TaggedToken": "tokens",
        "Token": "tokens",
        "UserWord": "userwords",
        "evaluate": "evaluation",
        "pretrain": "training",
        "score": "evaluation",
        "train": "training",
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _LAZY:
            raise AttributeError(f"module 'cwsrs' has no attribute '{name}'")
        return globals().setdefault(name, getattr(import_module(f".{_LAZY[name]}", __name__), name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})


__all__ = [
    "STOP_WORDS",
    "Analyzer",
    "Embeddings",
    "Error",
    "Explanation",
    "Frequencies",
    "ModelError",
    "NewWord",
    "Segmenter",
    "Spans",
    "Split",
    "TaggedToken",
    "Token",
    "UserWord",
    "__version__",
    "cut",
    "cut_batch",
    "cut_stream",
    "discover",
    "entities",
    "entities_batch",
    "evaluate",
    "explain",
    "keywords",
    "keywords_batch",
    "pretrain",
    "score",
    "sentences",
    "spans",
    "tag",
    "tag_batch",
    "tag_stream",
    "terms",
    "terms_batch",
    "tokenize",
    "train",
]
