"""Declaring and reading arguments without Typer, whose import costs as much as 30 MB of text.

A command is a function, and each of its parameters is annotated with an `Option` or `Argument`.
`read_quickly` reads a command line by those, and `app` hands the same ones to Typer.
"""

import os
import sys
from collections.abc import Callable
from enum import Enum
from typing import Any, get_args, get_origin

from .._core import Error
from .process import checked_output

Command = Callable[..., None]

# A parameter with one of these as its metavar takes the names of files.
_FILE_METAVARS = ("CORPUS", "FILE", "GOLD", "LIST", "MODEL", "TEXT")


class Option:
    """The arguments for `typer.Option`. Without flags, the parameter's name gives one."""

    def __init__(self, *flags: str, metavar: str | None = None, **settings: Any) -> None:
        self.flags, self.metavar, self.settings = flags, metavar, settings


class Argument(Option):
    """The arguments for `typer.Argument`."""


def argument_text(argument: str) -> str:
    """An argument that is text rather than a path, read as UTF-8 whatever the locale."""
    try:
        return argument.encode().decode()
    except UnicodeError:
        return os.fsencode(argument).decode(errors="replace")


class _Parameter:
    """What the annotation `Annotated[list[str] | None, Option(...)]` and its like declare."""

    def __init__(self, name: str, annotation: Any) -> None:
        kind, self.declared = get_args(annotation)
        if type(None) in get_args(kind):
            kind = get_args(kind)[0]
        self.name, self.repeats = name, get_origin(kind) is list
        self.kind = get_args(kind)[0] if self.repeats else kind

    def flags(self) -> tuple[str, ...]:
        return self.declared.flags or ("--" + self.name.replace("_", "-"),)

    def convert(self, text: str | None) -> object:
        """The value that Typer would make of `text`, or `None` if that is not plain."""
        if text is None or self.kind is str:
            return text
        if self.kind is int and text.isascii() and text.isdigit() and len(text) < 10:
            number, settings = int(text), self.declared.settings
            in_range = settings.get("min", number) <= number <= settings.get("max", number)
            return number if in_range else None
        if issubclass(self.kind, Enum):
            return next((choice for choice in self.kind if choice.value == text), None)
        return None


def _parameters(command: Command) -> list[_Parameter]:
    annotations = command.__annotations__.items()
    return [_Parameter(name, annotation) for name, annotation in annotations if name != "return"]


def read_quickly(command: Command, arguments: list[str]) -> dict[str, Any] | None:
    """The values that `arguments` give to a command whose one `Argument` is an optional list.

    Anything unusual or wrong gives `None` and is left to Typer, with its help and its messages.
    """
    parameters = _parameters(command)
    [positional] = (p for p in parameters if isinstance(p.declared, Argument))
    options = {flag: p for p in parameters if p is not positional for flag in p.flags()}
    values: dict[str, Any] = {}
    rest = iter(arguments)
    for argument in rest:
        flag, equals, attached = argument.partition("=")
        value: object
        if argument == "-" or not argument.startswith("-"):
            parameter, value = positional, argument
        elif flag not in options or (equals and not flag.startswith("--")):
            return None
        elif (parameter := options[flag]).kind is bool:
            value = None if equals else True
        else:
            value = parameter.convert(attached if equals else next(rest, None))
        if value is None:
            return None
        if parameter.repeats:
            values.setdefault(parameter.name, []).append(value)
        else:
            values[parameter.name] = value
    return values


def _expanded(name: str, wildcards: bool) -> list[str]:
    """The files that a Unix shell would make of `~`, `*` and `?` in a name."""
    import glob

    if name == "~" or name.startswith(("~/", "~\\")):
        name = os.path.expanduser(name)  # noqa: PTH111
    if not wildcards or not ("*" in name or "?" in name):
        return [name]
    # Brackets are common in file names, and no wildcard on Windows.
    return sorted(glob.glob(name.replace("[", "[[]"), recursive=True)) or [name]  # noqa: PTH207


def _expand_file_names(command: Command, values: dict[str, Any]) -> None:
    """Do the shell's work for the parameters that name files, and for no others."""
    for parameter in _parameters(command):
        given = values.get(parameter.name)
        if not given or (parameter.declared.metavar or "").strip("[].") not in _FILE_METAVARS:
            continue
        names = given if parameter.repeats else [given]
        found = [file for name in names for file in _expanded(name, parameter.name != "output")]
        if len(found) > 1 and not parameter.repeats:
            raise Error(f"{given}: expected one file, and {len(found)} match")
        values[parameter.name] = found if parameter.repeats else found[0]


def call(command: Command, values: dict[str, Any]) -> None:
    """Run a command with the values that Typer or `read_quickly` has read."""
    if sys.platform == "win32":
        _expand_file_names(command, values)
    with checked_output():
        command(**values)
