"""The weights of a stage, in the form that both backends take and give."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zpar_py.data.arrays import Flags, Ints, Keys, bounds_of
from zpar_py.engine.settings import SCALE


class Weights(NamedTuple):
    """A sparse matrix with a row for each feature and a column for each action.

    Row `i` belongs to the feature hash ``keys[i]`` and has ``sizes[i]`` entries. Keys rise, and so
    do the actions within a row.
    """

    keys: Keys
    sizes: NDArray[np.int32]
    actions: NDArray[np.int32]
    values: NDArray[np.int32]

    @classmethod
    def none(cls) -> Weights:
        return cls(np.zeros(0, np.uint64), *np.zeros((3, 0), np.int32))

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


def average(weights: Weights, totals: Ints, n_seen: int, threshold: float) -> Weights:
    """The mean of the weights after each of `n_seen` sentences, times SCALE, and rounded.

    A change d made after k sentences is in force for ``n_seen - k`` of them, and `totals` holds the
    sum of k * d. Means of less than `threshold` perceptron steps are left out.
    """
    sums = weights.values * np.int64(n_seen)
    sums -= totals
    is_negative = sums < 0
    np.abs(sums, out=sums)
    sums *= SCALE
    sums += n_seen // 2
    sums //= n_seen
    values = sums.astype(np.int32)
    is_kept = values >= least_weight(threshold)
    np.negative(values, out=values, where=is_negative)
    return weights._replace(values=values).select(is_kept)


def least_weight(threshold: float) -> int:
    """The smallest mean weight that a model keeps."""
    return max(1, math.ceil(threshold * SCALE))
