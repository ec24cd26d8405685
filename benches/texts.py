"""The kinds of text that the benchmarks time. `python benches/texts.py DATA FOLDER` writes each
kind to a file, a text a line, for `cargo bench`.

No text comes twice, since a repeated one is answered from the processor's caches.
"""

import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from pydoc_data.topics import topics

from cwsrs.formats import read_corpus

EMOJI = ["😂", "😭", "🤣", "👍", "👍🏻", "❤️", "🙏", "🥰", "✨", "🔥", "🤦‍♀️", "[doge]", "~", "……"]


def _lines(folder: Path, *patterns: str) -> list[str]:
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return [line for path in paths for line in path.read_text("utf-8").splitlines()]


def _with_emoji(lines: Iterable[str], rng: random.Random) -> Iterator[str]:
    for line in lines:
        paused = re.sub("，", lambda _: rng.choice(["，", " ", rng.choice(EMOJI)]), line)
        yield paused + "".join(rng.choices(EMOJI, k=rng.randrange(3)))


def _logs(rng: random.Random, words: list[str], messages: list[str]) -> Iterator[str]:
    """Made-up lines of a web server's and of an application's log."""
    for _ in range(10_000):
        address = ".".join(str(rng.randrange(256)) for _ in range(4))
        time = f"{rng.randrange(24):02}:{rng.randrange(60):02}:{rng.randrange(60):02}"
        day, (a, b, c) = (
            f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            rng.sample(words, 3),
        )
        request = f"GET /api/{a}/{rng.randrange(10**6)}?{b}={c} HTTP/1.1"
        yield f'{address} - - [{day} {time}] "{request}" 200 {rng.randrange(10**5)} "Mozilla/5.0"'
        level, trace = rng.choice(["INFO", "WARN", "ERROR"]), f"{rng.getrandbits(48):x}"
        yield (
            f"{day} {time}.{rng.randrange(1000):03} {level} [{a}-{rng.randrange(9)}] com.{b}.{c} "
            f"- {rng.choice(messages)} trace_id={trace} cost={rng.randrange(900)}ms"
        )


def kinds(data: Path) -> dict[str, list[str]]:
    rng, modern = random.Random(0), data / "modern"
    english = re.split(r"(?<=[.:])\s+", " ".join(" ".join(topics.values()).split()))
    words = sorted(set(re.findall(r"\b[a-z]{3,}\b", " ".join(english))))
    short = _lines(modern, "queries_zhihu.txt", "headlines_weibo_hot.txt")
    queries = [line for line in short if 2 <= len(line) <= 10]
    found = {
        "news": ["".join(line.words) for line in read_corpus(data / "pd1998/199801.txt")],
        "reviews": _lines(modern, "reviews_asap.txt", "comments_cold.txt"),
        "headlines": [line for line in short if len(line) > 10],
        "chat": _with_emoji(_lines(modern, "subtitles_cped.txt"), rng),
        # Real queries are mostly long, so the start of each makes one more.
        "queries": [*queries, *(line[: rng.randint(2, 6)] for line in short)],
        "logs": _logs(rng, words, queries),
        "english": english,
        "mixed": _lines(data / "raw", "tech_javaguide.txt", "tech_react.txt"),
        "short": [line[: 2 + len(line) % 4] for line in short],
    }
    distinct = {kind: list(dict.fromkeys(texts)) for kind, texts in found.items()}
    return {kind: rng.sample(texts, min(len(texts), 40_000)) for kind, texts in distinct.items()}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    (folder := Path(sys.argv[2])).mkdir(parents=True, exist_ok=True)
    for kind, texts in kinds(Path(sys.argv[1])).items():
        (folder / f"{kind}.txt").write_text("\n".join([*texts, ""]), "utf-8")
