"""The first layers of BERT, frozen and in 8 bits: a vector for each character in its context."""

import warnings
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
from transformers import AutoTokenizer, BertModel

from resources import narrowing

BERT = "google-bert/bert-base-chinese"
LAYERS = 6
WIDTH = 768
# BERT's vocabulary lacks these marks.
SPELLING = str.maketrans("“”‘’—…", "「」『』-.")


class Encoder:
    def __init__(self) -> None:
        bert = BertModel.from_pretrained(BERT, num_hidden_layers=LAYERS, add_pooling_layer=False)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.bert = quantize_dynamic(bert.eval(), {nn.Linear: per_channel_dynamic_qconfig})
        self.vocabulary: dict[str, int] = AutoTokenizer.from_pretrained(BERT).get_vocab()

    def ids(self, texts: Sequence[str]) -> Tensor:
        """The symbols of texts of one length, each between a start and a stop."""
        unknown = self.vocabulary["[UNK]"]
        spelt = (text.translate(narrowing()).translate(SPELLING) for text in texts)
        rows = (["[CLS]", *map(str.lower, text), "[SEP]"] for text in spelt)
        return torch.tensor([[self.vocabulary.get(s, unknown) for s in row] for row in rows])

    def states(self, ids: Tensor) -> np.ndarray:
        with torch.inference_mode():
            return self.bert(ids).last_hidden_state.half().numpy()
