"""Training models and pretraining embeddings."""

from .embeddings import Embeddings
from .pretraining import pretrain
from .train import Trained, WordList, train

__all__ = ["Embeddings", "Trained", "WordList", "pretrain", "train"]
