"""Many strings as pieces of one, so that none is made until someone asks for it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from zpar_py.data.arrays import Flags, Ints, bounds_of, cut, lengths


class Strings(NamedTuple):
    """String `i` is ``text[starts[i]:stops[i]]``."""

    text: str
    starts: Ints
    stops: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> Strings:
        """The strings in order, with a line break after each."""
        bounds = bounds_of(lengths(strings) + 1)
        return cls("\n".join([*strings, ""]), bounds[:-1], bounds[1:] - 1)

    def tolist(self) -> list[str]:
        text = self.text
        return [text[start:stop] for start, stop in zip(self.starts.tolist(), self.stops.tolist())]

    def take(self, numbers: Ints | Flags) -> Strings:
        return Strings(self.text, self.starts[numbers], self.stops[numbers])

    def lists(self, bounds: Ints) -> list[list[str]]:
        return cut(self.tolist(), bounds)
