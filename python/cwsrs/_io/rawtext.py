"""Unsegmented text, as pretraining and the counted lookup tables read it."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from .._core import Error
from .folders import files_under
from .reading import StrPath, as_paths, blocks, display_name


def raw_blocks(
    texts: StrPath | Iterable[StrPath], encoding: str, skip: Collection[Path] = ()
) -> Iterator[str]:
    """Blocks of whole lines, from files and from folders other than the files in `skip`."""
    paths = as_paths(texts)
    empty = True
    for path in paths:
        files = (
            [f for f in files_under(path) if f.resolve() not in skip]
            if Path(path).is_dir()
            else [path]
        )
        for block in (block for file in files for block in blocks(file, encoding) if block):
            text = block.decode()
            empty = empty and text.isspace()
            yield text
    if empty:
        raise Error(f"{', '.join(map(display_name, paths))}: the corpus is empty")
