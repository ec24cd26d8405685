"""Make the two tables that `cwsrs.keywords` ships, with the bundled model. It takes a minute.

    python recipes/frequencies.py DATA

`frequencies.tsv` has each coarse word's document frequency and usual tag in `raw/` and `modern/`.
`keyword_weights.tsv` is then learnt by `keyword_weights.py`. Neither holds any running text.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import cwsrs
import keyword_weights
from cwsrs._core import folded
from cwsrs._io import batches
from cwsrs._io.models import shipped

# The files do not mark their documents, so one is neighbouring lines of about so many characters.
DOCUMENT = 300
# A rarer word is left out, and so counts as unknown.
FEWEST_DOCUMENTS = 3
# A verb is a verbal noun if it is tagged as a noun at least this often.
VERBAL_NOUN = 0.25
NAMES = ("nr", "ns", "nt", "nz")


def documents(data: Path) -> Iterator[str]:
    for path in sorted([*data.glob("raw/*.txt"), *data.glob("modern/*.txt")]):
        document = ""
        for line in path.read_text("utf-8-sig").splitlines():
            # A blank line between them keeps two lines from being read as one that is wrapped.
            document += line + "\n\n"
            if len(document) > DOCUMENT:
                yield document
                document = ""


def usual_tag(tags: Counter[str]) -> str:
    [(tag, _)] = tags.most_common(1)
    if tag in ("v", "vn"):
        return "vn" if tags["vn"] + tags["n"] >= VERBAL_NOUN * tags.total() else "v"
    return tag


def usual_tags(texts: list[str]) -> dict[str, str]:
    """By folded word."""
    segmenter = cwsrs.Segmenter(coarse=True)
    pairs: Counter[tuple[str, str]] = Counter()
    for chunk in batches.chunks(texts):
        for tagged in segmenter.tag_batch(chunk):
            pairs.update(tagged)
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (word, tag), count in pairs.items():
        tags[folded(word)][tag] += count
    return {word: usual_tag(counts) for word, counts in tags.items()}


def table(data: Path) -> str:
    texts = list(documents(data))
    frequencies, tags = cwsrs.Frequencies.count(texts), usual_tags(texts)

    def is_word(word: str) -> bool:
        """Others, such as amounts and addresses, are known by their characters."""
        is_name = tags[word] in NAMES and not word.isascii() and word.replace("·", "").isalnum()
        return len(word) <= 20 and (word.isalpha() or is_name)

    rows = (
        f"{word}\t{count}\t{tags[word]}\n"
        for word, count in sorted(frequencies.values.items(), key=lambda item: -item[1])
        if count >= FEWEST_DOCUMENTS and word in tags and is_word(word)
    )
    return f"{frequencies.documents}\n" + "".join(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    Path(shipped("frequencies.tsv")).write_bytes(table(data).encode())
    keyword_weights.write(data)
