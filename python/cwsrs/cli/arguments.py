"""Reading arguments without Typer, which takes longer to import than 30 MB take to segment."""

import os
from typing import Any

_VALUES = {
    "-o": "output",
    "--output": "output",
    "-m": "model",
    "--model": "model",
    "--encoding": "encoding",
}


def argument_text(argument: str) -> str:
    """An argument that is text rather than a path, read as UTF-8 whatever the locale."""
    try:
        return argument.encode().decode()
    except UnicodeError:
        return os.fsencode(argument).decode(errors="replace")


def plain_segment(arguments: list[str]) -> dict[str, Any] | None:
    """The options of a `segment` command that has only the commonest ones, all well formed.

    Anything else gives `None` and is left to Typer, with its help and its messages.
    """
    if arguments[:1] != ["segment"] or os.name == "nt":  # there, Typer also expands wildcards
        return None
    options: dict[str, Any] = {"files": []}
    rest = iter(arguments[1:])
    for argument in rest:
        if argument == "--pos":
            options["pos"] = True
        elif argument in _VALUES and (value := next(rest, None)) is not None:
            options[_VALUES[argument]] = value
        elif argument == "--threads" and (count := next(rest, "")) in map(str, range(1, 1025)):
            options["threads"] = int(count)
        elif argument == "-" or not argument.startswith("-"):
            options["files"].append(argument)
        else:
            return None
    return options
