"""Word lists, and their matches in a whole batch of text at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from zpar_py.arrays import Flags, Ints, Keys
from zpar_py.columns.characters import Characters
from zpar_py.columns.words import FACTORS, N_PLACES, Words
from zpar_py.systems.segmenter import FORCED


class Index:
    """Numbers the hashes of words from 1, and gives 0 to any other hash."""

    def __init__(self, hashes: Keys) -> None:
        order = np.argsort(hashes, kind="stable")
        # The last entry catches the hashes that sort after all others.
        self.hashes = np.append(hashes[order], np.uint64(2**64 - 1))
        self.numbers = np.append(order + 1, 0)

    def find(self, hashes: Keys) -> Ints:
        places = np.searchsorted(self.hashes, hashes)
        return np.where(self.hashes[places] == hashes, self.numbers[places], 0)


class Matcher:
    """Finds the words of a list in raw text. Full-width and plain forms match each other."""

    def __init__(self, words: Sequence[str]) -> None:
        batch = Words([words])
        self.index = Index(batch.hashes(batch.folded))
        # A filter on the words' beginnings: few places in a text need more than a look at it.
        self.bits = max(len(batch.codes).bit_length() + 2, 10)
        self.begins_word = np.zeros(1 << self.bits, np.bool_)
        self.max_length = int(batch.lengths.max(initial=0))
        live, hashes = np.arange(len(words)), np.zeros(len(words), np.uint64)
        for i in range(self.max_length):
            longer = batch.lengths[live] > i
            live = live[longer]
            hashes = hashes[longer] + batch.folded[batch.starts[live] + i] * _factor(i)
            self.begins_word[hashes >> np.uint64(64 - self.bits)] = True

    def matches(self, text: Characters) -> Iterator[tuple[int, Ints, Ints]]:
        """For each length from 1 up: where words of that length start, and their numbers."""
        stops_word: Flags = np.append(text.boundary == FORCED, True)
        starts, hashes = np.arange(len(text.codes)), np.zeros(len(text.codes), np.uint64)
        for length in range(1, self.max_length + 1):
            hashes = hashes + text.folded[starts + length - 1] * _factor(length - 1)
            live = self.begins_word[hashes >> np.uint64(64 - self.bits)]
            starts, hashes = starts[live], hashes[live]
            numbers = self.index.find(hashes)
            yield length, starts[numbers > 0], numbers[numbers > 0]
            live = ~stops_word[starts + length]
            starts, hashes = starts[live], hashes[live]
            if not len(starts):
                break

    def longest(self, text: Characters) -> Ints:
        """The number of the longest word that starts at each character, or 0."""
        longest = np.zeros(len(text.codes), np.int64)
        for _, starts, numbers in self.matches(text):
            longest[starts] = numbers
        return longest


def _factor(place: int) -> Keys:
    return FACTORS[place % N_PLACES, None]
