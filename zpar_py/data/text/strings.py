"""Many strings as pieces of one, so that none is made until someone asks for it.

The functions have compiled twins, except for `split`.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zpar_py.data.arrays import Flags, Ints, bounds_of, cut, lengths
from zpar_py.data.text import unicode
from zpar_py.data.text.tokens import split_words


class Strings(NamedTuple):
    """String `i` is ``text[starts[i]:stops[i]]``."""

    text: str
    starts: Ints
    stops: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> Strings:
        """The strings in order, with a line break after each."""
        if len(strings) == 1:  # in a fifth of the time, for one call with each sentence
            return cls(
                strings[0] + "\n", np.zeros(1, np.int64), np.array([len(strings[0])], np.int64)
            )
        bounds = bounds_of(lengths(strings) + 1)
        return cls("\n".join([*strings, ""]), bounds[:-1], bounds[1:] - 1)

    def tolist(self) -> list[str]:
        text = self.text
        return [text[start:stop] for start, stop in zip(self.starts.tolist(), self.stops.tolist())]

    def take(self, numbers: NDArray[np.integer] | Flags) -> Strings:
        return Strings(self.text, self.starts[numbers], self.stops[numbers])

    def replaced(self, numbers: Ints, strings: Sequence[str]) -> Strings:
        """The same, but with `strings` in place of those that have these numbers."""
        new, starts, stops = Strings.of(strings), self.starts.copy(), self.stops.copy()
        starts[numbers], stops[numbers] = new.starts + len(self.text), new.stops + len(self.text)
        return Strings(self.text + new.text, starts, stops)

    def lists(self, bounds: Ints) -> list[list[str]]:
        return cut(self.tolist(), bounds)


def from_lists(lists: list[list[str]]) -> tuple[Strings, Ints]:
    """The strings of all the lists, and the bounds of the lists."""
    return Strings.of(list(chain.from_iterable(lists))), bounds_of(lengths(lists))


def to_lists(strings: Strings, bounds: Ints) -> list[list[str]]:
    return strings.lists(bounds)


def distinct(strings: Strings) -> tuple[list[str], NDArray[np.int32]]:
    """The different strings in the order that they first come, and each string's number."""
    values = strings.tolist()
    number = {value: i for i, value in enumerate(dict.fromkeys(values))}
    return list(number), np.fromiter(map(number.__getitem__, values), np.int32, len(values))


def are_words(strings: Strings) -> bool:
    """Whether none of the strings is empty or holds whitespace."""
    return all(split_words(string) == [string] for string in strings.tolist())


def split(texts: Strings) -> tuple[Strings, Ints]:
    """The words between whitespace, and each text's share. Whitespace follows every text."""
    spaces = np.flatnonzero(unicode.encode(texts.text)[1] == unicode.SPACE)
    starts = np.append(0, spaces[:-1] + 1)[: len(spaces)]
    is_word = starts < spaces
    words = Strings(texts.text, starts[is_word], spaces[is_word])
    return words, words.starts.searchsorted(np.append(texts.starts, len(texts.text)))
