"""A batch of raw texts as one run of characters, without their whitespace."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from zpar_py.data import rules, unicode
from zpar_py.data.arrays import Flags, Ints, bounds_of, cut, lengths
from zpar_py.tasks.segment.system import FORBIDDEN, FORCED, FREE


class Characters:
    """The characters of `texts`; those of text `i` lie between ``bounds[i]`` and the next bound.

    Whitespace forces a boundary. With `whole`, grapheme clusters and addresses admit none inside,
    and with `whole_runs`, nor do numbers and runs of Latin letters.
    """

    COLUMNS = ("c", "boundary", "kind", "simple", "repeat")

    def __init__(self, texts: Sequence[str], whole: bool = False, whole_runs: bool = False) -> None:
        self.text = text = "\n".join(texts)
        codes, kinds = unicode.encode(text)
        boundary = np.full(len(codes) + 1, FREE, np.int8)
        if whole:
            if whole_runs:
                boundary[:-1][rules.inside_runs(codes, kinds)] = FORBIDDEN
            for start, stop in rules.addresses(text):
                boundary[start + 1 : stop] = FORBIDDEN
                boundary[start] = boundary[stop] = FORCED
            boundary[rules.inside_clusters(text, codes)] = FORBIDDEN
        is_space = kinds == unicode.SPACE
        boundary[1:][is_space] = boundary[0] = FORCED

        self.places = np.flatnonzero(~is_space)  # in `text`
        self.starts = bounds_of(lengths(texts) + 1)  # of each text, in `text`
        self.bounds: Ints = np.searchsorted(self.places, self.starts).astype(np.int64)
        self.codes = codes.take(self.places)
        self.kinds = kinds.take(self.places)
        self.boundary = boundary.take(self.places)
        self.folded = unicode.FOLDED.take(self.codes)
        # Where the words of a user's dictionary start, and the numbers of their tags.
        self.entries: tuple[Ints, Ints] = (self.bounds[:0], self.bounds[:0])

    def settle(self, is_settled: Sequence[bool]) -> Flags:
        """Let some texts have boundaries only at whitespace. Returns a flag for each character."""
        inside = np.repeat(is_settled, np.diff(self.bounds))
        after_space = np.diff(self.places, prepend=-2) > 1
        self.boundary[inside] = np.where(after_space[inside], FORCED, FORBIDDEN)
        return inside

    def column(self, name: str) -> np.typing.ArrayLike:
        if name == "simple":
            return unicode.SIMPLE.take(self.codes)
        if name == "repeat":  # which of the two characters before it are the same as this one
            repeat = np.zeros(len(self.codes), np.int8)
            for gap in (1, 2):
                repeat[gap:] += np.int8(gap) * (self.folded[gap:] == self.folded[:-gap])
            firsts = self.bounds[:-1]  # a text must not see the one before it
            repeat[firsts[firsts < len(repeat)]] = 0
            repeat[firsts[firsts + 1 < len(repeat)] + 1] &= 1
            return repeat
        return getattr(self, {"c": "folded", "boundary": "boundary", "kind": "kinds"}[name])

    def words(self, starts_word: Flags) -> tuple[list[list[str]], Ints]:
        """The words of each text, and the bounds of the texts in words."""
        n_before = bounds_of(starts_word)
        spaced = np.full(len(self.codes) + n_before[-1], ord(" "), np.uint32)
        spaced[n_before[1:] + np.arange(len(self.codes))] = self.codes
        bounds = n_before[self.bounds]
        return cut(unicode.decode(spaced[1:]).split(" "), bounds), bounds
