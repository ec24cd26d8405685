"""The teacher: a BiLSTM over BERT's frozen vectors and word-list matches, scoring raw text.

It has a head for each segmentation standard, one for parts of speech and one for names.
"""

import io
import os
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

import names
from cwsrs._io.writing import write_bytes
from cwsrs.formats import Sentence
from encoder import WIDTH, Encoder
from hints import FOLDS, Hints
from resources import LONGEST

EPOCHS = 4
BATCH_CHARACTERS = 1100
UNITS = 192
CHECKPOINT_STEPS = 200
# A character is outside any name (0), or has one of four positions in a name of some kind.
NAME_LABELS = 1 + 4 * len(names.KINDS)


class Example(NamedTuple):
    text: str
    fold: int
    # Per character: for each standard, whether a word ends; under "tags", the part of speech;
    # under "names", a bit for each label that would be right. A corpus may lack some of these.
    targets: dict[str, list[int]]


class Teacher(nn.Module):
    def __init__(self, standards: Sequence[str], tags: int, hints: Hints, symbols: int) -> None:
        super().__init__()
        self.hints = hints
        self.context = nn.Sequential(nn.LayerNorm(WIDTH), nn.Dropout(0.1), nn.Linear(WIDTH, 256))
        self.symbols = nn.Embedding(symbols, 64)
        self.hint_rows = nn.Embedding(hints.rows, 256)
        nn.init.normal_(self.symbols.weight, std=0.1)
        nn.init.normal_(self.hint_rows.weight, std=0.02)
        self.dropout = nn.Dropout(0.15)
        self.lstm = nn.LSTM(256 + 64, UNITS, 2, batch_first=True, bidirectional=True, dropout=0.15)
        self.ends = nn.Sequential(nn.Linear(4 * UNITS, 128), nn.GELU())
        self.heads = nn.ModuleDict({name: nn.Linear(128, 1) for name in standards})
        self.tagger = nn.Linear(2 * UNITS, tags)
        self.names = nn.Linear(2 * UNITS, NAME_LABELS)

    def matches(self, batch: Sequence[Example]) -> np.ndarray:
        """Pairs of a position in the flattened batch and a row of `hint_rows`."""
        stride = len(batch[0].text) + 2
        found = [
            (row * stride + at + 1, hint)
            for row, (text, fold, _) in enumerate(batch)
            for at, hint in self.hints.find(text, fold)
        ]
        return np.array(found, np.int32).reshape(-1, 2)

    def forward(self, ids: Tensor, states: np.ndarray, matches: np.ndarray) -> dict[str, Tensor]:
        """Each head's logits at each character of texts of one length."""
        pairs = torch.from_numpy(matches).long()
        if self.training:
            pairs = pairs[torch.rand(len(pairs)) >= 0.1]
        inputs = self.context(torch.from_numpy(states).float())
        hinted = inputs.flatten(0, 1).index_add(0, pairs[:, 0], self.hint_rows(pairs[:, 1]))
        inputs = torch.cat([hinted.view_as(inputs), self.symbols(ids)], -1)
        outputs = self.dropout(self.lstm(self.dropout(inputs))[0])
        own = outputs[:, 1:-1]
        gaps = self.ends(torch.cat([own, outputs[:, 2:]], -1))
        ends = {name: head(gaps)[..., 0] for name, head in self.heads.items()}
        return ends | {"tags": self.tagger(own), "names": self.names(own)}


