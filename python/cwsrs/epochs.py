"""Saved pickles look for this here."""

from .training.epochs import Epoch as Epoch
