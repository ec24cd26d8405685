"""Training and pretraining against the same networks batched in PyTorch.

PyTorch is given the best of several batch sizes. Its PSA leaves out Viterbi, which would only
slow it, and takes each character's best tag instead.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import torch
from torch import nn

import cwsrs
from cwsrs._io.rawtext import raw_blocks
from cwsrs.formats import read_corpus
from report import WRITE_HELP, publish, table

BATCHES = (256, 1024, 8192)


def windows_of(text: str) -> torch.Tensor:
    ids = {char: number for number, char in enumerate(dict.fromkeys(text))}
    return torch.tensor([ids[char] for char in text]).unfold(0, 5, 1)


def network(windows: torch.Tensor, hidden: int, outputs: int) -> nn.Module:
    vectors = nn.Embedding(int(windows.max()) + 1, 50)
    return nn.Sequential(
        vectors, nn.Flatten(), nn.Linear(250, hidden), nn.Sigmoid(), nn.Linear(hidden, outputs)
    )


def best_rate(
    count: int, optimiser: torch.optim.Optimizer, loss: Callable[[slice], torch.Tensor]
) -> float:
    def rate(batch: int) -> float:
        began, starts = time.perf_counter(), range(0, min(count, 600_000) - batch, batch)
        for start in starts:
            optimiser.zero_grad()
            loss(slice(start, start + batch)).backward()
            optimiser.step()
        return len(starts) * batch / (time.perf_counter() - began)

    return max(map(rate, BATCHES))


def supervised(path: Path) -> str:
    corpus = list(read_corpus(path))
    words = [word for sentence in corpus for word in sentence.words]
    windows = windows_of(f"^^{''.join(words)}$$")
    gold = torch.tensor([2 * (i == 0) + (i + 1 == len(w)) for w in words for i in range(len(w))])
    model = network(windows, 300, 4)

    def loss(part: slice) -> torch.Tensor:
        scores = model(windows[part])
        return (scores.max(1).values - scores.gather(1, gold[part, None])[:, 0]).mean()

    torch.set_num_threads(1)
    peer = len(gold) / best_rate(len(gold), torch.optim.SGD(model.parameters(), 0.02), loss)
    rows = [["PyTorch, PSA", peer]]
    for algorithm in ("psa", "sll"):
        history = cwsrs.train(corpus, preset="paper", algorithm=algorithm, epochs=2).history
        rows.append([f"cwsrs, {algorithm.upper()}", mean(epoch.seconds for epoch in history)])
    return table(["Training, one thread", "Seconds an epoch"], rows)


def pretraining(path: Path) -> str:
    windows = windows_of("".join(raw_blocks(path, "utf-8"))[:5_000_000])
    real = windows[torch.randperm(len(windows))[:600_000]]
    corrupt = real.clone()
    corrupt[:, 2] = real[torch.randperm(len(real)), 2]
    model = network(windows, 192, 1)

    def loss(part: slice) -> torch.Tensor:
        return (1 - model(real[part]) + model(corrupt[part])).relu().mean()

    rows = []
    for threads in (1, 2):
        torch.set_num_threads(threads)
        peer = best_rate(len(real), torch.optim.Adam(model.parameters(), 0.01, fused=True), loss)
        with TemporaryDirectory() as folder:
            ours = cwsrs.pretrain(path, Path(folder, "vectors"), passes=1, threads=threads)
        rows.append([threads, peer, ours.windows_per_second, f"{ours.held_out_loss:.4f}"])
    header = ["Pretraining threads", "PyTorch, windows/s", "cwsrs, windows/s", "Held-out loss"]
    return table(header, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("raw_text", type=Path)
    parser.add_argument("--write", action="store_true", help=WRITE_HELP)
    options = parser.parse_args()
    publish("training", [supervised(options.corpus), pretraining(options.raw_text)], options.write)