def _batches(examples: Sequence[Example]) -> Iterator[list[int]]:
    """Indices of examples of one length and one corpus, so that nothing needs padding."""

    def kind(index: int) -> tuple[int, int]:
        return len(examples[index].text), len(examples[index].targets)

    order = random.Random(0).sample(range(len(examples)), len(examples))
    for (length, _), alike in groupby(sorted(order, key=kind), key=kind):
        indices = list(alike)
        count = -(-len(indices) * (length + 2) // BATCH_CHARACTERS)
        yield from (indices[first::count] for first in range(count))


def _on_all_cores(work: Callable[[Any], object], items: Iterable[Any]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(work, items))


def _name_labels(length: int, spans: Iterable[names.Span], outside: int) -> list[int]:
    labels = [outside] * length
    for start, end, tag in spans:
        if tag == "j":  # An abbreviation, such as 北大 or 环保, may or may not be a name.
            labels[start:end] = [(1 << NAME_LABELS) - 1] * (end - start)
        elif tag in names.KINDS:
            first = 1 + 4 * names.KINDS.index(tag)
            for at in range(start, end):
                labels[at] = 1 << (first + 2 * (at == start) + (at == end - 1))
    return labels


def _sentences(text: str, fold: int, targets: Mapping[str, list[int]]) -> Iterator[Example]:
    start = 0
    for stop in range(1, len(text) + 1):
        closes = text[stop - 1] in "。！？；" and text[stop : stop + 1] not in "”）"
        pause = text[stop - 1] in "，、" and stop - start > 50
        if closes or pause or stop == len(text) or stop - start == LONGEST:
            own = {name: values[start:stop] for name, values in targets.items()}
            yield Example(text[start:stop], fold, own)
            start = stop


def _examples(
    standards: Mapping[str, Sequence[Sentence]], tags: Sequence[str], bio: Path, hints: Hints
) -> Iterator[Example]:
    """The standards segment one text. Tags and names are those of the last."""
    for number, lines in enumerate(zip(*standards.values(), strict=True)):
        targets = {
            name: [int(at == len(word) - 1) for word in line.words for at in range(len(word))]
            for name, line in zip(standards, lines, strict=True)
        }
        text, last = "".join(lines[-1].words), lines[-1]
        tagged = zip(last.words, last.tags or (), strict=True)
        targets["tags"] = [tags.index(tag) for word, tag in tagged for _ in word]
        targets["names"] = _name_labels(len(text), names.spans(last), outside=1)
        yield from _sentences(text, hints.fold(number), targets)
    # This corpus does not mark the names that are `nz`.
    outside = 1 | 0b1111 << (1 + 4 * names.KINDS.index("nz"))
    for text, spans in names.read_bio(bio):
        yield from _sentences(text, FOLDS, {"names": _name_labels(len(text), spans, outside)})


def _loss(logits: Mapping[str, Tensor], batch: Sequence[Example]) -> Tensor:
    loss = torch.zeros(())
    for name in batch[0].targets:
        gold, own = torch.tensor([example.targets[name] for example in batch]), logits[name]
        if name == "names":
            wrong = (gold[..., None] >> torch.arange(NAME_LABELS)) & 1 == 0
            loss += (own.logsumexp(-1) - own.masked_fill(wrong, -1e4).logsumexp(-1)).sum()
        elif name == "tags":
            loss += 0.5 * nn.functional.cross_entropy(own.mT, gold, reduction="sum")
        else:
            binary = nn.functional.binary_cross_entropy_with_logits
            loss += binary(own, gold.float(), reduction="sum")
    return loss / BATCH_CHARACTERS


def _save(path: Path, save: Callable[[io.BytesIO], object]) -> None:
    save(file := io.BytesIO())
    write_bytes(path, file.getvalue())


class Trained:
    """The teacher, trained or read back from `work`. A run that was stopped resumes."""

    def __init__(
        self,
        standards: Mapping[str, Sequence[Sentence]],
        tags: Sequence[str],
        bio: Path,
        data: Path,
        work: Path,
    ) -> None:
        torch.manual_seed(0)
        torch.set_num_threads(1)
        hints = Hints([line.words for line in next(iter(standards.values()))], data)
        self.encoder = Encoder()
        self.teacher = Teacher(list(standards), len(tags), hints, len(self.encoder.vocabulary))
        if not (path := work / "teacher.pt").exists():
            self._train(list(_examples(standards, tags, bio, hints)), work)
            _save(path, lambda file: torch.save(self.teacher.state_dict(), file))
        self.teacher.load_state_dict(torch.load(path, weights_only=True))
        self.teacher.eval()

    def _inputs(self, batch: Sequence[Example]) -> tuple[Tensor, np.ndarray, np.ndarray]:
        ids = self.encoder.ids([example.text for example in batch])
        return ids, self.encoder.states(ids), self.teacher.matches(batch)

    def _train(self, examples: Sequence[Example], work: Path) -> None:
        batches = [[examples[i] for i in batch] for batch in _batches(examples)]
        paths = [work / "inputs" / f"{number}.npz" for number in range(len(batches))]
        paths[0].parent.mkdir(exist_ok=True)

        def encode(number: int) -> None:
            if not paths[number].exists():
                inputs = self._inputs(batches[number])
                _save(paths[number], lambda file: np.savez(file, *inputs))

        print(f"encoding {len(batches)} batches", flush=True)
        _on_all_cores(encode, range(len(batches)))

        # The corpus of names alone is small, so it comes twice an epoch.
        epoch = [*range(len(batches))]
        epoch += [number for number in epoch if len(batches[number][0].targets) == 1]
        rng = random.Random(0)
        plan = [number for _ in range(EPOCHS) for number in rng.sample(epoch, len(epoch))]
        teacher, checkpoint, done, recent = self.teacher, work / "checkpoint.pt", 0, 0.0
        optimiser = torch.optim.AdamW(teacher.parameters(), weight_decay=0.05, fused=True)
        if checkpoint.exists():
            done, weights, moments = torch.load(checkpoint, weights_only=True)
            teacher.load_state_dict(weights)
            optimiser.load_state_dict(moments)
        for step, number in enumerate(plan[done:], done + 1):
            torch.manual_seed(step)
            optimiser.param_groups[0]["lr"] = 2.5e-3 * min(step / 150, 1 - step / len(plan))
            ids, states, matches = np.load(paths[number]).values()
            loss = _loss(teacher(torch.from_numpy(ids), states, matches), batches[number])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
            optimiser.step()
            recent += loss.item() / CHECKPOINT_STEPS
            if step % CHECKPOINT_STEPS == 0:
                state = step, teacher.state_dict(), optimiser.state_dict()
                _save(checkpoint, lambda file, state=state: torch.save(state, file))
                print(f"teacher {step}/{len(plan)}: loss {recent:.4f}", flush=True)
                recent = 0.0

    def score(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """For each character of the texts, end to end: each head's probabilities in 255ths."""
        examples = [Example(text, FOLDS, {}) for text in texts]
        starts = [0, *accumulate(map(len, texts))]
        widths = {"tags": (self.teacher.tagger.out_features,), "names": (NAME_LABELS,)}
        widths |= dict.fromkeys(self.teacher.heads, ())
        scores = {name: np.zeros((starts[-1], *width), np.uint8) for name, width in widths.items()}

        def score(batch: list[int]) -> None:
            with torch.inference_mode():
                heads = self.teacher(*self._inputs([examples[i] for i in batch]))
            for name, logits in heads.items():
                rows = (logits.softmax(-1) if widths[name] else logits.sigmoid()) * 255
                for index, row in zip(batch, rows.round().numpy(), strict=True):
                    scores[name][starts[index] : starts[index + 1]] = row

        _on_all_cores(score, _batches(examples))
        return scores
