"""Text of the kinds that the raw text lacks, composed from word lists and the labelled text."""

import random
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from labels import Gap, Labelled
from resources import is_han, listed

_FORMS = ["有限公司"] * 12 + ["股份有限公司"] * 3 + ["有限责任公司", "集团有限公司", "集团", "公司"]
_FORMS += ["厂", "中心", "研究院", "学校", "协会", "专业合作社", "工作室", "经营部", "事务所"]
_ROADS = ["路"] * 6 + ["街", "街", "大道", "大街", "巷", "东路", "西路", "南路", "北路", "中路"]
_LEVELS = ("省|自治区", "市|自治州|盟", "[^治]区|县|旗", "镇|乡|街道")


def _item(text: str, kind: str | None = None) -> Labelled:
    """The teacher will say how it is cut inside."""
    gaps = [Gap.OPTIONAL] * (len(text) - 1) + [Gap.REQUIRED]
    return Labelled(text, gaps, [(0, len(text), kind)] if kind else [])


def _part(whole: Labelled, start: int, end: int) -> Labelled:
    inside = [(a - start, b - start, kind) for a, b, kind in whole.brackets if start <= a < end]
    return Labelled(whole.text[start:end], whole.gaps[start:end], inside)


def _joined(parts: Iterable[Labelled]) -> Labelled:
    text, gaps, brackets = "", [], []
    for part in parts:
        brackets += [(a + len(text), b + len(text), kind) for a, b, kind in part.brackets]
        text, gaps = text + part.text, gaps + part.gaps
    return Labelled(text, gaps, brackets)


def _phrases(whole: Labelled) -> list[Labelled]:
    """What lies between its required boundaries."""
    ends = [at for at, gap in enumerate(whole.gaps, 1) if gap == Gap.REQUIRED]
    return [_part(whole, start, end) for start, end in pairwise([0, *ends])]


class Composer:
    def __init__(self, data: Path, labelled: Sequence[Labelled], nouns: Sequence[str]) -> None:
        self.rng, self.nouns = random.Random(0), nouns
        self.choice = self.rng.choice
        places = list(listed(data, "places_admin.txt"))
        self.levels = [[p for p in places if re.search(f".({end})$", p)] for end in _LEVELS]
        written, typed = listed(data, "written.tsv"), listed(data, "wikipedia_typed.tsv")
        self.goods = [word for word, group in written.items() if group == "goods"]
        self.labels = [word for word, group in written.items() if group == "brands"]
        self.brands = [word for word in listed(data, "brands.txt") if len(word) <= 4]
        self.people = [name for name, kind in typed.items() if kind == "PER" and len(name) <= 5]
        self.people += listed(data, "people_wanxiang.tsv")
        named = (own.text[a:b] for own in labelled for a, b, kind in own.brackets if kind == "nr")
        # Those that are no surname and given name: of China's other peoples, and foreign.
        surnames = listed(data, "surnames.tsv")
        unusual = {name for name in named if len(name) > 3 or float(surnames.get(name[0], 0)) < 50}
        self.unusual = sorted(name for name in unusual if len(name) > 1 and is_han(name))
        self.companies = list(listed(data, "orgs_fewfc.tsv"))
        trades = (re.search("(..)(股份|集团)?有限(责任)?公司$", name) for name in self.companies)
        self.trades = [found[1] for found in trades if found]
        self.hosts = [own for own in labelled if own.brackets and 8 <= len(own.text) <= 32]
        self.title_words = [
            phrase
            for phrases in map(_phrases, labelled)
            if sum(phrase.text in written for phrase in phrases) >= 2
            and all(len(phrase.text) > 1 or phrase.text in "男女" for phrase in phrases)
            for phrase in phrases
            if is_han(phrase.text) and not phrase.brackets
        ]

    def _city(self) -> str:
        return re.sub("(?<=..)市$", self.choice(["", "", "市"]), self.choice(self.levels[1]))

    def _proper(self) -> str:
        """What tells one company or road from another. It may be an ordinary word."""
        return self.choice(self.choice([self.brands, self.brands, self.nouns]))

    def _company(self) -> str:
        trade = "".join(self.rng.choices(self.trades, k=self.choice([1, 1, 2])))
        proper, city, form = self._proper(), self._city(), self.choice(_FORMS)
        bracketed = self.choice(["（{}）", "（{}）", "({})"]).format(city.removesuffix("市"))
        orders = [(city, proper, trade)] * 4 + [(proper, trade)]
        orders += [(proper, bracketed, trade), (proper, trade, bracketed)] * ("有限" in form)
        return "".join(self.choice(orders)) + form

    def _road(self) -> str:
        stem = self.choice([self._proper(), self._proper(), self.choice(self.levels[1])[:2]])
        return stem[:3] + self.choice(_ROADS)

    def _address(self) -> Labelled:
        first = self.choice([0, 0, 1, 1, 2])
        levels = [self.choice(level) for level in self.levels[first : self.choice([3, 3, 4])]]
        parts = [_item(name, "ns") for name in levels]
        if self.rng.random() < 0.7:
            parts += [_item(self._road(), "ns"), _item(f"{self.rng.randint(1, 300)}号")]
        return _joined(parts)

    def _name(self, kind: str) -> Labelled:
        if kind == "nr":
            return _item(self.choice(self.people), kind)
        if kind == "nt":
            return _item(self.choice([self._company(), self.choice(self.companies)]), kind)
        place = self.choice([self._road(), self.choice(self.choice(self.levels[1:]))])
        return self._address() if self.rng.random() < 0.25 else _item(place, kind)

    def _with_another_name(self, person: str | None = None) -> Labelled:
        """A labelled text in which a name that stands free gives way to one of its kind."""
        while True:
            host = self.choice(self.hosts)
            start, end, kind = self.choice(host.brackets)
            is_free = host.gaps[start - 1] == host.gaps[end - 1] == Gap.REQUIRED
            if is_free and end - start > 1 and kind in (["nr"] if person else ["nr", "ns", "nt"]):
                name = _item(person, kind) if person else self._name(kind)
                after = _part(host, end, len(host.text))
                return _joined([_part(host, 0, start), name, after])

    def _shop_title(self) -> Labelled:
        parts = [_item(self.choice(self.labels), "nz")] * (self.rng.random() < 0.4)
        for _ in range(self.rng.randint(2, 9)):
            word = self.choice([_item(self.choice(self.goods)), self.choice(self.title_words)])
            parts.append(word if self.rng.random() < 0.94 else _item(self.choice("男女")))
        return _joined(parts)

    def texts(self) -> list[Labelled]:
        kinds = {self._with_another_name: 14_000, self._shop_title: 14_000, self._address: 4000}
        texts = [compose() for compose, count in kinds.items() for _ in range(count)]
        return texts + list(map(self._with_another_name, self.unusual * 2))
