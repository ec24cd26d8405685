"""The teacher: the first layers of BERT, tuned on People's Daily, scoring raw text.

It has one head per segmentation standard. A *probe* head reads the encoder but sends no
gradient into it, so a corpus that may not train the bundled model can still have its own head.
"""

import random
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor, nn
from transformers import AutoTokenizer, BertModel

from resources import dictionary, folding

BERT = "google-bert/bert-base-chinese"
LAYERS = 4
EPOCHS = 2
LISTS = ("jieba", "cutword", "cutword-union")
MATCH_BITS = 12
LONGEST = 126

Corpus = Sequence[Sequence[str]]


class Teacher(nn.Module):
    def __init__(self, standards: Sequence[str], probes: Sequence[str]) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(
            BERT,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        width = self.bert.config.hidden_size
        self.matches = nn.Linear(MATCH_BITS * len(LISTS), width, bias=False)
        nn.init.zeros_(self.matches.weight)
        self.probes = frozenset(probes)
        self.heads = nn.ModuleDict(
            {
                name: nn.Sequential(nn.Linear(2 * width, 256), nn.GELU(), nn.Linear(256, 1))
                for name in (*standards, *probes)
            }
        )
        self.vocabulary: dict[str, int] = AutoTokenizer.from_pretrained(BERT).get_vocab()
        self.fold = str.maketrans(folding())
        self.fold |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
        # BERT's vocabulary lacks these marks.
        self.spell = str.maketrans("“”‘’—…", "「」『』-.")
        self.lists: dict[str, int] = {}
        for number, name in enumerate(LISTS):
            for word in dictionary(name):
                self.lists[word] = self.lists.get(word, 0) | 1 << number * MATCH_BITS

    def _match_bits(self, text: str) -> list[int]:
        """Per character, where words of each list and length begin, continue and end."""
        bits = [0] * len(text)
        for length in range(2, 7):
            shift = 3 * min(length - 2, 3)
            for start in range(len(text) - length + 1):
                if lists := self.lists.get(text[start : start + length]):
                    bits[start] |= lists << shift
                    for inside in range(start + 1, start + length - 1):
                        bits[inside] |= lists << shift + 1
                    bits[start + length - 1] |= lists << shift + 2
        return bits

    def forward(self, texts: Sequence[str]) -> dict[str, Tensor]:
        """Per head, the logit that a word ends at each character."""
        vocabulary = self.vocabulary
        ids = np.zeros((len(texts), max(map(len, texts)) + 2), np.int64)
        bits = np.zeros_like(ids)
        for row, original in enumerate(texts):
            text = original.translate(self.fold)
            symbols = ["[CLS]", *(c.lower() for c in text.translate(self.spell)), "[SEP]"]
            ids[row, : len(symbols)] = [vocabulary.get(s, vocabulary["[UNK]"]) for s in symbols]
            bits[row, 1 : len(text) + 1] = self._match_bits(text)
        symbol_ids = torch.from_numpy(ids)
        flags = torch.from_numpy(bits)[..., None] >> torch.arange(self.matches.in_features) & 1
        inputs = self.bert.embeddings.word_embeddings(symbol_ids)
        inputs = inputs + self.matches(flags.to(inputs.dtype))
        states = self.bert(inputs_embeds=inputs, attention_mask=symbol_ids > 0).last_hidden_state
        gaps = torch.cat([states[:, 1:-1], states[:, 2:]], -1)
        return {
            name: head(gaps.detach() if name in self.probes else gaps)[..., 0].float()
            for name, head in self.heads.items()
        }


def _batches(texts: Sequence[str], characters: int) -> Iterator[list[int]]:
    """Indices of texts of like length, about `characters` characters a batch."""
    batch: list[int] = []
    for index in sorted(range(len(texts)), key=lambda i: len(texts[i])):
        batch.append(index)
        if len(batch) * len(texts[index]) >= characters:
            yield batch
            batch = []
    if batch:
        yield batch


def _examples(corpora: Mapping[str, Corpus]) -> tuple[list[str], dict[str, list[list[bool]]]]:
    """The common text of the corpora in sentences, and each corpus's word ends."""
    texts: list[str] = []
    ends: dict[str, list[list[bool]]] = {name: [] for name in corpora}
    for lines in zip(*corpora.values(), strict=True):
        text = "".join(lines[0])
        cuts = [set(accumulate(map(len, words))) for words in lines]
        start = 0
        for stop in range(1, len(text) + 1):
            closes = text[stop - 1] in "。！？；" and text[stop : stop + 1] not in "”）"
            pause = text[stop - 1] in "，、" and stop - start > 80
            if closes or pause or stop == len(text) or stop - start == LONGEST:
                texts.append(text[start:stop])
                for name, cut in zip(corpora, cuts, strict=True):
                    ends[name].append([i + 1 in cut for i in range(start, stop)])
                start = stop
    return texts, ends


def tuned(standards: Mapping[str, Corpus], probes: Mapping[str, Corpus], path: Path) -> Teacher:
    """The teacher, trained on corpora that segment one text, or read back from `path`."""
    torch.manual_seed(0)
    teacher = Teacher(list(standards), list(probes))
    if path.exists():
        teacher.load_state_dict(torch.load(path, weights_only=True))
        return teacher
    texts, ends = _examples({**standards, **probes})
    batches = list(_batches(texts, 1200))
    rng = random.Random(0)
    plan = [batch for _ in range(EPOCHS) for batch in rng.sample(batches, len(batches))]
    groups = [
        {"params": [p for p in teacher.bert.parameters() if p.requires_grad], "lr": 1.2e-4},
        {"params": [*teacher.matches.parameters(), *teacher.heads.parameters()], "lr": 1e-3},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1 - step / len(plan))
    )
    began, recent = time.monotonic(), 0.0
    for step, batch in enumerate(plan):
        with torch.autocast("cpu", torch.bfloat16):
            logits = teacher([texts[i] for i in batch])
        lengths = torch.tensor([len(texts[i]) for i in batch])
        real = torch.arange(int(lengths.max())) < lengths[:, None]
        losses = [
            nn.functional.binary_cross_entropy_with_logits(
                values[real], torch.tensor([float(end) for i in batch for end in ends[name][i]])
            )
            for name, values in logits.items()
        ]
        optimiser.zero_grad()
        torch.stack(losses).sum().backward()
        optimiser.step()
        schedule.step()
        recent += losses[0].item() / 100
        if step % 100 == 99:
            seconds = time.monotonic() - began
            print(f"teacher {step + 1}/{len(plan)}: loss {recent:.4f}, {seconds:.0f} s", flush=True)
            recent = 0.0
    torch.save(teacher.state_dict(), path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)
    return teacher


def score(teacher: Teacher, texts: Sequence[str]) -> dict[str, npt.NDArray[np.uint8]]:
    """Per head, the chance in 255ths that a word ends at each character of the joined texts."""
    teacher.to(torch.bfloat16).eval()
    starts = [0, *accumulate(map(len, texts))]
    scores = {name: np.zeros(starts[-1], np.uint8) for name in teacher.heads}
    with torch.inference_mode():
        for batch in _batches(texts, 1500):
            for name, logits in teacher([texts[i] for i in batch]).items():
                rows = (logits.sigmoid() * 255).round().numpy()
                for index, row in zip(batch, rows, strict=True):
                    scores[name][starts[index] : starts[index + 1]] = row[: len(texts[index])]
    return scores
