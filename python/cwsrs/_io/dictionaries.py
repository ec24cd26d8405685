"""The entries of a user dictionary or word list. docs/user-words.md describes the layouts."""

import re
from collections.abc import Iterable, Iterator

from .._core import MAX_USER_WORD, Error
from . import layouts
from .entries import Entry, split_entry
from .errors import StrPath, bad_line
from .fields import KNOWN_TAGS, is_chinese, is_count, is_pinyin, kind
from .layouts import SEPARATORS, Layout, Row, cells
from .tidying import is_empty, tidy, visible

# Without a tab to say where the word ends, a longer line is not looked into.
_LONGEST_LINE = 4096
_MARK = re.compile(r"\s(![a-z]+)(?=\s|$)")
_MARKS = ("!always", "!split")
# Lines of the commonest shapes are read without `_entries`, with tags from here.
_COMMON_TAGS = {tag: tag for tag in KNOWN_TAGS - {"time"}}


def _is_numbered(line: str) -> bool:
    pattern = r"\s*\d+ *\t([^\t]+)" if "\t" in line else r"\s*\d+[\s,;.、]+([^\s,;]+)"
    found = re.match(pattern, line)
    return found is not None and kind(found[1]) == "C"


def _is_word_run(line: str) -> bool:
    parts = re.split(r"[ ,;、]+", line.strip())
    return "\t" not in line and len(parts) > 2 and all(kind(part) == "C" for part in parts)


def _is_json(line: str) -> bool:
    return bool(re.match(r'\s*([\[{]+\s*"|"[^"]*"\s*:)', line))


def _refuse_other_files(sample: list[str], layout: Layout, lines: list[str], name: StrPath) -> None:
    """Refuse a file in which most lines would make entries that never match."""
    checks = [
        (_is_numbered, 2, "the word must come first; put a tab after one such as `360 浏览器`"),
        (_is_json, 1, "expected one word a line, not JSON"),
    ]
    if layout.separator == " " and not layout.own_tag_first:
        checks.append((_is_word_run, 1, "expected one word a line; put a tab after a phrase"))
    for looks_wrong, least, cause in checks:
        wrong = list(filter(looks_wrong, sample))
        if len(wrong) >= least and 2 * len(wrong) > len(sample):
            raise bad_line(name, list(map(visible, lines)).index(wrong[0]) + 1, cause)


def _prepare(given: Iterable[str], name: StrPath) -> tuple[list[str], Layout]:
    """The tidied lines and their layout."""
    lines = tidy(given)
    sample = [
        s
        for s in map(visible, layouts.sample(lines))
        if len(s) <= _LONGEST_LINE and not is_empty(s)
    ]
    unmarked = (_MARK.sub("", line) for line in sample)
    layout = layouts.find_layout([line for line in unmarked if line.strip()])
    _refuse_other_files(sample, layout, lines, name)
    return lines, layout


def _tag(row: Row, layout: Layout) -> str | None:
    fields = [f for f in row.fields if f and not (layout.pinyin and is_pinyin(f, row.word))]
    known = next((field for field in fields if kind(field) == "K"), None)
    own = layouts.own_tag(fields) if layout.own_tags else None
    # Of several pairs of tag and count, the first counts.
    in_pairs = len(fields) > 3 and all(map(is_count, fields[1::2]))
    return (own or known) if in_pairs else (known or own)


def _separated_row(line: str, layout: Layout) -> Row | None:
    """The line as a word and fields, if something other than spaces separates them."""
    separator = layout.separator
    if "\t" in line and not (separator in SEPARATORS and layouts.separated_row(line, separator)):
        separator = "\t"
    if separator in f"\t{SEPARATORS}" and (separator in line or line.startswith('"')):
        word, *rest = cells(line, separator)
        if not rest and len(word) > 1 and line.count('"') == 1:
            raise Error("a quoted word must end on its line")
        if separator == "，" and rest and not layouts.separated_row(line, separator):
            return None
        fields = []
        for cell in rest:  # one cell may hold both count and tag
            parts = cell.split()
            fields += parts if all(kind(part) in "NK" for part in parts) else [cell]
        return Row(word, fields, True)
    strays = (layouts.separated_row(line, s) for s in SEPARATORS if s in line)
    return next((row for row in strays if row and len(row.word.split()) == 1), None)


