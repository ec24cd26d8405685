"""Training models and pretraining embeddings."""

from .embeddings import Embeddings
from .lookups import WordList
from .pretraining import pretrain
from .train import Trained, train

__all__ = ["Embeddings", "Trained", "WordList", "pretrain", "train"]
