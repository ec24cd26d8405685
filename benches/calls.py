"""The Python calls, each against its twin on each kind of text. A new call adds its row here."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

import jieba
import rjieba

import cwsrs
from report import Seconds, ratios, table
from timing import Job, fastest, loop
from workload import CHARACTERS, Workload

Rows = dict[str, dict[str, Job]]
"""The calls of cwsrs by their titles, under the title of their twin."""

TWINS: dict[str, Job] = {
    "`rjieba.cut`": loop(rjieba.cut),
    "`rjieba.tag`": loop(rjieba.tag),
    "`rjieba.cut_all`": loop(rjieba.cut_all),
    "`rjieba.cut_for_search`": loop(rjieba.cut_for_search),
    "`rjieba.tokenize`": loop(rjieba.tokenize),
    '`rjieba.tokenize(mode="search")`': loop(rjieba.tokenize, "f(text, 'search')"),
}


def _time(
    work: Workload, rows: Rows, twins: dict[str, Job], characters: int, rounds: int
) -> Seconds:
    """The kinds are the inner loop, so that no job finds the caches warm with its own texts."""
    samples = {kind: work.sample(kind, characters) for kind in work.kinds}
    jobs = {
        (kind, title): partial(job, texts)
        for twin in rows
        for title, job in {twin: twins[twin], **rows[twin]}.items()
        for kind, texts in samples.items()
    }
    return fastest(jobs, work.rounds(rounds))


def _matrix(
    work: Workload, rows: Rows, twins: dict[str, Job] = TWINS, characters: int = CHARACTERS
) -> str:
    return ratios(work.kinds, rows, _time(work, rows, twins, characters, rounds=3))


def _rates(work: Workload, seconds: Seconds) -> str:
    samples = {kind: work.sample(kind) for kind in work.kinds}
    sizes = {kind: sum(map(len, texts)) for kind, texts in samples.items()}
    rates = (
        [
            f"{title}, million characters a second",
            *(size / seconds[kind, title] / 1e6 for kind, size in sizes.items()),
        ]
        for title in ("`cut`", "`rjieba.cut`", "`tag`", "`rjieba.tag`")
    )
    return table(
        ["", *map(str.capitalize, work.kinds)],
        [
            ["Different texts", *map(len, samples.values())],
            ["Characters a text", *(round(sizes[kind] / len(samples[kind])) for kind in sizes)],
            *rates,
        ],
    )


def calls(work: Workload) -> Iterator[str]:
    stop_words = {*"的了是在和我你他也就都有不这那", "一个", "我们", "the", "a", "of", "to"}
    with jieba.get_dict_file() as entries:
        dictionary = [entry.split()[0].decode() for entry in entries]
    listed = cwsrs.Segmenter(user_words=dictionary[: work.size(len(dictionary))])
    rows: Rows = {
        "`rjieba.cut`": {
            "`cut`": loop(cwsrs.cut),
            "`terms`": loop(cwsrs.terms),
            "`terms(stop_words=...)`": loop(cwsrs.terms, "f(text, stop_words=s)", s=stop_words),
            "`cut`, with jieba's whole dictionary as user words": loop(listed.cut),
        },
        "`rjieba.tag`": {
            "`tag`": loop(cwsrs.tag),
            "`tokenize(pos=True)`": loop(cwsrs.tokenize, "f(text, pos=True)"),
        },
        "`rjieba.tokenize`": {"`tokenize`": loop(cwsrs.tokenize)},
        '`rjieba.tokenize(mode="search")`': {
            "`tokenize(search=True)`": loop(cwsrs.tokenize, "f(text, search=True)")
        },
        "`rjieba.cut_for_search`": {
            "`terms(search=True)`": loop(cwsrs.terms, "f(text, search=True)")
        },
    }
    seconds = _time(work, rows, TWINS, CHARACTERS, rounds=6)
    yield ratios(work.kinds, rows, seconds)
    yield _rates(work, seconds)


def names(work: Workload) -> Iterator[str]:
    coarse = cwsrs.Segmenter(coarse=True)
    rows: Rows = {
        "`rjieba.cut`": {"Coarse `cut`": loop(coarse.cut)},
        "`rjieba.tag`": {
            "Coarse `tag`": loop(coarse.tag),
            "`entities`": loop(cwsrs.entities),
            "`entities_batch`": partial(cwsrs.entities_batch, threads=1),
        },
    }
    yield _matrix(work, rows)


def search(work: Workload) -> Iterator[str]:
    analyzer = cwsrs.Analyzer()
    rows: Rows = {
        "`rjieba.cut_for_search`": {
            "`Analyzer(ngrams=False)`": loop(cwsrs.Analyzer(ngrams=False)),
            "`Analyzer()`": loop(analyzer),
            "`analyzer.query`": loop(analyzer.query),
            "`analyzer.batch`": partial(analyzer.batch, threads=1),
        },
        '`rjieba.tokenize(mode="search")`': {"`analyzer.tokens`": loop(analyzer.tokens)},
    }
    yield _matrix(work, rows)


def keywords(work: Workload) -> Iterator[str]:
    """jieba is slow, so both sides get less text."""
    from jieba import analyse as theirs

    from cwsrs.jieba import analyse as ours

    twins = {"jieba's `extract_tags`": loop(theirs.extract_tags)}
    rows: Rows = {
        "jieba's `extract_tags`": {
            "`keywords`": loop(cwsrs.keywords),
            "`keywords_batch`": partial(cwsrs.keywords_batch, threads=1),
            "`jieba.analyse.extract_tags`": loop(ours.extract_tags),
        }
    }
    yield _matrix(work, rows, twins, characters=30_000)
    twins = {"jieba's `textrank`": loop(theirs.textrank)}
    rows = {"jieba's `textrank`": {"`jieba.analyse.textrank`": loop(ours.textrank)}}
    yield _matrix(work, rows, twins, characters=3_000)


def layer(work: Workload) -> Iterator[str]:
    from cwsrs import jieba as ours

    rows: Rows = {
        "`rjieba.cut`": {"`lcut`": loop(ours.lcut)},
        "`rjieba.cut_all`": {"`lcut(cut_all=True)`": loop(ours.lcut, "f(text, True)")},
        "`rjieba.cut_for_search`": {"`lcut_for_search`": loop(ours.lcut_for_search)},
        "`rjieba.tag`": {"`posseg.lcut`": loop(ours.posseg.lcut)},
        "`rjieba.tokenize`": {"`tokenize`": loop(ours.tokenize, "list(f(text))")},
    }
    yield _matrix(work, rows)


def _in_fours(texts: list[str]) -> None:
    for start in range(0, len(texts), 4):
        cwsrs.cut_batch(texts[start : start + 4])


def _drained(stream: Callable[..., Iterator[object]]) -> Job:
    return lambda texts: deque(stream(texts, threads=1), maxlen=0)


def batches(work: Workload) -> Iterator[str]:
    import pyarrow as pa

    whole = "`rjieba.cut` of the same"
    rows: Rows = {
        "`rjieba.cut`": {
            "`cut_batch` of four texts": _in_fours,
            "`cut_batch`": partial(cwsrs.cut_batch, threads=1),
            "`cut_batch` of an Arrow array": lambda texts: cwsrs.cut_batch(
                pa.array(texts, pa.string()), threads=1
            ),
            "`terms_batch`": partial(cwsrs.terms_batch, threads=1),
            "`cut_stream`": _drained(cwsrs.cut_stream),
            "`spans`": partial(cwsrs.spans, threads=1),
        },
        "`rjieba.tag`": {
            "`tag_batch`": partial(cwsrs.tag_batch, threads=1),
            "`tag_stream`": _drained(cwsrs.tag_stream),
            "`spans(pos=True)`": partial(cwsrs.spans, threads=1, pos=True),
        },
        whole: {"`cut` of the texts as one": lambda texts: cwsrs.cut("\n".join(texts))},
    }
    yield _matrix(work, rows, TWINS | {whole: lambda texts: rjieba.cut("\n".join(texts))})


def threads(work: Workload) -> Iterator[str]:
    jobs: dict[str, Job] = {
        "`cut_batch`, two threads": partial(cwsrs.cut_batch, threads=2),
        "`spans`, two threads": partial(cwsrs.spans, threads=2),
        "`spans` of the texts as one, two threads": lambda texts: cwsrs.spans(
            ["\n".join(texts)], threads=2
        ),
    }
    yield _matrix(work, {"`rjieba.cut`": jobs})
