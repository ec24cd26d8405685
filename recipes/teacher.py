"""The teacher: the first layers of BERT, tuned on People's Daily, scoring raw text.

It has one head per segmentation standard, and learns parts of speech on the side.
"""

import io
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor, nn
from transformers import AutoTokenizer, BertModel

from cwsrs._io.writing import write_bytes
from cwsrs.formats import Sentence
from hints import FOLDS, Hints
from resources import LONGEST

BERT = "google-bert/bert-base-chinese"
LAYERS = 8
# A frozen layer takes a third of the time of a tuned one.
FROZEN = 3
EPOCHS = 2
HINT_DROPOUT = 0.1
# BERT's vocabulary lacks these marks.
SPELLING = str.maketrans("“”‘’—…", "「」『』-.")


class Example(NamedTuple):
    text: str
    fold: int
    # Per standard, whether a word ends at each character; under "tags", its part of speech.
    targets: dict[str, list[int]]


class Teacher(nn.Module):
    def __init__(self, standards: Sequence[str], tags: int, hints: Hints) -> None:
        super().__init__()
        # On a CPU, eager attention has the faster backward pass.
        self.bert = BertModel.from_pretrained(
            BERT,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",
        )
        self.bert.embeddings.requires_grad_(False)
        self.bert.encoder.layer[:FROZEN].requires_grad_(False)
        width = self.bert.config.hidden_size
        self.hints = hints
        self.hint_rows = nn.Linear(hints.rows, width, bias=False)
        nn.init.zeros_(self.hint_rows.weight)
        self.tagger = nn.Linear(width, tags)
        self.heads = nn.ModuleDict(
            {
                name: nn.Sequential(nn.Linear(2 * width, 256), nn.GELU(), nn.Linear(256, 1))
                for name in standards
            }
        )
        self.vocabulary: dict[str, int] = AutoTokenizer.from_pretrained(BERT).get_vocab()

    def forward(self, examples: Sequence[Example]) -> tuple[dict[str, Tensor], Tensor]:
        """Per standard, the logit that a word ends at each character; and its tags' logits."""
        vocabulary = self.vocabulary
        ids = np.zeros((len(examples), max(len(e.text) for e in examples) + 2), np.int64)
        flags = torch.zeros((*ids.shape, self.hints.rows), dtype=torch.bfloat16)
        found = []
        for row, (text, fold, _) in enumerate(examples):
            spelt = text.translate(self.hints.narrow).translate(SPELLING)
            symbols = ["[CLS]", *map(str.lower, spelt), "[SEP]"]
            ids[row, : len(symbols)] = [vocabulary.get(s, vocabulary["[UNK]"]) for s in symbols]
            found += [(row, at + 1, hint) for at, hint in self.hints.find(text, fold)]
        places = torch.tensor(found, dtype=torch.int64).reshape(-1, 3)
        if self.training:
            places = places[torch.rand(len(places)) >= HINT_DROPOUT]
        flags[places.unbind(1)] = 1

        symbol_ids = torch.from_numpy(ids)
        padding = (symbol_ids == 0)[:, None, None, :].to(torch.bfloat16) * -1e4
        states = self.bert.embeddings(symbol_ids)
        for depth, layer in enumerate(self.bert.encoder.layer):
            states = layer(states + self.hint_rows(flags) if depth == FROZEN else states, padding)
        gaps = torch.cat([states[:, 1:-1], states[:, 2:]], -1)
        ends = {name: head(gaps)[..., 0].float() for name, head in self.heads.items()}
        return ends, self.tagger(states[:, 1:-1]).float()

    def score(self, texts: Sequence[str]) -> dict[str, npt.NDArray[np.uint8]]:
        """Per standard, the chance in 255ths that a word ends at each character of the texts."""
        examples = [Example(text, FOLDS, {}) for text in texts]
        starts = [0, *accumulate(map(len, texts))]
        scores = {name: np.zeros(starts[-1], np.uint8) for name in self.heads}
        with torch.inference_mode():
            for batch in _batches(examples):
                ends, _ = self([examples[i] for i in batch])
                for name, logits in ends.items():
                    rows = (logits.sigmoid() * 255).round().numpy()
                    for index, row in zip(batch, rows, strict=True):
                        scores[name][starts[index] : starts[index + 1]] = row[: len(texts[index])]
        return scores


