"""Loading model files."""

from __future__ import annotations

import os

from .._core import Model, ModelError


def shipped(name: str) -> str:
    """The path of one of the package's data files. Importing pathlib would slow a first cut."""
    return os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", name)


BUNDLED = shipped("bundled.safetensors")


def load(path: str | os.PathLike[str], exact: bool = False) -> Model:
    """Read, check and compile a model. With `exact`, it runs in f32."""
    # Python's own error for a missing file or a folder names the path.
    open(path, "rb").close()
    try:
        return Model.read(os.fspath(path), exact)
    except ModelError as error:
        raise ModelError(f"{os.fspath(path)}: {error}") from None


_bundled: Model | None = None


def bundled() -> Model:
    global _bundled
    if _bundled is None:
        _bundled = load(BUNDLED)
    return _bundled
