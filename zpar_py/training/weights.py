"""Between a learner's weights and a model's, which are averaged and rounded once to integers."""

from __future__ import annotations

import numpy as np

from zpar_py.data.arrays import Ints
from zpar_py.engine.layout import Layout
from zpar_py.engine.settings import SCALE
from zpar_py.engine.weights import Weights
from zpar_py.model.stage import Stage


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
    is_kept = values >= max(1, threshold * SCALE)
    np.negative(values, out=values, where=is_negative)
    return weights._replace(values=values).select(is_kept)


def carry_over(stage: Stage, layout: Layout) -> Weights:
    """A stage's weights in whole perceptron steps, for a layout that may have more actions."""
    keys, sizes, actions, values = stage.weights
    number = {name: action for action, name in enumerate(layout.names)}
    actions = np.array([number[name] for name in stage.task.layout.names], np.int32)[actions]
    steps = np.rint(values / SCALE).astype(np.int32)
    return Weights(keys, sizes, actions, steps).select(steps != 0)
