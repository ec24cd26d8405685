"""Saved pickles look for these here."""

from .training.pretraining import Pretrained as Pretrained
from .training.pretraining import pretrain as pretrain
