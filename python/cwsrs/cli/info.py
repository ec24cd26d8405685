"""`cwsrs info`."""

import json
from typing import Annotated

from ..segmenter import Segmenter
from . import options
from .arguments import Argument


def info(
    path: Annotated[
        str | None, Argument(metavar="[MODEL]", help="Default: the bundled one.")
    ] = None,
    model: options.ModelPath = None,
    as_json: options.Json = False,
) -> None:
    """Describe a model, and name the kernel that runs it here.

    \b
    Example:
      cwsrs info my.model --json
    """
    facts = Segmenter(path or model).info()
    if as_json:
        print(json.dumps(facts, ensure_ascii=False))
        return
    facts["tables"] = ", ".join(f"{t['name']} ({t['entries']:,})" for t in facts["tables"])
    facts["tags"] = " ".join(facts["tags"])
    facts["settings"] = json.dumps(facts["settings"], ensure_ascii=False)
    width = max(map(len, facts)) + 2
    for name, value in facts.items():
        print(f"{name:<{width}}{'none' if value in (None, '') else value}")
