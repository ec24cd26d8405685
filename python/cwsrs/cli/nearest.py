"""`cwsrs nearest`."""

from typing import Annotated

from .._core import Error
from . import options
from .arguments import Argument, Option, argument_text


def nearest(
    embeddings: Annotated[str, Argument(metavar="FILE", help="Vectors, as word2vec text.")],
    characters: Annotated[str, Argument(metavar="CHARACTERS", help="One or more to look up.")],
    count: Annotated[int, Option("-n", "--count", min=1, help="Neighbours to show.")] = 10,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Show the characters whose vectors are nearest to those of the given ones.

    \b
    Example:
      cwsrs nearest characters.vec 狗红
    """
    from ..training.embeddings import Embeddings

    table = Embeddings.load(embeddings, encoding=encoding)
    for character in argument_text(characters):
        try:
            found = table.nearest(character, count)
        except Error as error:
            raise Error(f"{embeddings}: {error}") from None
        print(f"{character}: " + "  ".join(f"{other} {cosine:.2f}" for other, cosine in found))
