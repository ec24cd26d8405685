"""Results kept on disk by name, so that a recipe resumes where it stopped."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cwsrs._io.writing import write_bytes


def remembered(folder: Path, name: str, compute: Callable[[], Any]) -> Any:
    path = folder / f"{name}.json"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_bytes(path, json.dumps(compute()).encode())
    return json.loads(path.read_bytes())
