"""The SGML around the sentences of the Chinese Treebank."""

import re
from collections.abc import Iterator

from .sentence import FormatError, Line, Lines

# Elements whose content is about the document, and no part of its text. A section holds other
# elements and must be closed. A field holds a value, and its end tag may be left out.
_SECTIONS = ("HEADER", "PREAMBLE")
_FIELDS = "CTBID|SRCID|DOCID|DOCNO|DOCTYPE|DATE(?:[_/]?TIME)?|END_?TIME|POSTER|POSTDATE"
_METADATA_START = re.compile(
    rf"<({'|'.join(_SECTIONS)}|{_FIELDS})(?:\s[^<>]{{0,200}})?(?<!/)>(?!_)", re.IGNORECASE
)
_TAGS = re.compile(r"(?<!\S)(?:<[/!?]?(?:[A-Za-z]|--)[^<>]{0,200}>)+(?!_)|</[A-Za-z]+>\s*$")
_STRUCTURE = re.compile(
    r"\s*(<(S|su|seg|segment|turn|msg|DOC)\s+id\b|<(DOC|P|S|TEXT|BODY)>)", re.IGNORECASE
)


def is_markup(line: str) -> bool:
    """Whether the line opens with one of the treebank's elements."""
    return bool(_STRUCTURE.match(line) or _METADATA_START.match(line.lstrip()))


def _end_tag(name: str) -> re.Pattern[str]:
    return re.compile(rf"</{name}\s*>", re.IGNORECASE)


def _after_section(name: str, first: int, lines: Iterator[Line]) -> Line:
    """Skip to the end tag of the section that opened on line `first`; return what follows it."""
    for number, line in lines:
        if end := _end_tag(name).search(line):
            return number, line[end.end() :]
        if f"<{name}>" in line.upper():
            break
    raise FormatError(first, f"<{name}> is never closed")


def _without_metadata(line: str) -> tuple[str, str | None]:
    """The line without its metadata, and the name of the element that it leaves open, if any."""
    kept, at = [], 0
    while start := _METADATA_START.search(line, at):
        kept.append(line[at : start.start()])
        name = start[1].upper()
        if not (end := _end_tag(name).search(line, start.end())):
            return "".join(kept), name
        at = end.end()
    return "".join(kept) + line[at:], None


def without_markup(lines: Lines) -> Iterator[Line]:
    """The lines with their tags and metadata taken out."""
    lines = iter(lines)
    # The lines after a field that is still open are its value only if its end tag comes next.
    open_field: str | None = None
    held: list[Line] = []
    for number, line in lines:
        if open_field:
            if "<" not in line:
                held.append((number, line))
                continue
            if end := _end_tag(open_field).search(line):
                line = line[end.end() :]
            else:
                yield from held
            open_field, held = None, []
        while line.lstrip().startswith("<"):
            line, left_open = _without_metadata(line)
            yield number, _TAGS.sub(" ", line)
            if left_open not in _SECTIONS:
                open_field = left_open
                break
            number, line = _after_section(left_open, number, lines)
        else:
            yield number, line
    yield from held
