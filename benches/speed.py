"""cwsrs against rjieba and jieba: `python benches/speed.py CORPUS [calls|start|words|files]...`"""

import csv
import json
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import jieba
import rjieba

import cwsrs
from timing import each, fastest, machine, process, texts_of

RJIEBA_LOOP = """
import sys, rjieba
with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[2], "w", encoding="utf-8") as out:
    for line in lines:
        out.write(" ".join(rjieba.cut(line.rstrip("\\n"))) + "\\n")
"""


def calls(texts: list[str], folder: Path) -> None:
    size = sum(map(len, texts))
    queries = [text[:10] for text in texts if len(text) >= 10]
    whole = ["\n".join(texts)]
    seconds = fastest(
        {
            "rjieba.cut": each(rjieba.cut, texts),
            "cwsrs.cut": each(cwsrs.cut, texts),
            "rjieba.tag": each(rjieba.tag, texts),
            "cwsrs.tag": each(cwsrs.tag, texts),
            "cut_batch, 1 thread": lambda: cwsrs.cut_batch(texts, threads=1),
            "cut_batch, 2 threads": lambda: cwsrs.cut_batch(texts, threads=2),
            "spans, 1 thread": lambda: cwsrs.spans(texts, threads=1),
            "spans, 2 threads": lambda: cwsrs.spans(texts, threads=2),
            "spans of one document, 2 threads": lambda: cwsrs.spans(whole, threads=2),
        },
        rounds=15,
    )
    jieba.setLogLevel("ERROR")
    jieba.initialize()
    seconds |= fastest({"jieba.lcut": each(jieba.lcut, texts)}, rounds=1)
    print("| | ns per character | times rjieba |")
    for name, time in seconds.items():
        peer = seconds["rjieba.tag" if name.endswith("tag") else "rjieba.cut"]
        print(f"| {name} | {time / size * 1e9:.1f} | {peer / time:.2f} |")
    short = fastest({m.__name__: each(m.cut, queries) for m in (rjieba, cwsrs)}, rounds=15)
    for name, time in short.items():
        print(f"{name}.cut of ten characters: {time / len(queries) * 1e9:.0f} ns")


def start(texts: list[str], folder: Path) -> None:
    print("| Import and first cut | ms | MB |")
    for name in ("rjieba", "cwsrs"):
        seconds, memory = process("-c", f"import {name}; {name}.cut('我们喜欢北京')", rounds=15)
        print(f"| {name} | {seconds * 1000:.0f} | {memory:.0f} |")


def words(texts: list[str], folder: Path) -> None:
    """Half a million user words. The more often they occur in the text, the more they cost."""
    rng, common = random.Random(0), [char for char in "".join(texts[:5000]) if char.isalpha()]

    def invented(characters: list[str]) -> dict[str, None]:
        return {"".join(rng.choices(characters, k=rng.randint(2, 6))): None for _ in range(600_000)}

    real = dict.fromkeys(line.split()[0].decode() for line in jieba.get_dict_file())
    print("| 500,000 user words | load, s | ns per character | times rjieba with none |")
    for name, listed in {
        "of the text's characters, all equally likely": invented(sorted(set(common))),
        "of the text's characters, by frequency": invented(common),
        "jieba's dictionary, and more by frequency": real | invented(common),
    }.items():
        path = folder / "dictionary.txt"
        path.write_text("".join(f"{word} 3 n\n" for word in list(listed)[:500_000]), "utf-8")
        load = fastest({"": lambda path=path: cwsrs.Segmenter(user_dict=path)}, rounds=3)[""]
        segmenter = cwsrs.Segmenter(user_dict=path)
        jobs = {"ours": each(segmenter.cut, texts), "peer": each(rjieba.cut, texts)}
        ours, peer = fastest(jobs, rounds=7).values()
        print(
            f"| {name} | {load:.2f} | {ours / sum(map(len, texts)) * 1e9:.1f} | {peer / ours:.2f} |"
        )


def files(texts: list[str], folder: Path) -> None:
    text, out = "\n".join([*texts, ""]), folder / "out"
    copies = round(55e6 / len(text.encode()))

    def report(name: str, source: Path, *arguments: object, rounds: int = 1) -> None:
        runs = []
        for _ in range(rounds):
            runs.append(process(*arguments, rounds=1))
            out.unlink()
        seconds, memory = min(runs)
        print(f"| {name} | {source.stat().st_size / 1e6:.0f} | {seconds:.2f} | {memory:.0f} |")

    def segment(name: str, source: Path, *options: str, rounds: int = 1) -> None:
        command = ("-m", "cwsrs", "segment", source, "-o", out, *options)
        report(name, source, *command, rounds=rounds)

    print("| Whole process | input, MB | s | peak MB |")
    source = folder / "in.txt"
    source.write_text(text * copies, "utf-8")
    report("a Python loop over rjieba", source, "-c", RJIEBA_LOOP, source, out, rounds=3)
    segment("cwsrs segment", source, rounds=5)
    source.write_text(text * copies, "gb18030")
    segment("the same text in GBK", source, "--encoding", "gbk", rounds=5)
    source.write_text(text * copies * 10, "utf-8")
    segment("ten times the text", source)
    source.write_text("".join(texts) * copies * 2, "utf-8")
    segment("one line", source)
    for times in (1, 10):
        with (source := folder / "in.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(texts * times)])
        segment("CSV", source, "--column", "text")
        rows = (json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts * times)
        (source := folder / "in.jsonl").write_text("".join(rows), "utf-8")
        segment("JSON Lines", source, "--column", "text")


def main() -> None:
    parts = {part.__name__: part for part in (calls, start, words, files)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(__doc__)
    print(machine())
    texts = texts_of(Path(sys.argv[1]))
    with TemporaryDirectory() as folder:
        for name in sys.argv[2:] or parts:
            print()
            parts[name](texts, Path(folder))


if __name__ == "__main__":
    main()
