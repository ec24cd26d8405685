"""What the raw text shows: which listed words are in use, new words, companies and terms."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import mean

from cwsrs.formats import Sentence
from resources import HAN, simplified
from teacher_labels import CUT, Scored

# The tags of words that join others freely, and so are no part of a new word.
FUNCTION_TAGS = frozenset("cdempqruwy")
# A term is nouns, verbs and what modifies them.
TERM_STARTS = frozenset(["n", "v", "vn", "b", "a", "j", "Ng", "h", "nz", "l", "s", "an"])
TERM_ENDS = frozenset(["n", "vn", "k", "Ng", "j", "l", "an"])
# What follows the name of a company, and little else.
COMPANY_CUES = {"CEO", "创始人", "董事长", "总裁", "高管", "员工", "客服"}
COMPANY_CUES |= {"旗下", "股价", "市值", "财报", "集团"}


def is_han(word: str) -> bool:
    return all(map(HAN.match, word))


def occurrences(text: str, strings: Container[str], lengths: Iterable[int]) -> Counter[str]:
    """How often each of the strings occurs in the text."""
    pieces = (text[at : at + length] for length in lengths for at in range(len(text)))
    return Counter(filter(strings.__contains__, pieces))


def _short_runs(bounds: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first and last bound of each run of words that has two to four characters in all."""
    for first in range(len(bounds)):
        for last in range(first + 1, min(first + 5, len(bounds))):
            if 2 <= bounds[last] - bounds[first] <= 4:
                yield first, last


def new_words(
    recent: Iterable[tuple[Scored, Sentence]],
    old_text: str,
    dictionary: Container[str],
    slang: Collection[str],
) -> set[str]:
    """Words such as 官宣 and 点赞, which the teacher cuts up since its corpus predates them.

    None is in use in `old_text`. Each is listed as slang, or is a few characters of recent text
    that the teacher hesitates to part: a little if the dictionary has them, and much if not.
    """
    joins: defaultdict[str, list[int]] = defaultdict(list)
    for scored, sentence in recent:
        bounds, text, tags = scored.bounds(), simplified(scored.text), sentence.tags or ()
        for first, last in _short_runs(bounds):
            start, end = bounds[first], bounds[last]
            if end - start == 2 or (end - start == 3 and text[start:end] in dictionary):
                free = last > first + 1 and not FUNCTION_TAGS.isdisjoint(tags[first:last])
                chance = 0 if free else 255 - int(scored.ends[start : end - 1].max())
                joins[text[start:end]].append(chance)
    found = {
        word
        for word, chances in joins.items()
        if min(chances) < CUT
        and len(chances) >= (2 if word in dictionary else 4)
        and mean(chances) >= (10 if word in dictionary else 70)
    }
    found = set(filter(is_han, found | {word for word in slang if 2 <= len(word) <= 3}))
    old = occurrences(old_text, found, (2, 3))
    return {word for word in found if old[word] <= 1}


def with_words_joined(scored: Scored, words: Container[str]) -> Scored:
    """The same scores, but with no cut inside any of `words` that the teacher cuts at both ends."""
    bounds, text, ends, done = scored.bounds(), simplified(scored.text), scored.ends.copy(), 0
    for first, last in _short_runs(bounds):
        if first >= done and text[bounds[first] : bounds[last]] in words:
            ends[bounds[first] : bounds[last] - 1], done = 0, last
    return scored._replace(ends=ends)


def recurring_words(sentences: Iterable[Sentence]) -> list[str]:
    counts = Counter(simplified(word) for sentence in sentences for word in sentence.words)
    return [word for word, count in counts.items() if count >= 3 and len(word) > 1 and is_han(word)]


def companies(recent: Sequence[Sequence[str]], old_text: str, brands: Container[str]) -> set[str]:
    """The listed brands that recent sentences speak of as companies, and `old_text` hardly has.

    Each stands before two different cues, in at least a hundredth of its uses.
    """
    cues: defaultdict[str, list[str]] = defaultdict(list)
    for words in recent:
        for end in (at for at, word in enumerate(words) if word in COMPANY_CUES):
            names = (simplified("".join(words[start:end])) for start in range(max(end - 3, 0), end))
            if name := next(filter(brands.__contains__, names), None):
                cues[name].append(words[end])
    text = simplified("\n".join(map("".join, recent)))
    return {
        name
        for name, own in cues.items()
        if len(set(own)) >= 2 and 5 * old_text.count(name) <= text.count(name) <= 100 * len(own)
    }


def collocations(tagged: Iterable[Sequence[tuple[str, str]]]) -> set[str]:
    """Pairs of content words that recur, and account for a good share of the rarer one's uses."""
    words: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for sentence in tagged:
        words.update(word for word, _ in sentence)
        pairs.update(
            (first, second)
            for (first, tag), (second, next_tag) in pairwise(sentence)
            if tag in TERM_STARTS and next_tag in TERM_ENDS and (tag != "v" or len(second) == 1)
        )
    return {
        first + second
        for (first, second), count in pairs.items()
        if count >= 4
        and count >= 0.02 * min(words[first], words[second])
        and is_han(first + second)
    }


def is_term(tagged: Sequence[tuple[str, str]], is_title: bool) -> bool:
    """Whether a listed phrase, tagged by itself, is several words that make a term: not 一张,
    不知道 or 打电话. A title may be a verb phrase, and a long one may be anything."""
    words, tags = zip(*tagged, strict=True)
    is_verb_phrase = tags[0] == "v" and len(words[0]) == 1 and len(tags) == 2
    has_function_word = ("m", "q") in pairwise(tags) or not FUNCTION_TAGS.isdisjoint(
        set(tags) - set("mqw")
    )
    if is_title:
        return len(words) > 1 and (len("".join(words)) >= 4 or not has_function_word)
    return len(words) > 1 and not (is_verb_phrase or has_function_word)


def has_abbreviated_place(tagged: Sequence[tuple[str, str]]) -> bool:
    """Whether a phrase has a place in one character, as 中美 and 进京 do. That stays a name."""
    return any(len(word) == 1 and tag in ("j", "ns") for word, tag in tagged)


def is_safe_to_join(tagged: Sequence[tuple[str, str]], in_use: bool) -> bool:
    """Whether a phrase from a loose list would hide no name or Latin word (安徽大米, VR游戏), and
    does not merely say where or when (课本上).

    One that may be a clause (销量下滑) must be in use.
    """
    words, tags = zip(*tagged, strict=True)
    is_plain = tags[0] not in ("nr", "ns", "nt") and tags[-1] != "f" and is_han("".join(words))
    return is_plain and (in_use or tags[-1] not in ("v", "a"))
