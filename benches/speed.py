"""Every call of cwsrs against its twin in rjieba or jieba, on each kind of text, in Markdown."""

import argparse
import compileall
import gc
from pathlib import Path
from tempfile import TemporaryDirectory

import jieba

import calls
import commands
import cwsrs
import user_words
from report import WRITE_HELP, has_place, publish
from texts import kinds
from workload import Workload

SECTIONS = {
    section.__name__: section
    for section in [
        *[calls.calls, calls.layer, calls.batches, calls.keywords, commands.start, commands.files],
        *[calls.newest, calls.more_calls, calls.more_batches, user_words.words],
        *[commands.commands, commands.sizes],
    ]
}
USUAL = [name for name in SECTIONS if name != "newest"]
PAGE_KINDS = ["news", "reviews", "headlines", "queries", "short", "logs"]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that docs/data.md describes")
    add("--sections", nargs="+", choices=SECTIONS, default=USUAL, help="default: all but newest")
    add(
        "--kinds",
        nargs="+",
        metavar="KIND",
        help="the kinds of text; default: all, or those of the page",
    )
    add("--scale", type=float, default=1, help="multiplies the sizes of the inputs")
    add("--effort", type=float, default=1, help="multiplies the numbers of rounds")
    add("--write", action="store_true", help=WRITE_HELP)
    return parser


def main() -> None:
    options = (parser := _parser()).parse_args()
    if options.write and (options.kinds or options.scale != 1):
        parser.error("--write is for figures at full size, so it takes no --kinds or --scale")
    texts = kinds(options.data)
    columns = options.kinds or (PAGE_KINDS if options.write else list(texts))
    if not set(columns) <= set(texts):
        parser.error(f"--kinds takes {', '.join(texts)}")
    jieba.setLogLevel("ERROR")
    # As pip does, and has done for the peers. A checkout may lack bytecode, and so start slowly.
    compileall.compile_dir(Path(cwsrs.__file__).parent, quiet=1)
    for name in options.sections:
        # Otherwise a call that sets off the collector pays for what earlier sections loaded.
        gc.collect()
        gc.freeze()
        with TemporaryDirectory() as folder:
            work = Workload(texts, columns, options.scale, options.effort, Path(folder))
            publish(name, SECTIONS[name](work), options.write and has_place(name))


if __name__ == "__main__":
    main()
