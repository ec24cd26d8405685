"""Every call of cwsrs against its twin in rjieba or jieba, on each kind of text, in Markdown."""

import argparse
import compileall
import gc
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import jieba

import calls
import commands
import cwsrs
import user_words
from report import PAGE, WRITE_HELP, has_place, publish
from texts import kinds
from workload import Workload

SECTIONS = {
    section.__name__: section
    for section in [
        *[calls.calls, calls.batches, calls.threads, calls.names, calls.search, calls.keywords],
        *[calls.layer, user_words.words, commands.start, commands.commands, commands.files],
    ]
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that docs/data.md describes")
    add("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="default: all")
    add("--kinds", nargs="+", metavar="KIND", help="the kinds of text; default: all")
    add("--scale", type=float, default=1, help="multiplies the sizes of the inputs")
    add("--effort", type=float, default=1, help="multiplies the numbers of rounds")
    add("--write", action="store_true", help=WRITE_HELP)
    return parser


def main() -> None:
    options = (parser := _parser()).parse_args()
    if options.write and (options.kinds or options.scale != 1):
        parser.error("--write is for figures at full size, so it takes no --kinds or --scale")
    # The tables of a kernel that is not the processor's best have places of their own.
    suffix = f"-{kernel}" if (kernel := os.environ.get("CWSRS_KERNEL")) else ""
    places = {name: name + suffix for name in options.sections}
    for place in places.values():
        if options.write and not has_place(place):
            parser.error(f"{PAGE.name} has no place for {place}")
    texts = kinds(options.data)
    if not set(columns := options.kinds or list(texts)) <= set(texts):
        parser.error(f"--kinds takes {', '.join(texts)}")
    jieba.setLogLevel("ERROR")
    # As pip does, and has done for the peers. A checkout may lack bytecode, and so start slowly.
    compileall.compile_dir(Path(cwsrs.__file__).parent, quiet=1)
    for name, place in places.items():
        # Otherwise a call that sets off the collector pays for what earlier sections loaded.
        gc.collect()
        gc.freeze()
        with TemporaryDirectory() as folder:
            work = Workload(texts, columns, options.scale, options.effort, Path(folder))
            publish(place, SECTIONS[name](work), options.write)


if __name__ == "__main__":
    main()
