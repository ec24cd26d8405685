"""Every reader either reads the bytes or raises `cwsrs.Error`. The first byte picks the reader."""

import os
import sys
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["cwsrs"]):
    import cwsrs
    from cwsrs._io import models, reading
    from cwsrs._io.tables import Table
    from cwsrs.cli import options
    from cwsrs.cli.segmenting import Column, Run, Words
    from cwsrs.extraction import extractor
    from cwsrs.formats import READERS, read_corpus
    from cwsrs.training.embeddings import Embeddings

MODEL = models.load(Path(__file__).parents[2] / "tests/data/format-1/pos.safetensors")
SEGMENTER = cwsrs.Segmenter(MODEL)
SEEDS = [
    "我 爱\n",
    "[我/r 爱/v]nt\n",
    "<S ID=1>\n我_PN\n</S>\n",
    "( (IP (NN 书)))",
    "1\t书\t_\tX\tNN\t_\t0\t_\t_\t_\n",
    "北\tB-n\n京\tE-n\n",
    "1 2\n北 1 2\n",
    "云 计算 3 n !always\n中|将\t!split\n",
    '词,词频\r"云,图",3.5,n\r\r\n\ufeff书/nz\n',
    "云图\tyun tu\t0\n书 v 2 n 1 # 注\n",
    't\nc;a\n1;"书\n"\n',
    '{"a": "书"}\n',
    '词表,,\n,,\ncode,name,tag\n101,"云\n图",nz\n合计,1,\n',
    "; 注\nyuntu 云图 3\n",
    ",0,1\n0;书;2,5\n",
    '["的", "了"]',
    '# documents: 9\n词,df\n"书",3\n北京\t1.5e0\n',
]


def corpus(path, format):
    for sentence in read_corpus(path, format):
        assert sentence.words
        assert all(sentence.words)
        assert sentence.tags is None or len(sentence.tags) == len(sentence.words)


def words(path):
    assert all(word.split() == [word] for word in reading.read_words(path))


def rows(path):
    """Each row has lines of its own, so that an error names the right one."""
    table = Table((line for _, line in reading.lines(path)), path)
    assert len(table.lines) == max(len(list(reading.lines(path))), 1)
    assert all(before.end <= after.start for before, after in pairwise(table.rows()))
    assert table.word_column() < max(len(table.columns), 1)


def frequencies(path):
    loaded = cwsrs.Frequencies.load(path)
    cwsrs.keywords("北京", frequencies=loaded)
    loaded.save(path)
    assert cwsrs.Frequencies.load(path).documents == loaded.documents


def table(path, kind):
    for words in Words("tag", " ", search=True), Words("cut", "; ", keywords=(extractor(), 3)):
        Run(SEGMENTER, words, [str(path)], os.devnull, "utf-8", 1).write(Column("a", "b", kind))


PARSERS = [
    *(lambda path, format=format: corpus(path, format) for format in (None, *READERS)),
    Embeddings.load,
    lambda path: cwsrs.Segmenter(MODEL, user_dict=path),
    words,
    reading.read_stop_words,
    rows,
    frequencies,
    *(lambda path, kind=kind: table(path, kind) for kind in options.Table),
]

if __name__ == "__main__":
    for number in range(len(PARSERS)):
        for index, seed in enumerate(SEEDS):
            Path(sys.argv[1], f"seed-{number}-{index}").write_bytes(bytes([number]) + seed.encode())
    with TemporaryDirectory() as folder:
        path = Path(folder, "input")

        def parse(data):
            path.write_bytes(data[1:])
            with suppress(cwsrs.Error):
                PARSERS[sum(data[:1]) % len(PARSERS)](path)

        atheris.Setup(sys.argv, parse)
        atheris.Fuzz()
