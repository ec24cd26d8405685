"""Finding the files of a folder."""

from pathlib import Path

from .errors import StrPath


def files_under(folder: StrPath) -> list[Path]:
    """The files at any depth, in order, without hidden ones."""
    root = Path(folder)
    visible = (
        p for p in root.rglob("*") if not any(n[0] == "." for n in p.relative_to(root).parts)
    )
    return sorted(path for path in visible if path.is_file())
