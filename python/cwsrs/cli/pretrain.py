"""`cwsrs pretrain`."""

from typing import Annotated

from . import options
from .arguments import Argument, Option


def pretrain(
    texts: Annotated[list[str], Argument(metavar="TEXT...", help="Files, folders or gzip files.")],
    output: Annotated[str, Option("-o", "--output", metavar="FILE", help="The vectors to write.")],
    threads: options.Threads = None,
    seed: Annotated[int | None, Option(min=0, help="Default: 0.")] = None,
    passes: Annotated[int | None, Option(min=1, help="Over the text. Default: 6.")] = None,
    window: Annotated[int | None, Option(min=3, help="Default: 5.")] = None,
    dimension: Annotated[int | None, Option(min=1, help="Default: 50.")] = None,
    hidden: Annotated[int | None, Option(min=1, help="Default: 192.")] = None,
    learning_rate: Annotated[float | None, Option(help="Adam's peak. Default: 0.01.")] = None,
    checkpoint_seconds: Annotated[float | None, Option(min=0, help="Default: 10.")] = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Learn character embeddings from unsegmented text. A run that was stopped resumes.

    \b
    Example:
      cwsrs pretrain texts/ -o characters.vec
    """
    given = {name: value for name, value in locals().items() if value is not None}
    from ..training import pretraining

    pretraining.pretrain(**given, progress=True)