def _batches(examples: Sequence[Example]) -> Iterator[list[int]]:
    """Indices of examples of like length, about 1,800 characters a batch."""
    batch: list[int] = []
    for index in sorted(range(len(examples)), key=lambda i: len(examples[i].text)):
        batch.append(index)
        if len(batch) * (len(examples[index].text) + 2) >= 1800:
            yield batch
            batch = []
    if batch:
        yield batch


def _examples(
    corpora: Mapping[str, Sequence[Sentence]], tags: Sequence[str], hints: Hints
) -> Iterator[Example]:
    """The common text of the corpora in sentences, with word ends and the first corpus's tags."""
    for number, lines in enumerate(zip(*corpora.values(), strict=True)):
        text = "".join(lines[0].words)
        targets = {
            name: [int(at == len(word) - 1) for word in line.words for at in range(len(word))]
            for name, line in zip(corpora, lines, strict=True)
        }
        tagged = zip(lines[0].words, lines[0].tags or (), strict=True)
        targets["tags"] = [tags.index(tag) for word, tag in tagged for _ in word]
        start = 0
        for stop in range(1, len(text) + 1):
            closes = text[stop - 1] in "。！？；" and text[stop : stop + 1] not in "”）"
            pause = text[stop - 1] in "，、" and stop - start > 80
            if closes or pause or stop == len(text) or stop - start == LONGEST:
                own = {name: values[start:stop] for name, values in targets.items()}
                yield Example(text[start:stop], hints.fold(number), own)
                start = stop


def _loss(teacher: Teacher, batch: Sequence[Example]) -> Tensor:
    def gold(name: str) -> Tensor:
        return torch.tensor([value for example in batch for value in example.targets[name]])

    ends, tags = teacher(batch)
    lengths = torch.tensor([len(example.text) for example in batch])
    real = torch.arange(int(lengths.max())) < lengths[:, None]
    loss = 0.2 * nn.functional.cross_entropy(tags[real], gold("tags"))
    for name, logits in ends.items():
        loss += nn.functional.binary_cross_entropy_with_logits(logits[real], gold(name).float())
    return loss


def _train(teacher: Teacher, examples: Sequence[Example]) -> None:
    """The passes run in bfloat16; the optimiser keeps weights of its own in float32."""
    batches = list(_batches(examples))
    rng = random.Random(0)
    plan = [batch for _ in range(EPOCHS) for batch in rng.sample(batches, len(batches))]
    weights = {name: w for name, w in teacher.named_parameters() if w.requires_grad}
    exact = {name: weight.detach().float() for name, weight in weights.items()}
    groups = [
        {"params": [weight], "lr": 1.2e-4 if name.startswith("bert.") else 1e-3}
        for name, weight in exact.items()
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1 - step / len(plan))
    )
    for weight in exact.values():
        weight.grad = torch.zeros_like(weight)
    began, recent = time.monotonic(), 0.0
    teacher.train()
    for step, batch in enumerate(plan, 1):
        loss = _loss(teacher, [examples[i] for i in batch])
        slopes = torch.autograd.grad(loss, list(weights.values()))
        with torch.no_grad():
            for weight, slope in zip(exact.values(), slopes, strict=True):
                weight.grad.copy_(slope)
            optimiser.step()
            for name, weight in weights.items():
                weight.copy_(exact[name])
        schedule.step()
        recent += loss.item() / 50
        if step % 50 == 0:
            seconds = time.monotonic() - began
            print(f"teacher {step}/{len(plan)}: loss {recent:.4f}, {seconds:.0f} s", flush=True)
            recent = 0.0


def tuned(corpora: Mapping[str, Sequence[Sentence]], path: Path) -> Teacher:
    """The teacher, trained on corpora that segment one text, or read back from `path`."""
    torch.manual_seed(0)
    first = next(iter(corpora.values()))
    tags = sorted({tag for line in first for tag in line.tags or ()})
    hints = Hints([line.words for line in first])
    teacher = Teacher(list(corpora), len(tags), hints).to(torch.bfloat16)
    if path.exists():
        teacher.load_state_dict(torch.load(path, weights_only=True))
    else:
        _train(teacher, list(_examples(corpora, tags, hints)))
        torch.save(teacher.state_dict(), file := io.BytesIO())
        write_bytes(path, file.getvalue())
    return teacher.eval()
