"""`--skip-broken`, for the commands that read corpora."""

import sys
from typing import Annotated

from .arguments import Option

SkipBroken = Annotated[
    bool,
    Option("--skip-broken", help="Leave out and count malformed sentences and undecodable ones."),
]
_SKIPS_SHOWN = 10


def report_skipped(skipped: list[str] | None) -> None:
    """Tell standard error what `--skip-broken` left out."""
    if skipped:
        for message in skipped[:_SKIPS_SHOWN]:
            print(f"cwsrs: {message}", file=sys.stderr)
        plural = "s" if len(skipped) > 1 else ""
        print(f"cwsrs: skipped {len(skipped)} broken sentence{plural}", file=sys.stderr)
