"""The teacher: BERT, tuned to give boundaries, required boundaries, tags and names."""

import io
import os
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoTokenizer, BertModel

from cwsrs._io.writing import write_bytes
from lessons import NAME_LABELS, UNKNOWN, Lesson
from resources import narrowing

BERT = "google-bert/bert-base-chinese"
REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
FROZEN_LAYERS = 4
BATCH_CHARACTERS = 800
LEARNING_RATE, HEAD_LEARNING_RATE, WARM_UP_STEPS = 8e-5, 1e-3, 80
CHECKPOINT_STEPS = 200
# BERT's vocabulary lacks these marks, and the space.
SPELLING = str.maketrans("“”‘’—… ", "「」『』-._")


class Teacher(nn.Module):
    def __init__(self, tags: int) -> None:
        super().__init__()
        self.vocabulary = AutoTokenizer.from_pretrained(BERT, revision=REVISION).get_vocab()
        self.bert = BertModel.from_pretrained(BERT, revision=REVISION, add_pooling_layer=False)
        for frozen in (self.bert.embeddings, *self.bert.encoder.layer[:FROZEN_LAYERS]):
            frozen.requires_grad_(False)
        width = self.bert.config.hidden_size
        gaps = nn.Sequential(nn.Linear(2 * width, 256), nn.GELU(), nn.Linear(256, 2))
        self.heads = nn.ModuleDict(
            {"gaps": gaps, "tags": nn.Linear(width, tags), "names": nn.Linear(width, NAME_LABELS)}
        )
        # So few steps learn more with no dropout.
        self.eval()

    def forward(self, texts: Sequence[str]) -> dict[str, Tensor]:
        """The logits of each answer of a `Lesson`, at each character of texts of one length."""
        unknown = self.vocabulary["[UNK]"]
        spelt = (text.translate(narrowing()).translate(SPELLING) for text in texts)
        rows = (["[CLS]", *map(str.lower, text), "[SEP]"] for text in spelt)
        ids = torch.tensor([[self.vocabulary.get(s, unknown) for s in row] for row in rows])
        states = self.bert(ids).last_hidden_state
        own, following = states[:, 1:-1], states[:, 2:]
        ends, required = self.heads["gaps"](torch.cat([own, following], -1)).float().unbind(-1)
        others = {name: self.heads[name](own).float() for name in ("tags", "names")}
        return {"ends": ends, "required": required} | others

    def score(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """For each character of the texts, end to end: each answer's probabilities in 255ths."""
        starts = [0, *accumulate(map(len, texts))]
        widths = {"ends": (), "required": ()}
        widths |= {name: (self.heads[name].out_features,) for name in ("tags", "names")}
        scores = {name: np.zeros((starts[-1], *width), np.uint8) for name, width in widths.items()}

        def score(batch: list[int]) -> None:
            with torch.inference_mode():
                answers = self([texts[index] for index in batch])
            for name, logits in answers.items():
                rows = (logits.softmax(-1) if widths[name] else logits.sigmoid()) * 255
                for index, row in zip(batch, rows.round().numpy(), strict=True):
                    scores[name][starts[index] : starts[index + 1]] = row

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(score, _batches(texts)))
        return scores


def _batches(texts: Sequence[str]) -> Iterator[list[int]]:
    """Indices of texts of one length, so that nothing needs padding."""
    order = random.Random(len(texts)).sample(range(len(texts)), len(texts))
    order.sort(key=lambda index: len(texts[index]))
    for length, alike in groupby(order, key=lambda index: len(texts[index])):
        indices = list(alike)
        count = -(-len(indices) * (length + 2) // BATCH_CHARACTERS)
        yield from (indices[first::count] for first in range(count))


def _loss(answers: dict[str, Tensor], batch: Sequence[Lesson]) -> Tensor:
    loss = torch.zeros(())
    for name, logits in answers.items():
        gold = torch.from_numpy(np.stack([getattr(lesson, name) for lesson in batch]))
        logits, gold = logits[gold != UNKNOWN], gold[gold != UNKNOWN]
        if name == "names":
            wrong = (gold[:, None] >> torch.arange(NAME_LABELS)) & 1 == 0
            loss += (logits.logsumexp(-1) - logits.masked_fill(wrong, -1e4).logsumexp(-1)).sum()
        elif name == "tags":
            loss += 0.5 * functional.cross_entropy(logits, gold, reduction="sum")
        else:
            binary = functional.binary_cross_entropy_with_logits
            loss += binary(logits, gold.float(), reduction="sum")
    return loss / BATCH_CHARACTERS


def _save(path: Path, state: object) -> None:
    torch.save(state, file := io.BytesIO())
    write_bytes(path, file.getvalue())


def _train(teacher: Teacher, epochs: Sequence[Sequence[Lesson]], checkpoint: Path) -> None:
    plan: list[list[Lesson]] = []
    for lessons in epochs:
        batches = [[lessons[i] for i in own] for own in _batches([own.text for own in lessons])]
        plan += random.Random(len(plan)).sample(batches, len(batches))
    groups = [{"params": teacher.bert.parameters()}, {"params": teacher.heads.parameters()}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    done, recent = 0, 0.0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        teacher.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step, batch in enumerate(plan[done:], done + 1):
        rates = zip(optimiser.param_groups, (LEARNING_RATE, HEAD_LEARNING_RATE), strict=True)
        for group, rate in rates:
            group["lr"] = rate * min(step / WARM_UP_STEPS, 1 - step / len(plan))
        with torch.autocast("cpu", torch.bfloat16):
            answers = teacher([lesson.text for lesson in batch])
        loss = _loss(answers, batch)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimiser.step()
        recent += loss.item() / CHECKPOINT_STEPS
        if step % CHECKPOINT_STEPS == 0:
            _save(checkpoint, (step, teacher.state_dict(), optimiser.state_dict()))
            print(f"teacher {step}/{len(plan)}: loss {recent:.4f}", flush=True)
            recent = 0.0


def trained(epochs: Sequence[Sequence[Lesson]], tags: int, work: Path) -> Teacher:
    """The teacher, trained or read back from `work`. A run that was stopped resumes."""
    torch.manual_seed(0)
    # PyTorch's threads spin while they wait, which wastes most of a machine that has other work.
    torch.set_num_threads(1)
    teacher, path = Teacher(tags), work / "teacher.pt"
    if not path.exists():
        _train(teacher, epochs, work / "checkpoint.pt")
        _save(path, teacher.state_dict())
    teacher.load_state_dict(torch.load(path))
    return teacher.bfloat16()
