import itertools
import multiprocessing
import signal
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cwsrs

SOME = ["我们喜欢北京", None, "", "他在𠮷野家 eat 了3.5碗"]
WORDS = [None if text is None else cwsrs.cut(text) for text in SOME]
MANY = [f"第{number}位学生在图书馆看书。" for number in range(20_000)]


@pytest.mark.parametrize("threads", [1, 2, 5, None])
def test_results_keep_their_order_on_any_number_of_threads(threads):
    assert cwsrs.cut_batch(MANY, threads=threads) == list(map(cwsrs.cut, MANY))
    assert cwsrs.tag_batch(iter(MANY), threads=threads) == list(map(cwsrs.tag, MANY))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_huge_document_is_shared_with_the_same_result(threads):
    text = "".join(MANY) * 4
    assert cwsrs.tag_batch(["短", text, "短"], threads=threads)[1] == cwsrs.tag(text)


@pytest.mark.parametrize(
    "column", [list, tuple, iter, pd.Series, pl.Series, lambda t: pd.Series(t, dtype="string")]
)
def test_any_column_will_do_and_a_null_gives_a_null(column):
    assert cwsrs.cut_batch(column(SOME)) == WORDS


@pytest.mark.parametrize(
    "array",
    [
        pa.array(SOME),
        pa.array(SOME, pa.large_string()),
        pa.array(SOME, pa.string_view()),
        pa.array(["前面的话有十二个字节以上", *SOME], pa.string_view()).slice(1),
        pa.array(SOME).dictionary_encode(),
        pa.array(["前面", *SOME, "后面"]).slice(1, 4),
        pa.chunked_array([SOME[:1], [], SOME[1:]], pa.string()),
    ],
)
def test_arrow_arrays_give_arrow_lists(array):
    words = cwsrs.cut_batch(array)
    words.validate(full=True)
    assert words.to_pylist() == WORDS
    options = {"search": True, "stop_words": ["我们"]}
    assert cwsrs.terms_batch(array, **options).to_pylist() == cwsrs.terms_batch(SOME, **options)
    assert cwsrs.tag_batch(array).to_pylist()[0][-1] == {"word": "北京", "tag": "ns"}
    for got, wanted in zip(cwsrs.spans(array, pos=True), cwsrs.spans(SOME, pos=True), strict=True):
        assert list(got) == list(wanted)


def test_the_words_of_a_slice_share_its_text_from_offset_0():
    array = pa.array(["前面", "喜欢北京", "后面"])
    _, offsets, text = cwsrs.cut_batch(array.slice(1, 1)).values.buffers()
    assert memoryview(offsets).cast("i").tolist() == [0, 6, 12]
    assert (text.address, text.size) == (array.buffers()[2].address + 6, 12)


def test_text_hidden_under_an_arrow_null_stays_hidden():
    buffers = [pa.py_buffer(b"\x05"), *pa.array(["北京", "隐藏", "上海"]).buffers()[1:]]
    array = pa.Array.from_buffers(pa.string(), 3, buffers)
    assert cwsrs.cut_batch(array).to_pylist() == [["北京"], None, ["上海"]]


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
    with pytest.raises(TypeError, match="one column"):
        call(pd.DataFrame({"text": SOME}))


def test_python_threads_share_a_segmenter():
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(cwsrs.Segmenter().cut_batch, [MANY] * 8))
    assert results == [cwsrs.cut_batch(MANY)] * 8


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
