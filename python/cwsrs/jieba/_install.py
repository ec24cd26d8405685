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

_LAYER = "cwsrs.jieba"
# jieba_fast is jieba with its loops in C.
PACKAGES = ("jieba", "jieba_fast")


def _own_name(name: str) -> str | None:
    """The layer's name for a module of jieba's."""
    package, dot, rest = name.partition(".")
    return _LAYER + dot + rest if package in PACKAGES else None


def _alias_loaded_modules() -> None:
    for name, module in sys.modules.copy().items():
        if f"{name}.".startswith(f"{_LAYER}."):
            sys.modules.update({alias + name.removeprefix(_LAYER): module for alias in PACKAGES})


class _Aliases:
    """A finder and loader that gives each module of the layer a second name, and no second copy."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        own = _own_name(name)
        loader: Any = self  # importlib.abc.Loader is slow to import
        return ModuleSpec(name, loader) if own and find_spec(own) else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        import_module(str(_own_name(module.__name__)))
        # All of them, or importing `jieba.analyse.textrank` would hide the function of that name.
        _alias_loaded_modules()


_ALIASES = _Aliases()


def install() -> None:
    """Make `import jieba` and `import jieba_fast` give this layer, in a pool's workers too.

    Call it before anything imports them.
    """
    layer = sys.modules[_LAYER]
    if early := [name for name in PACKAGES if sys.modules.get(name) not in (None, layer)]:
        message = "was imported before install(), and the modules that did so still use it"
        warnings.warn(f"{early[0]} {message}", RuntimeWarning, stacklevel=2)
        for name in filter(_own_name, sys.modules.copy()):
            del sys.modules[name]
    _alias_loaded_modules()
    if _ALIASES not in sys.meta_path:
        sys.meta_path.insert(0, _ALIASES)
    # A worker that is spawned, as on Windows and macOS, inherits `sys.path` and nothing else.
    folder = str(Path(__file__).with_name("_on_path"))
    if folder not in sys.path:
        sys.path.insert(1, folder)
