"""Many threads on shared objects. It needs only pytest, so that it runs on free-threaded Python."""

import os
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import cwsrs

THREADS = 8
TEXTS = [f"第{number}位学生在青禾云图的图书馆看{chr(0x4E00 + number)}书。" for number in range(300)]
STOP_WORDS = ["学生", "在", "的", "图书馆", "看", "。", "位", "书"]


def together(work):
    """What `work(number)` gives on each of the threads, which all start at once."""
    barrier = threading.Barrier(THREADS)

    def run(number):
        barrier.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


def run_python(program):
    # With PYTHON_GIL=0, the GIL would stay off whatever the extension declares.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHON_GIL"}
    return subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)


@pytest.fixture(params=["package", "segmenter"])
def shared(request):
    if request.param == "package":
        return cwsrs
    return cwsrs.Segmenter(user_words=[("青禾云图", "BRAND")], patterns=[r"第\d+位"])


def test_the_gil_is_off_if_the_build_is_free_threaded():
    program = """if True:
        import sys, cwsrs
        cwsrs.spans(["a"])
        print(sys.version_info >= (3, 13) and not sys._is_gil_enabled())
    """
    off = run_python(program).strip() == "True"
    assert off == bool(sysconfig.get_config_var("Py_GIL_DISABLED"))


def test_threads_may_race_to_the_first_call():
    program = f"""if True:
        import concurrent.futures, threading, cwsrs
        barrier = threading.Barrier({THREADS})
        def first(number):
            barrier.wait()
            return cwsrs.cut_batch(["a b"])[0] if number % 2 else cwsrs.cut("a b")
        print(list(concurrent.futures.ThreadPoolExecutor({THREADS}).map(first, range({THREADS}))))
    """
    assert run_python(program).strip() == str([["a", " ", "b"]] * THREADS)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cut", {}),
        ("tag", {}),
        ("tokenize", {"pos": True}),
        ("tokenize", {"search": True, "stop_words": frozenset(STOP_WORDS)}),
        ("terms", {"search": True, "stop_words": STOP_WORDS}),
    ],
)
def test_threads_get_what_one_thread_gets(shared, name, options):
    def work(number):
        return [getattr(shared, name)(text, **options) for text in TEXTS[number:] * 3]

    assert together(work) == list(map(work, range(THREADS)))


@pytest.mark.parametrize("kind", [list, set, frozenset, tuple])
def test_each_thread_keeps_its_own_stop_words(shared, kind):
    def work(number):
        own = kind([STOP_WORDS[number]])
        return [shared.terms(text, stop_words=own) for text in TEXTS]

    terms = list(map(shared.terms, TEXTS))
    for stop_word, got in zip(STOP_WORDS, together(work), strict=True):
        assert got == [[term for term in row if term != stop_word] for row in terms]


def test_batches_of_different_widths_run_side_by_side(shared):
    texts = [*TEXTS, None] * 20

    def work(number):
        threads = [None, 1, 2, 3][number % 4]
        return (
            shared.cut_batch(texts, threads=threads),
            list(shared.tag_stream(texts, threads=threads)),
            shared.terms_batch(texts, stop_words=STOP_WORDS, threads=threads),
            shared.spans(texts, threads=threads).ends.tolist(),
        )

    assert together(work) == [work(1)] * THREADS
