"""Saved pickles look for these here."""

from .evaluation.scoring import Scores as Scores
from .evaluation.scoring import score as score
