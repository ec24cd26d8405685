"""Skipping broken sentences raises only `cwsrs.Error`, and what is read survives as CoNLL-U."""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["cwsrs"]):
    import cwsrs
    from cwsrs.formats import READERS, read_corpus, write_corpus

FORMATS = [None, *READERS]
SEEDS = [
    "我们/喜欢/北京\n和/ // 或\n",
    "[[上海/ns 大学/n]/ntu 长{zhang3}/v]nz\n",
    "<HEADER>\n<DATE>1</DATE>\n</HEADER>\n( (IP (NN 书)\n( (IP (-NONE-1 *) (NN 书)))\n",
    "# text = a b\n1\ta b\t_\tX\tNN\t_\t0\t_\t_\tSpaceAfter=No\n",
    "北京\tns\n。\tw\n",
    "北 B\n京 I\n。 O\n",
]


def check(folder, data):
    """The first byte picks the format."""
    source, copy = Path(folder, "source"), Path(folder, "copy")
    source.write_bytes(data[1:])
    sentences = []
    with suppress(cwsrs.Error):
        sentences = list(read_corpus(source, FORMATS[sum(data[:1]) % len(FORMATS)], skipped=[]))
    if sentences:
        write_corpus(sentences, copy, "conllu")
        assert [s.words for s in read_corpus(copy, "conllu")] == [s.words for s in sentences]


if __name__ == "__main__":
    for number in range(len(FORMATS)):
        for index, seed in enumerate(SEEDS):
            Path(sys.argv[1], f"seed-{number}-{index}").write_bytes(bytes([number]) + seed.encode())
    with TemporaryDirectory() as folder:
        atheris.Setup(sys.argv, lambda data: check(folder, data))
        atheris.Fuzz()
