"""Lists of different lengths, laid end to end in one array and told apart by their bounds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Keys = NDArray[np.uint64]
Flags = NDArray[np.bool_]
T = TypeVar("T")

NONE = -1  # an integer that points at no token or holds no value


class Paths(NamedTuple):
    """Lists of actions end to end: list `i` is ``actions[bounds[i]:bounds[i + 1]]``."""

    actions: NDArray[np.int32]
    bounds: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Paths:
        return cls(np.fromiter(chain.from_iterable(lists), np.int32), bounds_of(lengths(lists)))

    def lists(self) -> list[list[int]]:
        return cut(self.actions.tolist(), self.bounds)

    def take(self, numbers: Ints) -> Paths:
        """The lists with these numbers, which may repeat."""
        places, bounds = places_of(self.bounds, numbers)
        return Paths(self.actions.take(places), bounds)


def bounds_of(sizes: NDArray[Any]) -> Ints:
    """Where pieces of these sizes start when laid end to end, and where the last one stops."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def sizes_of(bounds: Ints) -> Ints:
    """Like `np.diff`, at a fifth of its cost for one short sentence."""
    return bounds[1:] - bounds[:-1]


def places_of(bounds: Ints, numbers: Ints) -> tuple[Ints, Ints]:
    """The places that some pieces take up, and their bounds when they are laid end to end."""
    firsts = bounds.take(numbers)
    sizes = bounds.take(numbers + 1) - firsts
    new = bounds_of(sizes)
    return np.arange(new[-1]) + np.repeat(firsts - new[:-1], sizes), new


def lengths(pieces: Iterable[Sequence[object]]) -> Ints:
    return np.fromiter(map(len, pieces), np.int64)


def cut(items: list[T], bounds: Ints) -> list[list[T]]:
    """The pieces of `items` between successive bounds."""
    return [items[first:stop] for first, stop in pairwise(bounds.tolist())]


def totals(values: NDArray[Any], bounds: Ints) -> Ints:
    """The sum of each piece, which may be empty."""
    return sizes_of(bounds_of(values)[bounds])
