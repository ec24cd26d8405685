"""Chinese word segmentation and part-of-speech tagging.

>>> import cwsrs
>>> cwsrs.cut("我们喜欢北京")
['我们', '喜欢', '北京']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._core import Error, ModelError, __version__
from .default import (
    cut,
    cut_batch,
    cut_stream,
    spans,
    tag,
    tag_batch,
    tag_stream,
    terms,
    tokenize,
)
from .segmenter import Segmenter
from .tokens import Spans, Token
from .userwords import Split, UserWord

if TYPE_CHECKING:
    from .embeddings import Embeddings
    from .evaluation import evaluate
    from .pretraining import pretrain
    from .scoring import score
    from .training import train
else:
    # Those who only segment should not wait for these modules, or for numpy.
    _LAZY = {
        "Embeddings": "embeddings",
        "evaluate": "evaluation",
        "pretrain": "pretraining",
        "score": "scoring",
        "train": "training",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'cwsrs' has no attribute '{name}'")
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)


__all__ = [
    "Embeddings",
    "Error",
    "ModelError",
    "Segmenter",
    "Spans",
    "Split",
    "Token",
    "UserWord",
    "__version__",
    "cut",
    "cut_batch",
    "cut_stream",
    "evaluate",
    "pretrain",
    "score",
    "spans",
    "tag",
    "tag_batch",
    "tag_stream",
    "terms",
    "tokenize",
    "train",
]
