"""Run a Python program with cwsrs in place of jieba.

usage: python -m cwsrs.jieba SCRIPT [ARGUMENT...]
       python -m cwsrs.jieba -m MODULE [ARGUMENT...]
"""

import builtins
import pkgutil
import sys
from importlib.machinery import ModuleSpec, SourcelessFileLoader
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ._install import PACKAGES, install


def _run(code: CodeType, module: ModuleType) -> None:
    """The module stays `__main__`, unlike runpy's: a pool may pickle its functions at exit."""
    vars(module).update(__name__="__main__", __builtins__=builtins)
    sys.modules["__main__"] = module
    exec(code, vars(module))


def _run_spec(spec: ModuleSpec) -> None:
    loader: Any = spec.loader
    _run(loader.get_code(spec.name), module_from_spec(spec))


def _run_module(name: str, arguments: list[str]) -> None:
    package = name.partition(".")[0]
    if name in PACKAGES:
        sys.exit("error: for jieba's own command line, use `cwsrs segment --coarse`")
    spec = find_spec(name) if package and find_spec(package) else None
    if spec and spec.submodule_search_locations is not None:
        spec = find_spec(name := f"{name}.__main__")
    if not spec:
        sys.exit(f"error: no module named {name}")
    sys.argv[:] = [spec.origin or name, *arguments]
    _run_spec(spec)


def _run_script(name: str, arguments: list[str]) -> None:
    if not (path := Path(name).absolute()).exists():
        sys.exit(f"error: {name}: no such file")
    sys.argv[:] = [name, *arguments]
    archive = pkgutil.get_importer(str(path))  # of a folder or a zip file
    # As Python does, look for modules beside the script rather than in the working directory.
    if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
        sys.path[0] = str(path if archive else path.resolve().parent)
    elif archive:
        sys.path.insert(0, str(path))
    if archive:
        return _run_spec(archive.find_spec("__main__") or sys.exit(f"error: {name}: no __main__"))
    module = ModuleType("__main__")
    module.__file__ = str(path)
    compiled = path.suffix == ".pyc" and SourcelessFileLoader(name, str(path)).get_code(name)
    _run(compiled or compile(path.read_bytes(), path, "exec"), module)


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
