"""The accuracy and speed of cwsrs and of other segmenters, as tables and a plot."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import cwsrs
from cwsrs.evaluation.scoring import Scores
from cwsrs.formats import Sentence
from report import PAGE, WRITE_HELP, publish, table
from timing import each, fastest

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
import corpora
import labels
import measures
from measures import NAME_SETS, TERM_SETS, names_f, terms_whole

FIGURE = PAGE.parent / "figures/peers.png"
GOLD_SETS = {"test": corpora.GOLD_SETS, "dev": {"GSDSimp": corpora.GSD_DEV}}
Cut = Callable[[str], list[str]]
Tagged = Iterable[tuple[str, str]]


class Tool(NamedTuple):
    cut: Cut
    tag: Callable[[str], Tagged] | None = None
    """With People's Daily's tags for names: `nr`, `ns` and `nt`."""
    coarse_cut: Cut | None = None


def _cwsrs() -> Tool:
    coarse = cwsrs.Segmenter(coarse=True)
    return Tool(cwsrs.cut, coarse.tag, coarse.cut)


def _rjieba() -> Tool:
    import rjieba

    return Tool(rjieba.cut, rjieba.tag)


def _jieba() -> Tool:
    import jieba.posseg

    jieba.setLogLevel("ERROR")
    return Tool(jieba.lcut, lambda text: [tuple(pair) for pair in jieba.posseg.cut(text)])


def _cutword() -> Tool:
    import cutword

    return Tool(cutword.Cutter().cutword)


def _thulac() -> Tool:
    import thulac

    cutter, tagger = thulac.thulac(seg_only=True), thulac.thulac()
    renamed = {"np": "nr", "ni": "nt"}

    def tag(text: str) -> Iterator[tuple[str, str]]:
        """Puts back the whitespace that THULAC drops, so that offsets stay right."""
        end = 0
        for word, label in tagger.cut(text):
            if (start := text.find(word, end)) >= 0:
                yield from [(text[end:start], "w"), (word, renamed.get(label, label))]
                end = start + len(word)

    return Tool(lambda text: [word for word, _ in cutter.cut(text)], tag)


def _wapic() -> Tool:
    import wapic

    return Tool(wapic.Segmenter().segment)


TOOLS = {
    "cwsrs": _cwsrs,
    "rjieba": _rjieba,
    "jieba": _jieba,
    "cutword": _cutword,
    "THULAC": _thulac,
    "wapic": _wapic,
}


def _speeds(tools: dict[str, Tool], data: Path) -> dict[str, float]:
    """Million characters a second, on every tenth line of People's Daily."""
    texts = ["".join(line.words) for line in corpora.read(data, corpora.PEOPLES_DAILY)[::10]]
    seconds = fastest({name: each(tool.cut, texts) for name, tool in tools.items()}, 3)
    return {name: sum(map(len, texts)) / seconds[name] / 1e6 for name in tools}


def _score(cut: Cut, gold: list[Sentence]) -> Scores:
    return cwsrs.score(gold, [cut("".join(line.words)) for line in gold], lenient=True)


def _with_means(title: str, sets: Iterable[str], rows: dict[str, list[float]]) -> str:
    return table([title, *sets, "Mean"], ([name, *row, mean(row)] for name, row in rows.items()))


def _names_and_terms(tools: dict[str, Tool], data: Path, split: str) -> Iterator[str]:
    names, terms = (
        [data / path.format(split=split) for path in sets.values()]
        for sets in (NAME_SETS, TERM_SETS)
    )
    taggers = {name: tool.tag for name, tool in tools.items() if tool.tag}
    found = {name: [names_f(path, tag) for path in names] for name, tag in taggers.items()}
    yield _with_means("Names F", NAME_SETS, found)
    cuts = {name: tool.coarse_cut or tool.cut for name, tool in tools.items()}
    whole = ([name, *(terms_whole(path, cut) for path in terms)] for name, cut in cuts.items())
    yield table(["Terms whole, %", *TERM_SETS], whole)


def _labelled(tools: dict[str, Tool], texts: list[labels.Labelled]) -> dict[str, list[str | float]]:
    import rjieba

    def row(tool: Tool) -> list[str | float]:
        coarse = tool.coarse_cut or tool.cut
        return [
            measures.errors(texts, tool.cut),
            measures.errors(texts, coarse) if tool.coarse_cut else "",
            measures.whole(texts, coarse),
            measures.kept(texts, coarse, lambda text: rjieba.cut(text, False)),
            measures.labelled_names_f(texts, tool.tag) if tool.tag else "",
        ]

    return {name: row(tool) for name, tool in tools.items()}


def _plot(speeds: dict[str, float], errors: dict[str, float]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, speed in speeds.items():
        point = speed, errors[name]
        axes.scatter(*point, color="C3" if name == "cwsrs" else "C0")
        axes.annotate(name, point, xytext=(0, 6), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="million characters a second, one thread")
    axes.set(ylabel="errors per 1,000 characters of today's text")
    axes.margins(0.12)
    axes.grid(alpha=0.3)
    figure.savefig(FIGURE, dpi=100)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that docs/data.md describes")
    add("--tools", nargs="+", choices=TOOLS, default=list(TOOLS), help="default: all")
    add("--split", choices=GOLD_SETS, default="test", help="choose settings by dev, never by test")
    add("--write", action="store_true", help=f"{WRITE_HELP}, and draw its plot")
    options = parser.parse_args()
    if options.write and options.split != "test":
        parser.error("--write is for the test sets")
    return options


def main() -> None:
    options = _options()
    tools = {name: TOOLS[name]() for name in options.tools}
    speeds, sets = _speeds(tools, options.data), GOLD_SETS[options.split]
    golds = [corpora.read(options.data, path) for path in sets.values()]
    scores = {name: [_score(tool.cut, gold) for gold in golds] for name, tool in tools.items()}
    f_words = {name: [100 * score.f_word for score in row] for name, row in scores.items()}
    straddles = {name: [score.straddles for score in row] for name, row in scores.items()}
    genres = labels.read(options.data / corpora.TODAY)
    if options.split == "dev":
        genres = labels.split(options.data / corpora.LABELLED)[1]
    today = _labelled(tools, [text for texts in genres.values() for text in texts])
    tables = [
        table(
            ["Today's text", "Errors", "In coarse mode", "Whole, %", "Kept, %", "Names F"],
            ([name, *row] for name, row in today.items()),
        ),
        _with_means("F", sets, f_words),
        _with_means("Straddles per 1,000 words", sets, straddles),
        *_names_and_terms(tools, options.data, options.split),
    ]
    publish("peers", tables, options.write, PAGE.with_name("model-card.md"))
    if options.write:
        _plot(speeds, {name: float(row[0]) for name, row in today.items()})


if __name__ == "__main__":
    main()
