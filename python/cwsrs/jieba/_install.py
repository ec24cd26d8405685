"""Making `import jieba` give the layer."""

import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

_PREFIX = "cwsrs."


def _is_jiebas(name: str) -> bool:
    return name.partition(".")[0] == "jieba"


def _alias_loaded_modules() -> None:
    for name, module in sys.modules.copy().items():
        if name.startswith(_PREFIX) and _is_jiebas(alias := name.removeprefix(_PREFIX)):
            sys.modules[alias] = module


class _Aliases:
    """A finder and loader that gives each module of the layer a second name, and no second copy."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        loader: Any = self  # importlib.abc.Loader is slow to import
        return ModuleSpec(name, loader) if _is_jiebas(name) and find_spec(_PREFIX + name) else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        import_module(_PREFIX + module.__name__)
        # All of them, or importing `jieba.analyse.textrank` would hide the function of that name.
        _alias_loaded_modules()


_ALIASES = _Aliases()


def install() -> None:
    """Make `import jieba` and its submodules give this layer, in `multiprocessing` workers too.

    Call it before anything imports jieba.
    """
    layer = sys.modules[_PREFIX + "jieba"]
    if sys.modules.get("jieba") not in (None, layer):
        message = "jieba was imported before install(), and the modules that did so still use it"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
        for name in filter(_is_jiebas, sys.modules.copy()):
            del sys.modules[name]
    _alias_loaded_modules()
    if _ALIASES not in sys.meta_path:
        sys.meta_path.insert(0, _ALIASES)
    # A worker that is spawned, as on Windows and macOS, inherits `sys.path` and nothing else.
    folder = str(Path(__file__).with_name("_on_path"))
    if folder not in sys.path:
        sys.path.insert(1, folder)
