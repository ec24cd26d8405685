"""The figures of docs/paper.md and docs/pretraining.md."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure


def sizes(
    setting: str,
    values: Sequence[int],
    curves: Mapping[tuple[str, str], Sequence[Mapping[str, float]]],
    path: Path,
) -> None:
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    measures = {"f_word": "Fword", "f_oov": "Foov", "f_pos": "Fpos"}
    for axes, (key, title) in zip(figure.subplots(1, 3), measures.items(), strict=True):
        for (task, algorithm), points in curves.items():
            if task == "joint" or key != "f_pos":
                style = ("C0" if task == "seg" else "C1") + ("o-" if algorithm == "sll" else "s--")
                label = f"{task.upper()}, {algorithm.upper()}"
                axes.plot(values, [point[key] for point in points], style, label=label)
        name = "window size" if setting == "window" else "hidden units"
        axes.set(title=title, xlabel=name, xticks=values)
        axes.grid(alpha=0.3)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right upper")
    figure.savefig(path, dpi=90)


def gains(words: Sequence[int], curves: Mapping[str, Sequence[float]], path: Path) -> None:
    figure = Figure(figsize=(5.5, 3.4), layout="constrained")
    axes = figure.subplots()
    for start in ("frozen", "tuned"):
        gain = [f - base for f, base in zip(curves[start], curves["random"], strict=True)]
        axes.plot(words, gain, "o-", label=start)
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set(xscale="log", xlabel="labelled words", ylabel="Fword over random embeddings")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=90)
