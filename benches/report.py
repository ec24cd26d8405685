"""Markdown tables, and their places in the docs."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from timing import machine

PAGE = Path(__file__).parents[1] / "docs/benchmarks.md"
WRITE_HELP = "also put the tables in the docs"

Seconds = Mapping[tuple[str, str], float]
"""By kind of text, and the title of what was timed."""


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return value
    decimals = 0 if isinstance(value, int) or value >= 100 else 1 if value >= 10 else 2
    return f"{value:,.{decimals}f}"


def table(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def ratios(kinds: Sequence[str], titles: Mapping[str, Iterable[str]], seconds: Seconds) -> str:
    """How many times as fast as its twin each title is. `titles` lists them under their twins."""
    return table(
        ["Times as fast", "Twin", *map(str.capitalize, kinds)],
        (
            [title, twin, *(seconds[kind, twin] / seconds[kind, title] for kind in kinds)]
            for twin in titles
            for title in titles[twin]
        ),
    )


def _markers(section: str) -> tuple[str, str]:
    return f"<!-- {section} -->", f"<!-- /{section} -->"


def has_place(section: str) -> bool:
    return all(marker in PAGE.read_text("utf-8") for marker in _markers(section))


def replaced(page: str, section: str, text: str) -> str:
    """`page` with `text` between the section's two markers."""
    opening, closing = _markers(section)
    before, rest = page.split(opening)
    _, after = rest.split(closing)
    return f"{before}{opening}\n\n{text}\n\n{closing}{after}"


def publish(section: str, tables: Iterable[str], write: bool, page: Path = PAGE) -> None:
    """Print a section's tables and, with `write`, put them in the page."""
    text = "\n\n".join([*tables, f"*{machine()}.*"])
    print(f"## {section}\n\n{text}\n", flush=True)
    if write:
        page.write_text(replaced(page.read_text("utf-8"), section, text), "utf-8")
