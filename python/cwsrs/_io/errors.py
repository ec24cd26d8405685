"""How errors name a file, a line and an option."""

import os

from .._core import Error

StrPath = str | os.PathLike[str]

STANDARD_STREAM = "-"


class OptionError(Error):
    """An error that names an option: by its argument in Python, and by its flag in a command."""

    def __init__(self, in_python: str, in_command: str | None = None) -> None:
        super().__init__(in_python)
        self.in_command = in_command or in_python


def display_name(path: StrPath) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def bad_line(path: StrPath, line: int, cause: str) -> Error:
    return Error(f"{display_name(path)}, line {line}: {cause}")
