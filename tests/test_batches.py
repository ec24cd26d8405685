import itertools
import multiprocessing
import signal
import subprocess
import sys
from functools import partial

import pandas as pd
import polars as pl
import pytest

import cwsrs

SOME = ["我们喜欢北京", None, "", "他在𠮷野家 eat 了3.5碗"]
WORDS = [None if text is None else cwsrs.cut(text) for text in SOME]
MANY = [f"第{number}位学生在图书馆看书。" for number in range(20_000)]


def fields(spans):
    """Its arrays, in a form that compares."""
    return [(part.dtype, part.tolist()) if hasattr(part, "dtype") else part for part in spans]


@pytest.mark.parametrize("threads", [1, 2, 5, None])
def test_results_keep_their_order_on_any_number_of_threads(threads):
    assert cwsrs.cut_batch(MANY, threads=threads) == list(map(cwsrs.cut, MANY))
    assert cwsrs.tag_batch(iter(MANY), threads=threads) == list(map(cwsrs.tag, MANY))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_huge_document_is_shared_with_the_same_result(threads):
    text = "".join(MANY) * 4
    assert cwsrs.tag_batch(["短", text, "短"], threads=threads)[1] == cwsrs.tag(text)


@pytest.mark.parametrize(
    "column",
    [
        list,
        tuple,
        iter,
        pd.Series,
        pd.Index,
        pl.Series,
        *(partial(pd.Series, dtype=kind) for kind in (object, "string", "string[pyarrow]")),
        partial(pd.Series, dtype="category"),
        partial(pl.Series, dtype=pl.Categorical),
        partial(pl.Series, dtype=pl.Enum(["别的", *SOME[2:], SOME[0]])),
    ],
)
def test_any_column_gives_python_lists_and_a_null_gives_a_null(column):
    assert cwsrs.cut_batch(column(SOME)) == WORDS
    assert cwsrs.tag_batch(column(SOME)) == cwsrs.tag_batch(SOME)
    assert list(cwsrs.cut_stream(column(SOME))) == WORDS
    assert fields(cwsrs.spans(column(SOME), pos=True)) == fields(cwsrs.spans(SOME, pos=True))


@pytest.mark.parametrize(
    ("column", "texts"),
    [
        (pd.Series([float("nan")] * 2), [None] * 2),
        (pd.Series([], dtype=float), []),
        (pl.Series([None]), [None]),
        (pd.Series(["北京\ud800"], dtype=object), ["北京\ud800"]),
        (pd.Series(["北京\ud800"], dtype="string[python]"), ["北京\ud800"]),
    ],
)
def test_a_series_may_hold_what_arrow_strings_cannot(column, texts):
    assert cwsrs.cut_batch(column) == cwsrs.cut_batch(texts)
    assert fields(cwsrs.spans(column)) == fields(cwsrs.spans(texts))


def test_a_series_needs_no_pyarrow():
    program = """if True:
        import sys
        sys.modules["pyarrow"] = None
        import cwsrs, pandas, polars
        texts = ["我们喜欢", None]
        for column in pandas.Series(texts, dtype="category"), polars.Series(texts):
            assert cwsrs.cut_batch(column) == [["我们", "喜欢"], None]
            assert cwsrs.spans(column).ends.tolist() == [2, 4]
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_rows_of_one_category_do_not_share_their_list():
    first, second = cwsrs.cut_batch(pd.Series(["北京"] * 2, dtype="category"))
    first.clear()
    assert second == ["北京"]


@pytest.mark.parametrize("call", [cwsrs.cut_batch, cwsrs.spans])
def test_a_category_that_is_not_text_is_named_by_its_row(call):
    with pytest.raises(TypeError, match="index 2 is int"):
        call(pd.Series(["北京", "北京", 7], dtype="category"))


def test_spans_describe_the_same_tokens_as_tag():
    texts = SOME + MANY
    spans = cwsrs.spans(texts, pos=True)
    assert spans.nulls.tolist() == [text is None for text in texts]
    for row, text in enumerate(texts):
        own = range(spans.offsets[row], spans.offsets[row + 1])
        pairs = [
            (text[spans.starts[i] : spans.ends[i]], spans.tag_names[spans.tags[i]]) for i in own
        ]
        assert pairs == cwsrs.tag(text or "")
    assert cwsrs.spans([]).offsets.tolist() == [0]


def test_a_stream_takes_only_a_bounded_part_of_an_endless_iterator():
    counter = itertools.count()
    stream = cwsrs.cut_stream("我们喜欢北京" for _ in counter)
    assert list(itertools.islice(stream, 50_000)) == [WORDS[0]] * 50_000
    assert next(counter) < 70_000


@pytest.mark.parametrize(
    "call", [cwsrs.cut_batch, cwsrs.spans, lambda t: list(cwsrs.tag_stream(t))]
)
def test_what_is_not_a_batch_of_texts_is_refused(call):
    with pytest.raises(TypeError, match="index 20000 is int"):
        call([*MANY, 7])
    with pytest.raises(TypeError, match="not one str"):
        call("我们")
    for frame in pd.DataFrame({"text": SOME}), pl.DataFrame({"text": SOME}):
        with pytest.raises(TypeError, match="one column"):
            call(frame)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_child_processes_work_after_the_parent_has_run_a_batch(method):
    segmenter = cwsrs.Segmenter(user_words=["在图书馆看"])
    wanted = segmenter.cut_batch(MANY)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(segmenter.cut_batch, [MANY] * 2).get(120) == [wanted] * 2


def test_a_signal_ends_an_endless_batch():
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    with pytest.raises(KeyboardInterrupt):
        cwsrs.spans(itertools.repeat("a" * 1000))
    signal.signal(signal.SIGALRM, previous)
