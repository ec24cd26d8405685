"""The Python calls, each against its twin on each kind of text. A new call adds its row here."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

import jieba
import rjieba

import cwsrs
from cwsrs import jieba as layered
from report import ratios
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


def _matrix(
    work: Workload, rows: Rows, twins: dict[str, Job] = TWINS, characters: int = CHARACTERS
) -> str:
    """The kinds are the inner loop, so that no job finds the caches warm with its own texts."""
    samples = {kind: work.sample(kind, characters) for kind in work.kinds}
    jobs = {
        (kind, title): partial(job, texts)
        for twin in rows
        for title, job in {twin: twins[twin], **rows[twin]}.items()
        for kind, texts in samples.items()
    }
    return ratios(work.kinds, rows, fastest(jobs, work.rounds(7)))


def _headline() -> Rows:
    return {
        "`rjieba.cut`": {
            "`cut`": loop(cwsrs.cut),
            "Coarse `cut`": loop(cwsrs.Segmenter(coarse=True).cut),
        },
        "`rjieba.tag`": {"`tag`": loop(cwsrs.tag)},
        "`rjieba.tokenize`": {"`tokenize`": loop(cwsrs.tokenize)},
    }


def newest(work: Workload) -> Iterator[str]:
    """The calls that are also timed with the newest Python."""
    yield _matrix(work, _headline())


def calls(work: Workload) -> Iterator[str]:
    stop_words = {*"的了是在和我你他也就都有不这那", "一个", "我们", "the", "a", "of", "to"}
    with jieba.get_dict_file() as entries:
        dictionary = [entry.split()[0].decode() for entry in entries]
    listed = cwsrs.Segmenter(user_words=dictionary[: work.size(len(dictionary))])
    rows = _headline()
    rows["`rjieba.cut`"] |= {
        "`cut` with jieba's dictionary as user words": loop(listed.cut),
        "`terms` with stop words": loop(cwsrs.terms, "f(text, stop_words=s)", s=stop_words),
    }
    rows["`rjieba.tag`"]["`entities`"] = loop(cwsrs.entities)
    rows["`rjieba.cut_for_search`"] = {
        "`Analyzer()`": loop(cwsrs.Analyzer()),
        "`Analyzer(ngrams=False)`": loop(cwsrs.Analyzer(ngrams=False)),
    }
    yield _matrix(work, rows)


def more_calls(work: Workload) -> Iterator[str]:
    analyzer, search = cwsrs.Analyzer(), '`rjieba.tokenize(mode="search")`'
    rows: Rows = {
        "`rjieba.cut`": {"`terms`": loop(cwsrs.terms)},
        "`rjieba.cut_all`": {"The layer's `cut_all`": loop(layered.lcut, "f(text, True)")},
        "`rjieba.tag`": {
            "`tokenize(pos=True)`": loop(cwsrs.tokenize, "f(text, pos=True)"),
            "Coarse `tag`": loop(cwsrs.Segmenter(coarse=True).tag),
        },
        "`rjieba.cut_for_search`": {
            "`terms(search=True)`": loop(cwsrs.terms, "f(text, search=True)"),
            "`analyzer.query`": loop(analyzer.query),
        },
        search: {
            "`tokenize(search=True)`": loop(cwsrs.tokenize, "f(text, search=True)"),
            "`analyzer.tokens`": loop(analyzer.tokens),
            "`analyzer.highlight`": loop(analyzer.highlight, "f(text, '中国 发展')"),
        },
        "`re.findall` of sentences": {"`sentences`": loop(cwsrs.sentences)},
    }
    sentences = loop(re.compile("[^。！？\n]+[。！？\n]*[”」]*").findall)
    yield _matrix(work, rows, TWINS | {"`re.findall` of sentences": sentences})


def keywords(work: Workload) -> Iterator[str]:
    """jieba is slow, so both sides get less text."""
    from jieba import analyse as theirs

    from cwsrs.jieba import analyse as ours

    twins = {"jieba's `extract_tags`": loop(theirs.extract_tags)}
    twins["jieba's `textrank`"] = loop(theirs.textrank)
    rows: Rows = {
        "jieba's `extract_tags`": {
            "`keywords`": loop(cwsrs.keywords),
            "The layer's `extract_tags`": loop(ours.extract_tags),
        },
        "jieba's `textrank`": {"The layer's `textrank`": loop(ours.textrank)},
    }
    yield _matrix(work, rows, twins, characters=10_000)


def layer(work: Workload) -> Iterator[str]:
    rows: Rows = {
        "`rjieba.cut`": {"`lcut`": loop(layered.lcut)},
        "`rjieba.cut_for_search`": {"`lcut_for_search`": loop(layered.lcut_for_search)},
        "`rjieba.tag`": {"`posseg.lcut`": loop(layered.posseg.lcut)},
        "`rjieba.tokenize`": {"`tokenize`": loop(layered.tokenize, "list(f(text))")},
    }
    yield _matrix(work, rows)


def _in_fours(texts: list[str]) -> None:
    for start in range(0, len(texts), 4):
        cwsrs.cut_batch(texts[start : start + 4])


def _drained(stream: Callable[..., Iterator[object]]) -> Job:
    return lambda texts: deque(stream(texts, threads=1), maxlen=0)


def batches(work: Workload) -> Iterator[str]:
    import pyarrow as pa

    rows: Rows = {
        "`rjieba.cut`": {
            "`cut_batch`": partial(cwsrs.cut_batch, threads=1),
            "`cut_batch`, two threads": partial(cwsrs.cut_batch, threads=2),
            "`cut_batch` of an Arrow array": lambda texts: cwsrs.cut_batch(
                pa.array(texts, pa.string()), threads=1
            ),
            "`spans`": partial(cwsrs.spans, threads=1),
            "`spans`, two threads": partial(cwsrs.spans, threads=2),
        },
        "`rjieba.tag`": {"`tag_batch`": partial(cwsrs.tag_batch, threads=1)},
    }
    yield _matrix(work, rows)


def more_batches(work: Workload) -> Iterator[str]:
    whole = "`rjieba.cut` of the same"
    rows: Rows = {
        "`rjieba.cut`": {
            "`cut_batch` of four texts": _in_fours,
            "`terms_batch`": partial(cwsrs.terms_batch, threads=1),
            "`cut_stream`": _drained(cwsrs.cut_stream),
            "`keywords_batch`": partial(cwsrs.keywords_batch, threads=1),
            "`discover`": partial(cwsrs.discover, threads=1),
        },
        "`rjieba.tag`": {
            "`tag_stream`": _drained(cwsrs.tag_stream),
            "`spans(pos=True)`": partial(cwsrs.spans, threads=1, pos=True),
            "`entities_batch`": partial(cwsrs.entities_batch, threads=1),
        },
        "`rjieba.cut_for_search`": {"`analyzer.batch`": partial(cwsrs.Analyzer().batch, threads=1)},
        whole: {
            "`cut` of the texts as one": lambda texts: cwsrs.cut("\n".join(texts)),
            "`spans` of the texts as one, two threads": lambda texts: cwsrs.spans(
                ["\n".join(texts)], threads=2
            ),
        },
    }
    yield _matrix(work, rows, TWINS | {whole: lambda texts: rjieba.cut("\n".join(texts))})
