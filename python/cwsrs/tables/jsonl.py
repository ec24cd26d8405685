"""JSON Lines. The new field is spliced into each line, so the rest keeps its spelling."""

import json
from collections.abc import Iterator
from typing import Any

from .._io.reading import StrPath, bad_line
from .job import Job

# A field that none of this many first lines has is taken for a mistake.
_PATIENCE = 10_000


def _record(job: Job, line: str, path: StrPath, number: int) -> dict[str, Any]:
    try:
        # Python refuses very long integers, and no number's value matters here.
        record = json.loads(line, parse_int=float) if line else {}
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply"
        raise bad_line(path, number, f"not valid JSON: {cause}") from None
    if not isinstance(record, dict):
        raise bad_line(path, number, "not a JSON object")
    if not isinstance(record.get(job.column), str | None):
        raise bad_line(path, number, f"the value of '{job.column}' is neither text nor null")
    if job.new_column in record:
        raise bad_line(path, number, f"'{job.new_column}' exists already; choose a --new-column")
    return record


def _rows(job: Job, path: StrPath) -> Iterator[tuple[str, str | None] | None]:
    """Each line and its text. None is given out until one has shown that the field exists."""
    seen: dict[str, None] = {}
    held: list[tuple[str, str | None]] = []
    number = 0
    for raw in job.lines(path, "\n"):
        if raw is None:
            yield None
            continue
        number, line = number + 1, raw.strip()
        record = _record(job, line, path, number)
        held.append((line, record.get(job.column)))
        if job.column not in seen:
            seen.update(dict.fromkeys(record))
        if job.column in seen:
            yield from held
            held.clear()
        elif number >= _PATIENCE:
            raise job.no_column(path, seen)
    if any(line for line, _ in held):
        raise job.no_column(path, seen)
    yield from held


def add_field(job: Job, path: StrPath) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    key = encode(job.new_column)
    for chunk in job.segmented(_rows(job, path)):
        lines = []
        for line, tokens in chunk:
            opening = line[:-1].rstrip()
            comma = "" if opening == "{" else ", "
            lines.append(f"{opening}{comma}{key}: {encode(tokens)}}}\n" if line else "\n")
        # A lone surrogate goes back to being the escape that it came from.
        job.write("".join(lines).encode(errors="backslashreplace"))
