"""Run a Python program with cwsrs in place of jieba.

usage: python -m cwsrs.jieba SCRIPT [ARGUMENT...]
       python -m cwsrs.jieba -m MODULE [ARGUMENT...]
"""

import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

from . import install


def _run_module(name: str, arguments: list[str]) -> None:
    if name == "jieba":
        sys.exit("error: for jieba's own command line, use `cwsrs segment --coarse`")
    if not name.partition(".")[0] or not find_spec(name.partition(".")[0]):
        sys.exit(f"error: no module named {name}")
    sys.argv[:] = [name, *arguments]
    runpy.run_module(name, run_name="__main__", alter_sys=True)


def _run_script(path: str, arguments: list[str]) -> None:
    if not Path(path).exists():
        sys.exit(f"error: {path}: no such file")
    sys.argv[:] = [path, *arguments]
    # As Python does, look for modules beside the script rather than in the working directory.
    if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
        sys.path[0] = str(Path(path).resolve().parent)
    runpy.run_path(str(Path(path).absolute()), run_name="__main__")


def main() -> None:
    install()
    match sys.argv[1:]:
        case ["-h" | "--help"]:
            print(__doc__, end="")
        case ["-m", name, *arguments]:
            _run_module(name, arguments)
        case [path, *arguments] if not path.startswith("-"):
            _run_script(path, arguments)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
