"""Scoring a model, or any segmentation, against a gold corpus."""

from .evaluate import evaluate
from .scoring import Scores, score

__all__ = ["Scores", "evaluate", "score"]
