"""From a model's weights back to a learner's, for training to go on."""

from __future__ import annotations

import numpy as np

from zpar_py.engine.layout import Layout
from zpar_py.engine.settings import SCALE
from zpar_py.engine.weights import Weights
from zpar_py.model.stage import Stage


def carry_over(stage: Stage, layout: Layout) -> Weights:
    """A stage's weights in whole perceptron steps, for a layout that may have more actions."""
    keys, sizes, actions, values = stage.weights
    number = {name: action for action, name in enumerate(layout.names)}
    actions = np.array([number[name] for name in stage.task.layout.names], np.int32)[actions]
    steps = np.rint(values / SCALE).astype(np.int32)
    return Weights(keys, sizes, actions, steps).select(steps != 0)
