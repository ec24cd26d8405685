"""Rewrite the core's tables of simplified characters and phrases, from OpenCC's.

python recipes/simplified.py
"""

from pathlib import Path
from textwrap import fill

from resources import _rows, folding, simplified

FOLDER = Path(__file__).parents[1] / "rust/text"


def is_everyday(character: str) -> bool:
    """Whether it is among the 3,755 of GB 2312's first level."""
    return b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"


def phrases() -> list[str]:
    """Each phrase that the table of characters gets wrong by one, before its right form."""
    kept: dict[str, str] = {}
    rows = _rows("opencc-python-reimplemented", "opencc/dictionary/TSPhrases.txt")
    for row in sorted(rows, key=lambda row: len(row[0])):
        old, new = simplified(row[0]), simplified(row[1])
        changed = [right for wrong, right in zip(old, new, strict=True) if wrong != right]
        # The others would respell simplified text, as 巨子 to 钜子.
        if len(changed) == 1 and is_everyday(changed[0]) and not any(map(old.__contains__, kept)):
            kept[old] = new
    return sorted(f"{old}>{new}" for old, new in kept.items())


if __name__ == "__main__":
    pairs = sorted(old + new for old, new in folding().items() if old.isalpha())
    for name, items in ("simplified.txt", pairs), ("simplified_phrases.txt", phrases()):
        (FOLDER / name).write_text(fill(" ".join(items), 60) + "\n", "utf-8")
