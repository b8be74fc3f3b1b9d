"""Teaches the names of companies. Wikipedia's teachers miss them, or take them for people."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse

from chinese_trees import sentence_of, top_of, with_one_word, words_of
from chinese_words import WordLists
from workshop import with_more_entities
from zpar_py import Sentence

N_KNOWN, N_UNKNOWN = 4, 1  # names that take the place of a company, each in a copy of its sentence
LONGEST_SENTENCE = 40  # in words, of those that are copied
COMMON = 4000  # a word's frequency in jieba's list
MIN_LIFT = 10  # a name that two common words spell must be this many times as common as by chance
_COMPANY = re.compile(
    r"company|corporation|\bbrand\b|manufacturer|\bmaker\b|car make|retailer|airline|search engine"
    r"|(?<!mountain )\bchain\b|\b(inc|ltd|corp|firm|motors?)\b|有限公司",
    re.IGNORECASE,
)
_FULL_NAME = re.compile(".+(公司|集团|银行|航空|汽车)")
_SHORT_NAME = re.compile("[\u4e00-\u9fff]{2,4}")
_YEARS_OF_A_LIFE = r"\d( BC)?-\d*( BC)?\)"


class Companies:
    """Short names: those that the word lists know, and registered ones that they lack."""

    def __init__(self, lists: WordLists) -> None:
        self.simplified = lists.simplified
        glossed = {word for word in lists.proper if any(map(_is_a_company, lists.senses(word)))}
        self.known = _without_accidents(_short_names(glossed, lists), lists)
        self.sure = {w for w in self.known & glossed if all(map(_is_a_company, lists.senses(w)))}
        people = lists.glossed(rf"\(name\)|{_YEARS_OF_A_LIFE}")
        self.for_lexicon = self.known - lists.plain - people
        unknown = lists.registered - lists.jieba.keys() - lists.glosses.keys() - self.known
        self._choices = sorted(self.known), sorted(w for w in unknown if len(w) in (2, 3))

    def labelled(self, sentence: Sentence) -> Sentence:
        """A known name is an ORG if it can be nothing else, or is a proper noun without a label."""
        words, entities, found = words_of(sentence), sentence.entities or [], []
        for i, word in enumerate(words):
            name = self.simplified(word.form)
            if name in self.sure:
                words[i] = word.as_name(word.form)
                entities = [entity for entity in entities if entity[1:] != (i, i + 1)]
            is_a_make = any(after.upos == "NUM" for after in words[i + 1 : i + 2])  # as in 波音777
            if name in self.known and words[i].upos == "PROPN" and not is_a_make:
                found.append(("ORG", i, i + 1))
        return with_more_entities(sentence_of(words, sentence.text, entities), found)

    def copies(self, sentence: Sentence) -> Iterator[Sentence]:
        """With other companies for its own. Unknown names teach the model to use the context."""
        for first, stop in self._spans_of_companies(sentence):
            chance = random.Random(f"{first} {sentence.text}")
            for names, n in zip(self._choices, (N_KNOWN, N_UNKNOWN)):
                for name in chance.sample(names, min(n, len(names))):
                    yield _renamed(sentence, first, stop, name)

    def _spans_of_companies(self, sentence: Sentence) -> Iterator[tuple[int, int]]:
        for label, first, stop in sentence.entities or ():
            name = self.simplified("".join(sentence.words[first:stop]))
            is_company = label == "ORG" and (name in self.known or _FULL_NAME.fullmatch(name))
            is_short = len(sentence) <= LONGEST_SENTENCE
            if is_company and is_short and top_of(words_of(sentence), first, stop):
                yield first, stop


def _is_a_company(sense: str) -> bool:
    return bool(_COMPANY.search(sense)) and not re.search(_YEARS_OF_A_LIFE, sense)


def _short_names(glossed: set[str], lists: WordLists) -> set[str]:
    """Brands, stems of full names, and words glossed as a company, unless they seldom are one."""
    stems = {w[:-2] for w in lists.jieba if w.endswith(("公司", "集团"))} & lists.registered
    likely = {*filterfalse(lists.is_two_words, stems), *map(lists.simplified, lists.brands)}
    mostly_names = {word for word, (_, tag) in lists.jieba.items() if tag in ("nr", "nz")}
    names = {word for word in likely if _may_be_a_company(word, lists)}
    names |= glossed - (lists.plain - likely - mostly_names)
    names |= {word[:-2] for word in glossed if word.endswith("公司") and len(word) < 6}
    return {
        name for name in names if _SHORT_NAME.fullmatch(name) and not _FULL_NAME.fullmatch(name)
    }


def _without_accidents(names: set[str], lists: WordLists) -> set[str]:
    """Less those that two common words often spell, as 日电 in 5日电, "a wire of the 5th"."""
    counts = Counter({word: count for word, (count, _) in lists.jieba.items()})
    total = counts.total()

    def is_an_accident(name: str) -> bool:
        first, rest = counts[name[0]], counts[name[1:]]
        is_rare = counts[name] < MIN_LIFT * first * rest / total
        return len(name) == 2 and min(first, rest) >= COMMON and is_rare

    return set(filterfalse(is_an_accident, names))


def _may_be_a_company(word: str, lists: WordLists) -> bool:
    """Brands are also named after plain things, places and people, such as 李先生."""
    _, tag = lists.jieba.get(word, (0, ""))
    return tag != "ns" and (word in lists.proper if word in lists.glosses else tag != "nr")


def _renamed(sentence: Sentence, first: int, stop: int, name: str) -> Sentence:
    words, text, offsets = words_of(sentence), sentence.text, sentence.offsets
    top = top_of(words, first, stop)
    assert top and text and offsets and sentence.entities
    words, entities = with_one_word(words, sentence.entities, first, stop, top.as_name(name))
    text = text[: offsets[first][0]] + name + text[offsets[stop - 1][1] :]
    return sentence_of(words, text, entities)
