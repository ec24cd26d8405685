"""Floors for keywords and search on the public test sets, a point or so under what they score."""

import importlib
from pathlib import Path
from statistics import mean

import pytest

import cwsrs


@pytest.fixture
def bench(monkeypatch):
    """Imports a benchmark, whose measures are the documented ones."""
    pytest.importorskip("rjieba", reason="needs rjieba, which the benchmarks import")
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benches")
    return importlib.import_module


@pytest.mark.parametrize(("name", "floor"), [("headlines", 48.0), ("csl", 29.5)])
def test_keyword_f(data, bench, name, floor):
    keywords = bench("keywords")
    documents = keywords.records(data / f"keywords/{name}.test.jsonl")
    assert keywords.f_score(keywords.ours(), documents, keywords.SETS[name]) >= floor


def test_mean_reciprocal_rank(data, bench):
    search, analyzer = bench("search"), cwsrs.Analyzer()
    assert mean(search.rank(analyzer, each)[0] for _, each in search.test_collections(data)) >= 78.0


def test_verbatim_queries_are_found(data, bench):
    search, analyzer = bench("search"), cwsrs.Analyzer()
    headlines = search.records(data / "keywords/headlines.test.jsonl")
    assert search.missed(analyzer, analyzer.query, headlines) <= 0.2
