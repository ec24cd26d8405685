"""An analyzer for Whoosh. `cwsrs.Analyzer` makes the terms."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from whoosh import analysis
from whoosh.lang.porter import stem

from ..._core import Analyzer, folded
from .. import dt

STOP_WORDS = analysis.STOP_WORDS | {"的", "了", "和"}


class ChineseTokenizer(analysis.Tokenizer):  # type: ignore[misc]
    """Folded words and the words inside them. As in jieba, a position is an offset in the text."""

    def __call__(
        self,
        text: str,
        mode: str = "",
        removestops: bool = True,
        start_char: int = 0,
        tokenize: bool = True,
        **kargs: Any,
    ) -> Iterator[Any]:
        analyzer = Analyzer(dt.engine, (), False)
        # Whoosh keeps the text of a prefix, a wildcard or a range whole.
        terms = analyzer.tokens(text) if tokenize else [(folded(text), 0, len(text))]
        if tokenize and mode == "query":
            # Whoosh requires every term, so a query keeps only those that any match has.
            required = set(analyzer.query(text))
            terms = [term for term in terms if term[0] in required]
        token = analysis.Token(removestops=removestops, mode=mode)
        for term, start, end in terms:
            token.text, token.original = term, text[start:end]
            token.pos = token.startchar = start_char + start
            token.endchar = start_char + end
            yield token


def ChineseAnalyzer(
    stoplist: Collection[str] | None = STOP_WORDS,
    minsize: int = 1,
    stemfn: Callable[[str], str] = stem,
    cachesize: int | None = 50000,
) -> Any:
    return (
        ChineseTokenizer()
        | analysis.LowercaseFilter()
        | analysis.StopFilter(stoplist=stoplist, minsize=minsize)
        | analysis.StemFilter(stemfn=stemfn, cachesize=cachesize)
    )
