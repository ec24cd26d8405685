"""Rewrite the core's table of simplified characters: `python recipes/simplified.py`."""

from pathlib import Path
from textwrap import fill

from resources import folding

TABLE = Path(__file__).parents[1] / "rust/text/simplified.txt"

if __name__ == "__main__":
    pairs = sorted(old + new for old, new in folding().items() if old.isalpha())
    TABLE.write_text(fill(" ".join(pairs), 60) + "\n", "utf-8")
