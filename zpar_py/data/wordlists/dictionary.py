"""A user's own words, which a model should find and tag as it is told."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, bounds_of
from zpar_py.data.layers import Layer
from zpar_py.data.sentence import BLANK
from zpar_py.data.text import unicode
from zpar_py.data.text.characters import FORBIDDEN, FORCED, Characters
from zpar_py.data.text.folding import simplified
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import split_words
from zpar_py.data.wordlists.entries import Entry
from zpar_py.data.wordlists.matcher import Matcher
from zpar_py.errors import InputError

MAX_LENGTH = 1000  # of an entry
MAX_DOUBTFUL = 6  # characters; a longer entry is hardly ever spelt by chance

_CONTINUES_CLUSTER = r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]"


class Matches(NamedTuple):
    """Runs of characters that spell entries, and the numbers of those entries."""

    starts: Ints
    stops: Ints
    numbers: Ints

    def take(self, which: Ints | Flags) -> Matches:
        return Matches(self.starts[which], self.stops[which], self.numbers[which])


class Dictionary:
    """`tags` gives each word's tag, or BLANK. `splits` divides strings that are not one word.

    `lemmas` and `entities` give some of the words their lemmas and entity labels.

    In a script without spaces, a string that spells an entry may be the end of one word and the
    start of the next. There a match is only evidence, unless the entry is among the `forced`.
    Traditional and simplified Chinese characters match each other.
    """

    def __init__(
        self,
        tags: dict[str, str],
        splits: dict[str, list[str]] | None = None,
        forced: Iterable[str] = (),
        lemmas: dict[str, str] | None = None,
        entities: dict[str, str] | None = None,
    ) -> None:
        self.lemmas, self.entities = lemmas or {}, entities or {}
        self.values = {  # by each word, and by its simplified spelling
            layer: {simplified(word): value for word, value in values.items()} | values
            for layer, values in [(layers.LEMMAS, self.lemmas), (layers.ENTITIES, self.entities)]
            if values
        }
        self.tags, self.splits, self.forced = tags, splits or {}, set(forced)
        if any("".join(words) != whole or not all(words) for whole, words in self.splits.items()):
            raise ValueError("the words of a string do not spell it")
        self.plain_splits = {simplified(whole): words for whole, words in self.splits.items()}
        self.plain: dict[str, str] = {}  # the tags by simplified spelling
        clashing = set()
        for word, tag in zip(map(simplified, tags), tags.values()):
            if self.plain.setdefault(word, tag) != tag:
                clashing.add(word)
        self.matcher = Matcher(list(self.plain), folds=False)
        spelling = "".join(tags)
        self.has_spaces, self.has_unspaced = " " in spelling, unicode.is_unspaced(spelling)
        self.tag_names = sorted({BLANK, *tags.values()})

        # By the matcher's numbers, which start at 1.
        number = {tag: number for number, tag in enumerate(self.tag_names)}
        self.tag_numbers = np.array([number[BLANK], *map(number.__getitem__, self.plain.values())])
        self.tags_clash = np.array([False, *map(clashing.__contains__, self.plain)])
        plain_forced = set(map(simplified, self.forced))
        self.is_forced = np.array([False, *(w in plain_forced or " " in w for w in self.plain)])

    @classmethod
    def from_entries(
        cls, entries: Iterable[Entry], place: str, divide: Callable[[str], list[str]], force: bool
    ) -> Dictionary:
        """`place`, before an entry's number, names it in an error.

        `divide` gives the words of a string that is not one. As in jieba, that is only for scripts
        without spaces.
        """
        tags: dict[str, str] = {}
        denied: set[str] = set()
        lemmas: dict[str, str] = {}
        entities: dict[str, str] = {}
        for number, word, tag, frequency, overrules, lemma, entity, _ in entries:
            known = tags.get(word, BLANK)
            if cause := _fault(word, tag, BLANK if overrules else known):
                raise InputError(f"{place} {number}: {word[:60]!r} {cause}")
            for values, value in [(lemmas, lemma), (entities, entity)]:
                if value and value != BLANK:
                    if cause := _value_fault(
                        value, value if overrules else values.get(word, value)
                    ):
                        raise InputError(f"{place} {number}: {word[:60]!r} {cause}")
                    values[word] = value
            tags[word] = known if tag == BLANK else tag
            if frequency == 0:
                del tags[word]
                denied.add(word)
        strings = (s for s in sorted(denied - tags.keys()) if unicode.is_unspaced(s))
        splits = {string: divide(string) for string in strings if " " not in string}
        splits = {string: words for string, words in splits.items() if len(words) > 1}
        return cls(
            tags, splits, tags if force else (), _among(lemmas, tags), _among(entities, tags)
        )

    def followed_by(self, later: Dictionary) -> Dictionary:
        """The entries of both. Where they disagree about a word, the later one holds."""
        denied = set(map(simplified, later.splits))
        tags = {word: tag for word, tag in self.tags.items() if simplified(word) not in denied}
        tags |= {w: tags.get(w, BLANK) if tag == BLANK else tag for w, tag in later.tags.items()}
        splits = {s: words for s, words in self.splits.items() if simplified(s) not in later.plain}
        forced = (self.forced & (tags.keys() - later.tags.keys())) | later.forced
        lemmas, entities = self.lemmas | later.lemmas, self.entities | later.entities
        return Dictionary(
            tags, splits | later.splits, forced, _among(lemmas, tags), _among(entities, tags)
        )

    def header(self) -> dict[str, Any]:
        """The arguments that make it again."""
        words = {"tags": self.tags, "splits": self.splits, "forced": sorted(self.forced)}
        return {**words, "lemmas": self.lemmas, "entities": self.entities}

    def values_for(self, layer: Layer, words: Iterable[str]) -> dict[str, str]:
        """The lemmas or the entity labels of those of the words that have one."""
        values = self.values[layer]
        found = ((word, values.get(word) or values.get(simplified(word))) for word in words)
        return {word: value for word, value in found if value}

    def tag_of(self, word: str) -> str:
        """That of this very spelling goes before that of the other script's."""
        return self.tags.get(word) or self.plain.get(simplified(word), BLANK)

    def cuts_within(self, words: Strings, firsts: Ints) -> Ints:
        """The characters at which words of `splits` must be cut. `firsts` are where they start."""
        cuts: list[int] = []
        for word, first in zip(words.tolist(), firsts.tolist()):
            if word not in self.tags and (parts := self.plain_splits.get(simplified(word))):
                cuts += [first + end for end in accumulate(map(len, parts[:-1]))]
        return np.array(cuts, np.int64)

    def find(self, text: Characters, is_spaced: bool, max_doubtful: int) -> Matches:
        """Impose the matches that are certain, and return those that a search must judge.

        Those have at most `max_doubtful` characters, some of them of a script without spaces.
        """
        can_cut, matches = _can_cut(text, is_spaced), self._matches(text)
        matches = matches.take(can_cut.take(matches.starts) & can_cut.take(matches.stops))
        starts, stops, numbers = matches
        if is_spaced or not self.has_unspaced:
            self.impose(text, matches)
            return matches.take(starts[:0])

        n_unspaced = bounds_of(unicode.TRAITS.take(text.codes) & unicode.UNSPACED != 0)
        is_certain = self.is_forced.take(numbers) | (stops - starts > max_doubtful)
        is_certain |= n_unspaced.take(starts) == n_unspaced.take(stops)
        if is_certain.any():
            # So is a match around a certain one, or "C++" would always break up "C++语言".
            first_stop = np.full(len(text.codes), len(text.codes) + 1)
            np.minimum.at(first_stop, starts[is_certain], stops[is_certain])
            is_certain = np.minimum.accumulate(first_stop[::-1])[::-1].take(starts) <= stops
            self.impose(text, matches.take(is_certain))
            can_cut = _can_cut(text, is_spaced)
        return matches.take(~is_certain & can_cut.take(starts) & can_cut.take(stops))

    def impose(self, text: Characters, matches: Matches) -> None:
        """Make one word of each leftmost-longest match, and add it to ``text.entries``."""
        size = len(text.codes)
        matches = matches.take(np.lexsort((-matches.stops, matches.starts)))
        matches = matches.take(np.diff(matches.starts, prepend=-1) > 0)
        starts, stops, numbers = matches.take(_leftmost(matches.starts, matches.stops, size))

        edges = np.zeros(size + 1, np.int8)
        edges[starts] = 1
        edges[stops] -= 1
        text.boundary[np.flatnonzero(np.cumsum(edges[:-1], dtype=np.int8))] = FORBIDDEN
        text.boundary[starts] = text.boundary[stops[stops < size]] = FORCED

        tags = self.tag_numbers.take(numbers)
        for i in np.flatnonzero(self.tags_clash.take(numbers)):
            word = text.text[text.places[starts[i]] : text.places[stops[i] - 1] + 1]
            tags[i] = self.tag_names.index(self.tag_of(word))
        text.entries = np.append(text.entries[0], starts), np.append(text.entries[1], tags)

    def _matches(self, text: Characters) -> Matches:
        codes = unicode.codes_of(simplified(text.text) if self.has_unspaced else text.text)
        if self.has_spaces:
            goes_on = np.arange(len(codes)) < len(codes) - 1
            by_length = self.matcher.matches_in(codes, goes_on, text.places)
        else:
            goes_on = np.append(np.diff(text.places) == 1, False)
            by_length = self.matcher.matches_in(codes.take(text.places), goes_on)
        parts = [np.stack([starts, starts + n, numbers]) for n, starts, numbers in by_length]
        found = np.hstack([np.zeros((3, 0), np.int64), *parts])
        if self.has_spaces:
            found[:2] = text.places.searchsorted(found[:2])
        return Matches(*found)


