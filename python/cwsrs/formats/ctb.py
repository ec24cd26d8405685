"""The Penn Chinese Treebank: segmented, tagged and bracketed files."""

import re
from collections.abc import Iterator

from .flat import join_tokens, read_bakeoff, split_token
from .markup import without_markup
from .sentence import FormatError, Line, Lines, Sentence, quoted

MAX_NESTING = 1000

_TREE_TOKEN = re.compile(r"[()]|[^\s()]+")
# The bracket that wraps a whole tree, and so cannot stand inside one.
_ROOT = re.compile(r"\s*\(\s*(\(|(ROOT|TOP)\b|$)")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")"}
# The tag of an empty element, which may have an index after it: -NONE-1.
_EMPTY = "-NONE-"
_NEVER_ENDS = "unbalanced brackets: the tree that starts here never ends"


def _plain_tag(tag: str) -> str:
    """NR for NR-SHORT."""
    return re.split("[-=]", tag, maxsplit=1)[0] or tag


def _sentence(pairs: list[tuple[str, str]], line: int) -> Iterator[Sentence]:
    if kept := [(word, _plain_tag(tag)) for word, tag in pairs if not tag.startswith(_EMPTY)]:
        yield Sentence([word for word, _ in kept], [tag for _, tag in kept], line=line)


def read_segmented(lines: Lines) -> Iterator[Sentence]:
    return read_bakeoff(without_markup(lines))


def read_tagged(lines: Lines) -> Iterator[Sentence]:
    for number, line in without_markup(lines):
        yield from _sentence([split_token(token, "_", number) for token in line.split()], number)


def write_tagged(sentence: Sentence) -> str:
    return join_tokens(sentence, "_")


def read_trees(lines: Lines) -> Iterator[Sentence]:
    depth = first_line = 0
    leaves: list[tuple[str, str]] = []
    # The tag and the word that have come since the last "(", or None after a ")".
    atoms: list[str] | None = None
    for number, line in without_markup(lines):
        if depth and _ROOT.match(line):
            raise FormatError(first_line, _NEVER_ENDS)
        for found in _TREE_TOKEN.finditer(line):
            token = found[0]
            if token == "(":
                if atoms and len(atoms) > 1:
                    raise FormatError(number, f"unbalanced brackets: no ) after {quoted(atoms[1])}")
                first_line = first_line if depth else number
                depth, atoms = depth + 1, []
                if depth > MAX_NESTING:
                    raise FormatError(number, f"brackets nest past the limit of {MAX_NESTING}")
            elif token == ")":
                if depth == 0:
                    raise FormatError(number, "unbalanced brackets: a ) closes nothing")
                if atoms and len(atoms) == 1:
                    raise FormatError(number, f"the leaf {quoted(atoms[0])} needs a tag and a word")
                if atoms:
                    leaves.append((_ESCAPES.get(atoms[1], atoms[1]), atoms[0]))
                depth, atoms = depth - 1, None
                if depth == 0:
                    yield from _sentence(leaves, first_line)
                    leaves = []
            elif atoms is None or len(atoms) == 2:
                raise FormatError(number, f"the word {quoted(token)} has no tag")
            else:
                atoms.append(token)
    if depth:
        raise FormatError(first_line, _NEVER_ENDS)


def lines_by_tree(lines: Lines) -> Iterator[list[Line]]:
    """The lines of each tree, even of one whose brackets do not balance.

    A tree starts at a root bracket, or at a line with no indent. In a tree that has a root
    bracket and is still open, only another root bracket counts.
    """
    tree: list[Line] = []
    depth, rooted = 0, False
    for number, line in without_markup(lines):
        if not line.strip():
            continue
        root = bool(_ROOT.match(line))
        unindented = not line[0].isspace() and line[0] != ")"
        if tree and (root or (unindented and (depth <= 0 or not rooted))):
            yield tree
            tree, depth = [], 0
        rooted = rooted if tree else root
        depth += line.count("(") - line.count(")")
        tree.append((number, line))
    if tree:
        yield tree
