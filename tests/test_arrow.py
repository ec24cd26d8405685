import itertools

import nanoarrow
import polars as pl
import pyarrow as pa
import pytest

import cwsrs
from cwsrs._io import batches
from test_batches import SOME, WORDS, fields


class ArrayCapsule:
    """Another library's array, of which we know nothing but the PyCapsule interface."""

    def __init__(self, data):
        self.data = data

    def __arrow_c_array__(self, requested_schema=None):
        return self.data.__arrow_c_array__(requested_schema)


class StreamCapsule:
    def __init__(self, data):
        self.data = data

    def __arrow_c_stream__(self, requested_schema=None):
        return self.data.__arrow_c_stream__(requested_schema)


def categories(indices, values, kind=None):
    return pa.DictionaryArray.from_arrays(pa.array(indices, pa.int8()), pa.array(values, kind))


ENCODED = pa.array(SOME).dictionary_encode()
COLUMNS = {
    "string": pa.array(SOME),
    "large": pa.array(SOME, pa.large_string()),
    "views": pa.array(SOME, pa.string_view()),
    "sliced views": pa.array(["前面的话有十二个字节以上", *SOME], pa.string_view()).slice(1),
    "slice": pa.array(["前面", *SOME, "后面"]).slice(1, 4),
    "chunks": pa.chunked_array([SOME[:1], [], SOME[1:]], pa.string()),
    "categories": ENCODED,
    "null and unused categories": categories([4, 3, 2, 1], ["别的", *SOME[::-1]]),
    "sliced categories of views": categories([3, 0, None, 2, 3], SOME, pa.string_view()).slice(1),
    "shared categories": pa.chunked_array([ENCODED[:1], ENCODED[1:]]),
    "own categories": pa.chunked_array(
        [categories([0], SOME[:1]), categories([None], [], pa.string()), categories([2, 3], SOME)]
    ),
    "array capsule": ArrayCapsule(pa.array(SOME)),
    "stream capsule": StreamCapsule(pa.chunked_array([SOME[:1], SOME[1:]])),
    "polars capsule": StreamCapsule(pl.Series(SOME)),
    "table": pa.table({"text": SOME}),
    "record batch": pa.record_batch({"text": SOME}),
    "table capsule": StreamCapsule(pa.table({"text": SOME})),
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_arrow_data_gives_arrow_lists(column):
    words = cwsrs.cut_batch(column)
    words.validate(full=True)
    assert words.to_pylist() == list(cwsrs.cut_stream(column)) == WORDS
    stop_words = ["我们", "他"]
    terms = cwsrs.terms_batch(column, search=True, stop_words=iter(stop_words))
    assert terms.to_pylist() == cwsrs.terms_batch(SOME, search=True, stop_words=stop_words)
    assert cwsrs.tag_batch(column).to_pylist()[0][-1] == {"word": "北京", "tag": "ns"}
    for pos in False, True:
        assert fields(cwsrs.spans(column, pos=pos)) == fields(cwsrs.spans(SOME, pos=pos))


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_results_and_their_slices_survive_ipc(column):
    for table in (pa.table([call(column)], ["a"]) for call in (cwsrs.cut_batch, cwsrs.tag_batch)):
        for part in table, table.slice(2):
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, part.schema) as writer:
                writer.write_table(part)
            read = pa.ipc.open_stream(sink.getvalue()).read_all()
            read.validate(full=True)
            assert read.to_pylist() == part.to_pylist()


@pytest.mark.parametrize("kind", [pa.string(), pa.string_view(), pa.null(), ENCODED.type])
def test_a_column_may_have_no_text(kind):
    for column in pa.chunked_array([], kind), pa.nulls(0, kind), pa.nulls(2, kind):
        nulls = [None] * len(column)
        assert cwsrs.tag_batch(column).to_pylist() == nulls
        assert fields(cwsrs.spans(column)) == fields(cwsrs.spans(nulls))


def test_the_words_of_a_slice_share_its_text_from_offset_0():
    array = pa.array(["前面", "喜欢北京", "后面"])
    _, offsets, text = cwsrs.cut_batch(array.slice(1, 1)).values.buffers()
    assert memoryview(offsets).cast("i").tolist() == [0, 6, 12]
    assert (text.address, text.size) == (array.buffers()[2].address + 6, 12)


def test_text_hidden_under_an_arrow_null_stays_hidden():
    buffers = [pa.py_buffer(b"\x05"), *pa.array(["北京", "隐藏", "上海"]).buffers()[1:]]
    array = pa.Array.from_buffers(pa.string(), 3, buffers)
    assert cwsrs.cut_batch(array).to_pylist() == [["北京"], None, ["上海"]]


def test_a_polars_column_is_read_where_it_lies():
    series = pl.Series(["这句话有十二个字节以上"])
    text = pa.chunked_array(series).chunk(0).buffers()[2]
    assert batches.as_arrow(series).chunk(0).buffers()[2].address == text.address


def test_a_category_that_no_row_has_is_not_read():
    values = pa.array([b"\xff", "北京".encode()]).view(pa.string())
    column = pa.DictionaryArray.from_arrays(pa.array([1, 1]), values)
    assert cwsrs.cut_batch(column).to_pylist() == [["北京"]] * 2
    with pytest.raises(cwsrs.Error, match="not valid UTF-8"):
        cwsrs.cut_batch(values)


def test_a_stream_reads_record_batches_as_it_needs_them():
    batch, counter = pa.record_batch({"text": SOME}), itertools.count()
    reader = pa.RecordBatchReader.from_batches(batch.schema, (batch for _ in counter))
    assert list(itertools.islice(cwsrs.cut_stream(reader), 8)) == WORDS * 2
    assert next(counter) < 10


@pytest.mark.parametrize("call", [cwsrs.cut_batch, cwsrs.spans, cwsrs.cut_stream])
def test_several_columns_are_refused(call):
    table = pa.table({"title": SOME, "text": SOME})
    for data in table, table.to_reader(), table.to_batches()[0], StreamCapsule(table):
        with pytest.raises(TypeError, match="not 2 columns; pass one column"):
            call(data)


@pytest.mark.parametrize("call", [cwsrs.cut_batch, cwsrs.spans])
def test_a_column_of_another_type_is_refused(call):
    with pytest.raises(TypeError, match="strings, not of int64"):
        call(pa.table({"id": [1]}))


@pytest.mark.parametrize("kind", [nanoarrow.Array, nanoarrow.ArrayStream, nanoarrow.c_array_stream])
@pytest.mark.parametrize("chunks", [[], [["我们喜欢", None]], [["我们喜欢"], [None, "北京"]]])
def test_nanoarrows_columns_and_tables_are_batches(kind, chunks):
    texts = pa.chunked_array(chunks, pa.string())
    words = cwsrs.cut_batch(texts.to_pylist())
    for source in (texts, pa.table({"text": texts})):
        assert cwsrs.cut_batch(kind(source)).to_pylist() == words
        assert list(cwsrs.cut_stream(kind(source))) == words
