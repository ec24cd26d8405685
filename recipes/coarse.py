"""The words of coarse mode: what dictionaries list, unless the teacher finds it a free phrase."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from cwsrs.formats import Sentence
from cwsrs.training import WordList
from names import KINDS
from resources import is_han, simplified
from teacher_labels import CUT, Scored

LONGEST = 6
TAGS = ("n", "v", "a", "d", "m", "r", "t", "s", "l", *KINDS)
# What a run of words counts as when it is no word.
PHRASE = ""
# The tags of words that join others freely. A term has none of them.
FUNCTION_TAGS = frozenset("cdefmpqruwy")
# A run that no list has is a term if it is one so many times.
UNLISTED_TIMES = 3
# A run is a word if it is one in this share of its uses. Lists have more doubtful verbs than nouns.
NOUN_SHARE, OTHER_SHARE = 0.5, 0.75
# A word that is whole so many times as often as not means something else when cut: 个 人, 才 能.
WHOLE_ODDS = 4


def joined_tag(words: Sequence[str], tags: Sequence[str]) -> str:
    """The tag of one word that is made of these."""
    first, last = (tag[0].lower() for tag in (tags[0], tags[-1]))
    if words[-1] == "化" or (first == "v" and (last not in "nkj" or len("".join(words)) == 2)):
        return "n" if tags[-1] == "vn" else "v"
    if last in "nkj" or tags[-1] in ("vn", "an"):
        return "v" if tags[0] == "v" and len(words[0]) == 1 and last != "k" else "n"
    if last == "v":
        return "n" if first in "nabj" and len(words[0]) > 1 else "v"
    if last in "fs":
        return first if first in "rt" else "t" if first == "m" else "s"
    if last in "mq" and first not in "rt":
        return "m"
    return next((tag for tag in (last, first) if tag in TAGS), "l")


def _listed_tag(tag: str) -> str:
    """Each tag multiplies the lexicon's classes, so the rare ones count as their nearest."""
    return tag if tag in TAGS else {"i": "l", "z": "a", "b": "a", "vn": "n"}.get(tag, "n")


def _runs(scored: Scored, sentence: Sentence) -> Iterator[tuple[str, str, bool]]:
    """Each short run of several words: its text, its tag as one, and whether it may be a term."""
    bounds, text, tags = scored.bounds(), simplified(scored.text), sentence.tags or ()
    is_required = (scored.required >= CUT).tolist()
    kinds = {(start, end): kind for start, end, kind in sentence.compounds}
    edges = {edge for span in kinds for edge in span}
    inside_names = {at for start, end in kinds for at in range(start + 1, end)}
    for first in range(len(tags) - 1):
        is_word = True
        for end in range(first + 2, len(bounds)):
            if bounds[end] - bounds[first] > LONGEST:
                break
            is_word = is_word and not is_required[bounds[end - 1] - 1] and end - 1 not in edges
            run, own = text[bounds[first] : bounds[end]], tags[first:end]
            if (first, end) in kinds:
                yield run, kinds[first, end], True
            elif first in inside_names or end in inside_names:
                continue
            elif is_word:
                tag = joined_tag(sentence.words[first:end], own)
                yield run, tag, tag == "n" and FUNCTION_TAGS.isdisjoint(own)
            else:
                yield run, PHRASE, False


def words(
    labelled: Iterable[tuple[Scored, Sentence]],
    headwords: Set[str],
    titles: Set[str],
    unseen: Mapping[str, str],
) -> WordList:
    """`unseen` has the tags of words that are joined unless the teacher objects."""
    phrases: Counter[str] = Counter()
    as_terms: Counter[str] = Counter()
    tags: defaultdict[str, list[str]] = defaultdict(list)
    wholes: Counter[str] = Counter()
    for scored, sentence in labelled:
        wholes.update(map(simplified, sentence.words))
        for run, tag, is_term in _runs(scored, sentence):
            if tag == PHRASE:
                phrases[run] += 1
            else:
                tags[run].append(tag)
                as_terms[run] += is_term
    chosen = {word: tag for word, tag in unseen.items() if not phrases[word] and wholes[word] < 5}
    for run, own in tags.items():
        times = len(own) if run in headwords else as_terms[run]
        least = 1 if run in headwords or run in titles else UNLISTED_TIMES
        tag = Counter(own).most_common(1)[0][0]
        share = NOUN_SHARE if tag[0] == "n" else OTHER_SHARE
        least = max(least, share * (len(own) + phrases[run]), wholes[run] / WHOLE_ODDS)
        if times >= least and is_han(run):
            chosen[run] = tag
    classes = {word: 1 + TAGS.index(_listed_tag(tag)) for word, tag in chosen.items()}
    return WordList("coarse", classes, TAGS)
