"""Whole processes: the start, and the command line against a Python loop over rjieba."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path

from report import ratios, table
from timing import processes
from workload import Workload

_LOOP = """
import sys, rjieba
sys.stdout.reconfigure(encoding="utf-8")
for line in open(sys.argv[1], encoding="utf-8"):
    text = line.rstrip("\\n")
    sys.stdout.write(" ".join({}) + "\\n")
"""
CUT_LOOP = _LOOP.format("rjieba.cut(text)")
TAG_LOOP = _LOOP.format('map("/".join, rjieba.tag(text))')

_EXTRACT = """
import sys, jieba.analyse
jieba.setLogLevel("ERROR")
file = open(sys.argv[1], encoding="utf-8")
for document in {}:
    print(ascii(jieba.analyse.extract_tags(document)))
"""
EXTRACT_FROM_FILE = _EXTRACT.format("[file.read()]")
EXTRACT_FROM_LINES = _EXTRACT.format("file")
SEGMENT = ["-m", "cwsrs", "segment"]


def _pairs(work: Workload, pairs: dict[tuple[str, str], list[list[object]]], rounds: int) -> str:
    """`pairs` has our command and its twin's, under their titles."""
    commands = {
        (titles, side): command for titles in pairs for side, command in enumerate(pairs[titles])
    }
    usage, rows = processes(commands, work.rounds(rounds)), []
    for titles in pairs:
        ours, twin = usage[titles, 0], usage[titles, 1]
        times = [ours.seconds * 1000, twin.seconds * 1000]
        rows.append([*titles, twin.seconds / ours.seconds, *times, ours.megabytes, twin.megabytes])
    header = ["A new process", "Twin", "Times as fast", "ms", "Twin's ms", "Peak MB", "Twin's MB"]
    return table(header, rows)


def start(work: Workload) -> Iterator[str]:
    line = work.file("line.txt", [text := "我们喜欢北京"])
    pairs: dict[tuple[str, str], list[list[object]]] = {
        (f"Import and first `{call}`", "rjieba"): [
            ["-c", f"import {name}; {name}.{call}({text!r})"] for name in ("cwsrs", "rjieba")
        ]
        for call in ("cut", "tag")
    }
    pairs["`cwsrs segment` of one line", "A loop over `rjieba.cut`"] = [
        [*SEGMENT, line],
        ["-c", CUT_LOOP, line],
    ]
    yield _pairs(work, pairs, rounds=11)


def _csv(work: Workload, name: str, texts: list[str]) -> Path:
    with (path := work.folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    return path


def _jsonl(work: Workload, name: str, texts: list[str]) -> Path:
    rows = ({"id": number, "text": text} for number, text in enumerate(texts))
    return work.file(f"{name}.jsonl", [json.dumps(row, ensure_ascii=False) for row in rows])


def _segment_rows(work: Workload, kind: str) -> dict[str, dict[str, list[object]]]:
    """The commands by their titles, under the title of their twin, which comes first."""
    texts = work.sample(kind, 1_000_000)
    plain = work.file(f"{kind}.txt", texts)
    segment, column = [*SEGMENT, "--threads", 1], ["--column", "text"]
    return {
        (twin := "A loop over `rjieba.cut`"): {
            twin: ["-c", CUT_LOOP, plain],
            "`segment`": [*segment, plain],
            "`segment --coarse`": [*segment, plain, "--coarse"],
            "`segment --terms`": [*segment, plain, "--terms"],
            "`segment --column`, CSV": [*segment, _csv(work, kind, texts), *column],
            "`segment --column`, JSON Lines": [*segment, _jsonl(work, kind, texts), *column],
        },
        (twin := "A loop over `rjieba.tag`"): {
            twin: ["-c", TAG_LOOP, plain],
            "`segment --pos`": [*segment, plain, "--pos"],
            "`entities`": ["-m", "cwsrs", "entities", "--threads", 1, plain],
        },
    }


def commands(work: Workload) -> Iterator[str]:
    rows = {kind: _segment_rows(work, kind) for kind in work.kinds}
    runs = {
        (kind, title): command
        for kind in rows
        for group in rows[kind].values()
        for title, command in group.items()
    }
    seconds = {key: usage.seconds for key, usage in processes(runs, work.rounds(3)).items()}
    titles = {twin: list(group)[1:] for twin, group in rows[work.kinds[0]].items()}
    yield ratios(work.kinds, titles, seconds)

    news = work.file("article.txt", work.sample("news", 300_000))
    headlines = work.file("titles.txt", work.sample("headlines", 300_000))
    keywords, twin = ["-m", "cwsrs", "keywords", "--threads", 1], "jieba's `extract_tags`"
    pairs: dict[tuple[str, str], list[list[object]]] = {
        ("`keywords` of news", twin): [[*keywords, news], ["-c", EXTRACT_FROM_FILE, news]],
        ("`keywords --lines` of headlines", twin): [
            [*keywords, headlines, "--lines"],
            ["-c", EXTRACT_FROM_LINES, headlines],
        ],
    }
    yield _pairs(work, pairs, rounds=2)


def _all_news(work: Workload) -> list[str]:
    return work.sample("news", sum(map(len, work.texts["news"])))


def files(work: Workload) -> Iterator[str]:
    """Ten copies of People's Daily are 55 MB."""
    news, column = _all_news(work), ["--column", "text"]
    plain, one = work.file("large.txt", news, 10), ["--threads", 1]
    runs: dict[str, list[object]] = {
        "A loop over `rjieba.cut`": ["-c", CUT_LOOP, plain],
        "`segment`": [*SEGMENT, plain, *one],
        "`segment`, two threads": [*SEGMENT, plain, "--threads", 2],
        "`segment --coarse`": [*SEGMENT, plain, "--coarse", *one],
        "`segment --column`, CSV": [*SEGMENT, _csv(work, "large", news * 10), *column, *one],
        "A loop over `rjieba.tag`": ["-c", TAG_LOOP, plain],
        "`segment --pos`": [*SEGMENT, plain, "--pos", *one],
        "`entities`": ["-m", "cwsrs", "entities", plain, *one],
        "`discover`": ["-m", "cwsrs", "discover", plain, *one],
    }
    yield table(
        [f"{plain.stat().st_size / 1e6:.0f} MB of news", "Seconds", "Peak MB"],
        ([title, *run] for title, run in processes(runs, work.rounds(2)).items()),
    )


def sizes(work: Workload) -> Iterator[str]:
    """How memory grows with the input."""
    news, column = _all_news(work), ["--column", "text"]
    inputs = {
        "Plain text": [work.file("huge.txt", news, 100)],
        "Plain text in GBK": [work.file("gbk.txt", news, 10, "gb18030"), "--encoding", "gbk"],
        "CSV": [_csv(work, "small", news), *column],
        "JSON Lines": [_jsonl(work, "large", news * 10), *column],
        "One line": [work.file("line.txt", ["".join(news) * 20])],
    }
    once = processes({title: [*SEGMENT, *inputs[title], "--threads", 2] for title in inputs}, 1)
    yield table(
        ["`segment`, two threads", "Input, MB", "Seconds", "Peak MB"],
        ([title, inputs[title][0].stat().st_size / 1e6, *run] for title, run in once.items()),
    )
