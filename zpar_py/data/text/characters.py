"""A batch of raw texts as one run of characters, without their whitespace."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zpar_py.data.arrays import Flags, Ints
from zpar_py.data.text import line_breaks, rules, unicode
from zpar_py.data.text.folding import Folding
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.unicode import Codes, Kinds
from zpar_py.data.twins import for_backend

FREE, FORCED, FORBIDDEN = 0, 1, 2  # a word boundary before a character; FORCED before the first
_ATTRIBUTES = {"c": "folded", "boundary": "boundary", "kind": "kinds"}  # of columns
_NOWHERE: Ints = np.zeros(0, np.int64)


class Characters:
    """The characters of `texts`; those of text `i` lie between ``bounds[i]`` and the next bound.

    Whitespace forces a boundary, but for a line break that wraps a script without spaces. With
    `whole`, grapheme clusters and addresses admit none inside, and with `whole_runs`, nor do
    numbers and runs of Latin letters.
    """

    COLUMNS = ("c", "boundary", "kind", "simple", "repeat")

    def __init__(
        self, texts: Strings, whole: bool = False, whole_runs: bool = False, backend: str = "numpy"
    ) -> None:
        self.text, self.backend = texts.text, backend
        found = for_backend(scan, backend)(texts, whole, whole_runs)
        self.places, self.bounds, self.codes, self.folded, self.kinds, self.boundary = found
        self.read = self.codes  # as features read them
        self.breaks = line_breaks.breaks_in(texts)
        # The characters that go on from the line above, as if there were no break.
        self.wrapped = _NOWHERE
        if len(self.breaks.kinds):
            self.wrapped = self.places.searchsorted(self.breaks.of_kind(line_breaks.AS_NOTHING))
        if len(self.wrapped):
            in_run = rules.inside_runs(self.codes, self.kinds).take(self.wrapped) & whole
            self.boundary[self.wrapped] = np.where(in_run & whole_runs, FORBIDDEN, FREE)
        # Where the words of a user's dictionary start, and the numbers of their tags.
        self.entries: tuple[Ints, Ints] = (_NOWHERE, _NOWHERE)

    def fold(self, folding: Folding | None) -> None:
        """From now on, features read the characters as `folding` says."""
        if folding is None or self.read is not self.codes:
            return
        self.read, self.kinds, self.folded = for_backend(read_as, self.backend)(self.codes, folding)

    def keep_everyday_tokens(self) -> None:
        """Set emoji apart, and make one word of each handle and address, in any alphabet."""
        has_signs = "@" in self.text or "/" in self.text
        if not (has_signs or for_backend(has_pictures, self.backend)(self.codes)):
            return
        is_picture = unicode.TRAITS.take(self.codes) & unicode.PICTURE != 0
        edges = (1 + np.flatnonzero(is_picture[1:] != is_picture[:-1])).tolist()
        if len(signs := np.flatnonzero((self.codes == ord("@")) | (self.codes == ord("/")))):
            # Only the runs between whitespace that hold such a sign are searched.
            runs = np.append(np.flatnonzero(np.diff(self.places, prepend=-2) > 1), len(self.codes))
            for run in set(runs.searchsorted(signs, "right").tolist()):
                start, stop = self.places[runs[run - 1]], self.places[runs[run] - 1] + 1
                for span in rules.everyday_addresses(self.text, start, stop):
                    first, after = self.places.searchsorted(span)
                    self.boundary[first + 1 : after] = FORBIDDEN
                    edges += [first, after] if after < len(self.codes) else [first]
        self.boundary[edges] = np.maximum(self.boundary[edges], FORCED)  # FORBIDDEN stays

    def keep_names(self) -> None:
        """Leave names such as C++, and the 3b of "Figure 3b", whole."""
        if endings := rules.endings_of_names(self.text):
            self.boundary[np.isin(self.places, endings) & (self.boundary == FREE)] = FORBIDDEN

    def is_after_space(self) -> Flags:
        """For each character, whether whitespace is before it, or nothing is."""
        found = np.ones(len(self.places), np.bool_)
        found[1:] = self.places[1:] > self.places[:-1] + 1
        found[self.wrapped] = False
        return found

    def settle(self) -> None:
        """Allow boundaries only at whitespace."""
        self.boundary[:] = np.where(self.is_after_space(), FORCED, FORBIDDEN)

    def column(self, name: str) -> ArrayLike:
        if name == "simple":
            return unicode.SIMPLE.take(self.read)
        if name == "repeat":
            return for_backend(repeats, self.backend)(self.folded, self.bounds)
        return getattr(self, _ATTRIBUTES[name])

    def words(self, firsts: Ints) -> tuple[Strings, Ints]:
        """The words that start at these characters, and the bounds of the texts in words."""
        starts, stops = for_backend(edges_of_words, self.backend)(self.places, firsts)
        return Strings(self.text, starts, stops), firsts.searchsorted(self.bounds)


# The functions below have compiled twins, without which NumPy's overhead would be most of the time
# that one short text takes.


def read_as(codes: Codes, folding: Folding) -> tuple[Codes, Kinds, Codes]:
    """The characters as `folding` reads them, their kinds, and their plain twins."""
    read = folding.codes(codes)
    return read, unicode.kinds_of(read), unicode.FOLDED.take(read)


def has_pictures(codes: Codes) -> bool:
    return bool((unicode.TRAITS.take(codes) & unicode.PICTURE).any())


def repeats(codes: Codes, bounds: Ints) -> NDArray[np.int8]:
    """For each character, which of the two before it are the same as it."""
    repeat = np.zeros(len(codes), np.int8)
    for gap in (1, 2):
        repeat[gap:] += np.int8(gap) * (codes[gap:] == codes[:-gap])
    firsts = bounds[:-1]  # a text must not see the one before it
    repeat[firsts[firsts < len(repeat)]] = 0
    repeat[firsts[firsts + 1 < len(repeat)] + 1] &= 1
    return repeat


def edges_of_words(places: Ints, firsts: Ints) -> tuple[Ints, Ints]:
    """Where the words that start at these characters start and stop in the text."""
    lasts = np.concatenate((firsts, [len(places)]))[1:] - 1
    return places.take(firsts), places.take(lasts) + 1


def scan(
    texts: Strings, whole: bool, whole_runs: bool
) -> tuple[Ints, Ints, Codes, Codes, Kinds, NDArray[np.int8]]:
    """The arrays of `Characters`. The first has each character's place in the whole text."""
    text = texts.text
    codes, kinds = unicode.encode(text)
    boundary = np.full(len(codes) + 1, FREE, np.int8)
    if whole:
        if whole_runs:
            boundary[:-1][rules.inside_runs(codes, kinds)] = FORBIDDEN
        mark_addresses(boundary, text)
        boundary[rules.inside_clusters(text, codes)] = FORBIDDEN
    is_space = kinds == unicode.SPACE
    boundary[1:][is_space] = boundary[0] = FORCED

    places = np.flatnonzero(~is_space)
    bounds = places.searchsorted(np.append(texts.starts, len(text))).astype(np.int64)
    codes = codes.take(places)
    folded = unicode.FOLDED.take(codes)
    return places, bounds, codes, folded, kinds.take(places), boundary.take(places)


def mark_addresses(boundary: NDArray[np.int8], text: str) -> None:
    for start, stop in rules.addresses(text):
        boundary[start + 1 : stop] = FORBIDDEN
        boundary[start] = boundary[stop] = FORCED
