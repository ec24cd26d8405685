"""Flags: jieba's names for parts of speech."""

from .. import tags

# The tags that it names differently.
FLAGS = {"w": "x", "nx": "eng"} | {f"{kind}g": f"{kind.lower()}g" for kind in "ABDMNRTVY"}
NAME_TAGS = frozenset(tags.NAME_TAGS)