def _spaced_rows(line: str, layout: Layout) -> Iterator[Row]:
    """The readings of a line: two if the file leaves a doubt, so that neither is lost."""
    row = layouts.spaced_row(line, layout.own_tag_first)
    if row.sure or (row.fields and layout.has_fields):
        yield row
    else:
        yield Row(line.strip(), [], True)
        if row.fields and (is_chinese(row.word) or layout.some_counts):
            # The capitals of 维生素 C and 卡拉 OK are no tags.
            yield row._replace(fields=[f for f in row.fields if f.islower() or len(f) > 3])
    not_understood = layout.unknown_columns or (layout.has_fields and not row.fields)
    if not_understood and (first := layouts.first_part(row.word)):
        yield Row(first, row.fields, True)


def _without_slashed_tag(row: Row, layout: Layout) -> Row:
    slashed = "/" in row.word and layouts.slashed_row(row.word, usual=layout.separator == "/")
    if not slashed:
        return row
    if re.search(r"/[a-z]+\s", slashed.word):
        raise Error("expected one word a line, not a tagged sentence")
    return Row(slashed.word, slashed.fields + row.fields, True)


def _take_mark(line: str) -> tuple[str, str | None]:
    """The line without its `!always` or `!split`, and that mark."""
    if "!" not in line:
        return line, None
    line = re.sub(r"[,;](?=!(always|split)\b)", r"\g<0> ", line)
    marks = _MARK.findall(line)
    if len(marks) > 1 or (marks and marks[0] not in _MARKS):
        raise Error(f"expected !always or !split, not {' '.join(marks)}")
    return _MARK.sub(lambda mark: mark[0][0], line), next(iter(marks), None)


def _entry(row: Row, mark: str | None, layout: Layout) -> Entry:
    if not row.word:
        raise Error("the first field, which is the word, is empty")
    if len(row.word) > MAX_USER_WORD:
        raise Error(f"a word has 1 to {MAX_USER_WORD} characters")
    if mark == "!split":
        return split_entry(row.word.split("|"))
    tag = _tag(row, layout)
    return (row.word, tag, "always" if mark else "prefer") if tag or mark else row.word


def _entries(line: str, layout: Layout) -> Iterator[Entry]:
    """The entries of any line."""
    line = visible(line)
    if is_empty(line):
        return
    if len(line) > _LONGEST_LINE and "\t" not in line:
        raise Error(f"expected one word a line, of 1 to {MAX_USER_WORD} characters")
    line, mark = _take_mark(line)
    if not line.strip():
        raise Error(f"expected a word before {mark}")
    if row := _separated_row(line, layout):
        yield _entry(row, mark, layout)
        return
    # A mark shows that the line is more than a phrase.
    for row in _spaced_rows(line, layout._replace(has_fields=True) if mark else layout):
        row = _without_slashed_tag(row, layout)
        # As in jieba, a count of 0 takes the word away.
        if row.fields and not row.fields[0].strip("0") and not mark:
            yield split_entry([row.word])
        else:
            yield _entry(row, mark, layout)


def _parse(lines: list[str], layout: Layout, name: StrPath) -> list[Entry]:
    entries: list[Entry] = []
    add, separator = entries.append, layout.separator
    tags = {} if layout.pinyin else _COMMON_TAGS
    zero = "0" if separator == " " else None
    counts = layout.has_fields if separator == " " else separator != "/"
    for number, line in enumerate(lines, 1):
        # The commonest lines are read here, since a dictionary can have half a million.
        fields = line.split(separator)
        word, width = fields[0], len(fields)
        if word.isalnum() and len(word) <= MAX_USER_WORD:
            if width == 1:
                add(word)
                continue
            second = fields[1]
            whole = second.isdecimal() and second[0] != zero
            if counts and (whole or ("." in second and is_count(second))):
                if width == 2:
                    add(word)
                    continue
                if width == 3 and fields[2] in tags:
                    add((word, tags[fields[2]], "prefer"))
                    continue
            elif second in tags and (width == 2 or (width == 3 and fields[2].isdecimal())):
                add((word, tags[second], "prefer"))
                continue
        try:
            entries += _entries(line, layout)
        except Error as error:
            raise bad_line(name, number, str(error)) from None
    return entries


def parse_dictionary(lines: Iterable[str], name: StrPath) -> list[Entry]:
    """The entries of a dictionary, given its lines without their endings. `name` is for errors."""
    return _parse(*_prepare(lines, name), name)


def _first_field(line: str) -> str:
    return "" if is_empty(line) else line.split(None, 1)[0]


def parse_words(lines: Iterable[str], name: StrPath) -> list[str]:
    """The words of a dictionary, each up to its first space, since no corpus word holds one."""
    lines, layout = _prepare(lines, name)
    if layout.separator == " ":
        lines = [line if line.isalnum() else _first_field(visible(line)) for line in lines]
    words = (entry if isinstance(entry, str) else entry[0] for entry in _parse(lines, layout, name))
    return [word.split(None, 1)[0] for word in words]
