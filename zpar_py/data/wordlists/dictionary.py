"""A user's own words, which a model must find and tag as it is told."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

import numpy as np

from zpar_py.data import unicode
from zpar_py.data.arrays import Flags, Ints
from zpar_py.data.characters import FORBIDDEN, FORCED, Characters
from zpar_py.data.sentence import BLANK, split_words
from zpar_py.data.strings import Strings
from zpar_py.data.wordlists.entries import Entry
from zpar_py.data.wordlists.matcher import Matcher
from zpar_py.errors import InputError

MAX_LENGTH = 1000  # of an entry

_CONTINUES_CLUSTER = r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]"


class Dictionary:
    """`tags` gives each word's tag, or BLANK. `splits` divides strings that are not one word."""

    def __init__(self, tags: dict[str, str], splits: dict[str, list[str]] | None = None) -> None:
        self.tags, self.splits = tags, splits or {}
        if any("".join(words) != whole or not all(words) for whole, words in self.splits.items()):
            raise ValueError("the words of a string do not spell it")
        self.matcher = Matcher(list(tags), folds=False)
        self.has_spaces = " " in "".join(tags)
        self.tag_names = sorted({BLANK, *tags.values()})
        number = {tag: number for number, tag in enumerate(self.tag_names)}
        self.tag_numbers = np.array([number[BLANK], *map(number.__getitem__, tags.values())])

    @classmethod
    def from_entries(
        cls, entries: Iterable[Entry], place: str, divide: Callable[[str], list[str]]
    ) -> Dictionary:
        """`place`, before an entry's number, names it in an error.

        `divide` gives the words of a string that is not one. As in jieba, that is only for scripts
        without spaces.
        """
        tags: dict[str, str] = {}
        denied: set[str] = set()
        for number, word, tag, frequency, overrules in entries:
            known = tags.get(word, BLANK)
            if cause := _fault(word, tag, BLANK if overrules else known):
                raise InputError(f"{place} {number}: {word[:60]!r} {cause}")
            tags[word] = known if tag == BLANK else tag
            if frequency == 0:
                del tags[word]
                denied.add(word)
        strings = (s for s in sorted(denied - tags.keys()) if unicode.is_unspaced(s))
        splits = {string: divide(string) for string in strings if " " not in string}
        return cls(tags, {string: words for string, words in splits.items() if len(words) > 1})

    def cuts_within(self, words: Strings, firsts: Ints) -> Ints:
        """The characters at which words of `splits` must be cut. `firsts` are where they start."""
        cuts: list[int] = []
        for word, first in zip(words.tolist(), firsts.tolist()):
            if word in self.splits:
                cuts += [first + end for end in accumulate(map(len, self.splits[word][:-1]))]
        return np.array(cuts, np.int64)

    def impose(self, text: Characters, is_spaced: bool) -> None:
        """Make one word of each leftmost-longest match, and note it in ``text.entries``."""
        can_cut = _can_cut(text, is_spaced)
        numbers, stops = np.zeros((2, len(text.codes)), np.int64)
        for firsts, afters, found in self._matches(text):
            whole = np.flatnonzero(can_cut.take(firsts) & can_cut.take(afters))
            numbers[firsts.take(whole)] = found.take(whole)
            stops[firsts.take(whole)] = afters.take(whole)
        starts = np.flatnonzero(numbers)
        stops = stops.take(starts)
        chosen = _leftmost(starts, stops, len(numbers))
        starts, stops = starts.take(chosen), stops.take(chosen)

        edges = np.zeros(len(numbers) + 1, np.int8)
        edges[starts] = 1
        edges[stops] -= 1
        text.boundary[np.flatnonzero(np.cumsum(edges[:-1], dtype=np.int8))] = FORBIDDEN
        text.boundary[starts] = text.boundary[stops[stops < len(numbers)]] = FORCED
        text.entries = starts, self.tag_numbers.take(numbers.take(starts))

    def _matches(self, text: Characters) -> Iterator[tuple[Ints, Ints, Ints]]:
        """The first character of each, the one after its last, and its number; shorter first."""
        if not self.has_spaces:
            for length, starts, found in self.matcher.matches(text):
                yield starts, starts + length, found
            return
        codes = unicode.codes_of(text.text)
        goes_on = np.arange(len(codes)) < len(codes) - 1
        for length, starts, found in self.matcher.matches_in(codes, goes_on, text.places):
            yield text.places.searchsorted(starts), text.places.searchsorted(starts + length), found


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
