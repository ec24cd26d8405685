"""Loading model files."""

import os
from functools import cache

from ._core import Model, ModelError
from .reading import StrPath

BUNDLED = os.path.join(os.path.dirname(__file__), "data", "bundled.safetensors")


def load(path: StrPath, exact: bool = False) -> Model:
    """Read, check and compile a model. With `exact`, it runs in f32."""
    # Python's own error for a missing file or a folder names the path.
    open(path, "rb").close()
    try:
        return Model.read(os.fspath(path), exact)
    except ModelError as error:
        raise ModelError(f"{os.fspath(path)}: {error}") from None


@cache
def bundled() -> Model:
    return load(BUNDLED)
