"""Speed against F for five segmenters, as a table and a plot: `python benches/peers.py DATA`."""

import sys
from pathlib import Path
from statistics import mean

import cutword
import jieba
import rjieba
import thulac
from matplotlib.figure import Figure

import cwsrs
from timing import each, fastest, machine, texts_of

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
import corpora

FIGURE = Path(__file__).parents[1] / "docs/figures/peers.png"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    jieba.setLogLevel("ERROR")
    lac = thulac.thulac(seg_only=True)
    tools = {
        "cwsrs": cwsrs.cut,
        "rjieba": rjieba.cut,
        "jieba": jieba.lcut,
        "cutword": cutword.Cutter().cutword,
        "THULAC": lambda text: [word for word, _ in lac.cut(text)],
    }
    texts = texts_of(data / corpora.PEOPLES_DAILY)[::10]
    seconds = fastest({name: each(cut, texts) for name, cut in tools.items()}, rounds=3)
    golds = [corpora.read(data, name) for name in corpora.GOLD_SETS.values()]

    print(f"{machine()}\n| | M characters/s | {' | '.join(corpora.GOLD_SETS)} | Mean |")
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, cut in tools.items():
        systems = ([list(cut("".join(s.words))) for s in gold] for gold in golds)
        scores = [
            100 * cwsrs.score(g, s, lenient=True).f_word
            for g, s in zip(golds, systems, strict=True)
        ]
        point = sum(map(len, texts)) / seconds[name] / 1e6, mean(scores)
        print(
            f"| {name} | {point[0]:.2f} | {' | '.join(f'{f:.1f}' for f in [*scores, point[1]])} |"
        )
        axes.scatter(*point, color="C3" if name == "cwsrs" else "C0")
        axes.annotate(name, point, xytext=(0, 6), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="million characters a second, one thread")
    axes.set(ylabel="mean F over the six gold sets")
    axes.margins(0.12)
    axes.grid(alpha=0.3)
    figure.savefig(FIGURE, dpi=100)


if __name__ == "__main__":
    main()
