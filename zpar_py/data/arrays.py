"""The integer arrays that pass between tasks and the backends."""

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


class Batch(NamedTuple):
    """Sentences end to end: sentence `i` is ``columns[:, bounds[i]:bounds[i + 1]]``.

    `choices` lists, for each token, the distinct actions that it is limited to, if it is.
    """

    columns: Ints
    bounds: Ints
    choices: Paths | None = None

    def sentence(self, number: int) -> Batch:
        first, stop = self.bounds[number : number + 2]
        choices = self.choices and Paths(self.choices[0], self.choices[1][first : stop + 1])
        return Batch(self.columns[:, first:stop], np.array([0, stop - first]), choices)

    def take(self, numbers: Ints) -> Batch:
        tokens, bounds = places_of(self.bounds, numbers)
        choices = self.choices and self.choices.take(tokens)
        return Batch(self.columns.take(tokens, axis=1), bounds, choices)


class Frontier(NamedTuple):
    """A row for each branch of each item, in the beams of several sentences."""

    sentences: Ints
    ranks: Ints  # of the item in its beam
    branches: Ints
    states: Ints
    legal: Flags  # a column for each action


class Survivors(NamedTuple):
    """The items that a step makes of a frontier, beam by beam and best first."""

    rows: Ints
    actions: Ints
    scores: Ints
    finished: Flags


class Decoded(NamedTuple):
    """Analyses, with their scores: sentence `i` has those from ``bounds[i]`` to the next bound."""

    paths: Paths
    scores: Ints
    bounds: Ints


class Weights(NamedTuple):
    """A sparse matrix with a row for each feature and a column for each action.

    Row `i` belongs to the feature hash ``keys[i]`` and has ``sizes[i]`` entries. Keys rise, and so
    do the actions within a row.
    """

    keys: Keys
    sizes: NDArray[np.int32]
    actions: NDArray[np.int32]
    values: NDArray[np.int32]

    def check(self, n_actions: int, max_features: int) -> None:
        """Raise ValueError unless compiled code can trust every size and index here."""
        keys, sizes, actions, values = self
        if len(keys) != len(sizes) or not len(actions) == len(values) == sizes.sum(dtype=np.int64):
            raise ValueError("the arrays of weights disagree in size")
        if not (keys[1:] > keys[:-1]).all() or not (keys & np.uint64(1)).all():
            raise ValueError("the features are out of order")
        if sizes.min(initial=1) < 1 or actions.min(initial=0) < 0:
            raise ValueError("a size or an action is out of range")
        rises = np.append(True, actions[1:] > actions[:-1])
        rises[bounds_of(sizes)[:-1]] = True
        if actions.max(initial=0) >= n_actions or not rises.all():
            raise ValueError("a weight belongs to no action")
        if max(int(values.max(initial=0)), -int(values.min(initial=0))) * max_features >= 2**31:
            raise ValueError("the weights are too large to sum in 32 bits")

    def select(self, entries: Flags) -> Weights:
        """The same with only the flagged entries, and without the rows that this empties."""
        taken = bounds_of(entries)[bounds_of(self.sizes)]
        sizes = np.diff(taken).astype(np.int32)
        rows = sizes > 0
        return Weights(self.keys[rows], sizes[rows], self.actions[entries], self.values[entries])


def bounds_of(sizes: NDArray[Any]) -> Ints:
    """Where pieces of these sizes start when laid end to end, and where the last one stops."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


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
