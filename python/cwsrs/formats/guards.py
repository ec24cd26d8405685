"""Holding a whole file to the format that was told from its first lines.

Some readers cannot fail: any text is a Bakeoff corpus, if its clauses may be words. The guards
here pass a file on unchanged, and stop at what such a reader would misread.
"""

from collections.abc import Iterable, Iterator

from .._io.cells import has_han
from .clues import LIKELY, PROOF, clue
from .columns import CHARACTER_LINE, ENTITIES
from .markup import without_markup
from .sentence import FormatError, Line, Lines, Sentence, quoted

# For each lax format, the layouts that its reader reads rightly.
_READS = {
    "bakeoff": {"bakeoff"},
    "ctb-seg": {"bakeoff"},
    "slashes": {"slashes", "bakeoff"},
    "vertical": {"vertical"},
}
_LAX_ABOUT_TAGS = ("pd", "ctb-pos", "vertical")
_CAUSES = {
    "raw": "the text is not segmented",
    "entities": "the tags look like those of named entities, not of words",
    "columns": "the lines hold columns, not sentences",
    "spreadsheet": "the columns have commas, semicolons or quotes; use tabs alone",
    "separators": "the words are separated by neither spaces nor /",
    "characters": "here the lines hold a character and its position",
    "vertical": "here the lines hold a word and its tag",
    "bakeoff": "here the words are between spaces",
    "slashes": "here the words are between slashes",
    "pd": "here the tokens are word/tag",
    "ctb-pos": "here the tokens are word_TAG",
    "ctb-seg": "here the lines are SGML",
    "ctb-tree": "here the lines hold trees",
    "conllu": "here the lines are CoNLL-U",
}
# In a file where no line is plainly of the format, less evidence against it is enough.
_PROOF_UNOPPOSED = {"raw": 32, "columns": PROOF // 2, "vertical": PROOF // 2, "entities": LIKELY}
# Segmented text has far fewer than two lone Han characters to each one in a longer word, and
# text that is tagged for entities far more. This is how far the lone ones may lead that ratio.
_MAX_LONE_LEAD = 40


def _other_layout(layout: str, first: Line, format: str) -> FormatError:
    # A whole file of words with tags of the user's own comes here too.
    formats = ["vertical", format] if layout == "vertical" else [format]
    return FormatError(first[0], f"{_CAUSES[layout]}: {quoted(first[1].strip())}", formats)


def _keep_to_layout(lines: Lines, format: str) -> Iterator[Line]:
    """Stop where lines in a row prove another layout."""
    fitting, has_fitted = _READS[format], False
    # For each other layout: its weight since the last line that fitted, and its first line.
    evidence: dict[str, tuple[int, Line]] = {}
    for line in lines:
        if found := clue(line[1]):
            if found.layout in fitting:
                has_fitted = True
                evidence.clear()
            else:
                weight, first = evidence.pop(found.layout, (0, line))
                weight += found.weight
                if weight >= PROOF:
                    raise _other_layout(found.layout, first, format)
                if weight > 0:
                    evidence[found.layout] = weight, first
        yield line
    for layout, (weight, first) in evidence.items():
        if not has_fitted and weight >= _PROOF_UNOPPOSED.get(layout, PROOF):
            raise _other_layout(layout, first, format)


def _few_outside(lines: Lines) -> Iterator[Line]:
    """O may mark a word of one character. On most characters, it means "outside any entity"."""
    lead = lone = joined = first = 0
    for number, line in lines:
        if (found := CHARACTER_LINE.fullmatch(line)) and has_han(found[1]):
            if found[2] in "Oo":
                first = first if lead else number
                lead, lone = lead + 1, lone + 1
            else:
                lead, joined = max(0, lead - 2), joined + 1
        if lead > _MAX_LONE_LEAD:
            break
        yield number, line
    if lead > _MAX_LONE_LEAD or lone > joined:
        raise FormatError(first, f"most characters are O, as when {ENTITIES}", ["bi"])


def guard_lines(lines: Lines, format: str) -> Lines:
    if format == "bi":
        return _few_outside(lines)
    if format in _READS:
        return _keep_to_layout(without_markup(lines) if format == "ctb-seg" else lines, format)
    return lines


def guard_tags(sentences: Iterable[Sentence], format: str) -> Iterator[Sentence]:
    """Stop at a word in a tag's place, as `北京` is when `我们/喜欢/北京` is read as word/tag."""
    for sentence in sentences:
        if format in _LAX_ABOUT_TAGS and sentence.tags and not "".join(sentence.tags).isascii():
            word = next(tag for tag in sentence.tags if not tag.isascii())
            cause = f"{quoted(word)} stands where a tag should"
            raise FormatError(sentence.line, cause, [format])
        yield sentence
