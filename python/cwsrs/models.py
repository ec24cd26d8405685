"""Loading model files."""

import os
from functools import cache
from pathlib import Path

from ._core import MAX_MODEL_BYTES, Model, ModelError
from .reading import StrPath

BUNDLED = Path(__file__).with_name("data") / "bundled.safetensors"


def load(path: StrPath, exact: bool = False) -> Model:
    """Read, check and compile a model. With `exact`, it runs in f32."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > MAX_MODEL_BYTES:
                raise ModelError(f"the model is over the limit of {MAX_MODEL_BYTES >> 30} GiB")
            return Model(file.read(size), exact)
    except ModelError as error:
        raise ModelError(f"{os.fspath(path)}: {error}") from None


@cache
def bundled() -> Model:
    return load(BUNDLED)
