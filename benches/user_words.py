"""Long lists of user words, and words added between cuts."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import jieba
import rjieba

import cwsrs
import cwsrs.jieba
from report import table
from timing import each, fastest
from workload import Workload


def _invented(characters: Sequence[str], rng: random.Random) -> Iterator[str]:
    while True:
        yield "".join(rng.choices(characters, k=rng.randint(2, 6)))


def _distinct(words: Iterator[str], count: int, first: Sequence[str] = ()) -> list[str]:
    found = dict.fromkeys(first[:count])
    while len(found) < count:
        found[next(words)] = None
    return list(found)


def _long_lists(work: Workload, texts: list[str], letters: list[str]) -> str:
    """The more often the words occur in the text, the more they cost."""
    rng, count = random.Random(0), work.size(500_000)
    with jieba.get_dict_file() as entries:
        real = [entry.split()[0].decode() for entry in entries]
    lists = {
        "Of the text's characters, all equally likely": (sorted(set(letters)), []),
        "Of the text's characters, by frequency": (letters, []),
        "jieba's dictionary, and more by frequency": (letters, real),
    }
    rows = []
    for title, (characters, first) in lists.items():
        words = _distinct(_invented(characters, rng), count, first)
        path = work.file("dictionary.txt", [f"{word} 3 n" for word in words])
        load = partial(cwsrs.Segmenter, user_dict=path)
        [loading] = fastest({title: load}, work.rounds(2)).values()
        cuts = {cut: each(cut, texts) for cut in (load().cut, rjieba.cut)}
        ours, theirs = fastest(cuts, work.rounds(5)).values()
        rows.append([title, loading, theirs / ours])
    return table([f"{count:,} user words", "Loading, s", "Times `rjieba.cut` with none"], rows)


def _add_and_cut(tokenizer: Any, words: Iterator[str], texts: list[str]) -> None:
    for text in texts:
        tokenizer.add_word(next(words))
        tokenizer.lcut(text)


def _added_between_cuts(work: Workload, letters: list[str]) -> str:
    count, texts, jobs = work.size(50_000), work.sample("headlines", 15_000), {}
    for module in (cwsrs.jieba, jieba):
        tokenizer, words = module.Tokenizer(), _invented(letters, random.Random(0))
        for word in _distinct(words, count):
            tokenizer.add_word(word)
        tokenizer.lcut(texts[0])
        jobs[module] = partial(_add_and_cut, tokenizer, words, texts)
    ours, theirs = (seconds / len(texts) for seconds in fastest(jobs, work.rounds(5)).values())
    return table(
        [f"{count:,} user words", "`cwsrs.jieba`, µs", "jieba, µs", "Times as fast"],
        [["`add_word`, then `lcut` of a headline", ours * 1e6, theirs * 1e6, theirs / ours]],
    )


def words(work: Workload) -> Iterator[str]:
    texts = work.sample("news")
    letters = list(filter(str.isalpha, "".join(texts)))
    yield _long_lists(work, texts, letters)
    yield _added_between_cuts(work, letters)
