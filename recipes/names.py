"""Join surnames to given names, which People's Daily writes as two words."""

from itertools import groupby

DOUBLE_SURNAMES = frozenset(
    ["欧阳", "司马", "诸葛", "司徒", "上官", "皇甫", "夏侯", "东方", "南宫", "令狐", "尉迟", "端木"]
)


def _names(parts: list[str]) -> list[str]:
    """The names in a run of `nr` words, such as a list of signatories."""
    if [len(part) for part in parts] == [1, 1, 2]:  # a married name: 陈 方 安生
        return ["".join(parts)]
    names: list[str] = []
    after_surname = False
    for part in parts:
        if after_surname and len(part) <= 2:
            names[-1] += part
            after_surname = False
        else:
            names.append(part)
            after_surname = len(part) == 1 or part in DOUBLE_SURNAMES
    return names


def join_names(words: list[str], tags: list[str]) -> tuple[list[str], list[str]]:
    """The same sentence with each personal name as one word."""
    joined: list[tuple[str, str]] = []
    for tag, run in groupby(zip(words, tags, strict=True), key=lambda pair: pair[1]):
        parts = [word for word, _ in run]
        joined += [(word, tag) for word in (_names(parts) if tag == "nr" else parts)]
    return [word for word, _ in joined], [tag for _, tag in joined]
