"""Saved pickles look for this here."""

from .training.embeddings import Embeddings as Embeddings