def _fault(word: str, tag: str, known: str) -> str | None:
    if not word.isalnum():
        if not word or " ".join(split_words(word)) != word:
            return "can never match, as a word holds only single spaces; put a tab before a tag"
        if unicode.pattern(_CONTINUES_CLUSTER).match(word):
            return "can never match, as it starts inside a grapheme cluster"
    if len(word) > MAX_LENGTH:
        return f"is longer than the limit of {MAX_LENGTH:,} characters"
    if not tag.isalnum() and split_words(tag) != [tag]:
        return f"has the tag {tag[:60]!r}, which is not one word"
    if BLANK != known != tag != BLANK:
        return f"can never be {tag}, as an earlier entry makes it {known}"
    return None


def _value_fault(value: str, known: str) -> str | None:
    """Of a lemma or an entity label."""
    if " ".join(split_words(value)) != value:
        return f"cannot be {value[:60]!r}, which holds whitespace other than single spaces"
    return None if value == known else f"can never be {value}, as an earlier entry makes it {known}"


def _among(values: dict[str, str], words: dict[str, str]) -> dict[str, str]:
    return {word: value for word, value in values.items() if word in words}


def _can_cut(text: Characters, is_spaced: bool) -> Flags:
    """Before each character and after the last. With spaces, "cat" is not found in "scatter"."""
    can_cut = np.append(text.boundary != FORBIDDEN, True)
    if is_spaced:
        is_inner = text.kinds < unicode.PUNCTUATION
        can_cut[1:-1] &= ~(is_inner[1:] & is_inner[:-1]) | (text.boundary[1:] == FORCED)
    return can_cut


def _leftmost(starts: Ints, stops: Ints, size: int) -> Ints:
    """The spans that a scan from the left takes, when it skips those that overlap a taken one."""
    is_taken = np.ones(len(starts) + 1, np.bool_)
    is_taken[1:-1] = starts[1:] >= np.maximum.accumulate(stops)[:-1]  # these have no rival
    n_before = np.zeros(size + 1, np.int32)
    n_before[starts + 1] = 1
    following = np.cumsum(n_before, dtype=np.int64).take(stops)
    newest = np.flatnonzero(is_taken[:-1])
    while len(newest):
        newest = following.take(newest)
        newest = newest[~is_taken.take(newest)]
        is_taken[newest] = True
    return np.flatnonzero(is_taken[:-1])
