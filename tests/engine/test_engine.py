"""Templates, averaging and search, on examples small enough to work by hand."""

import numpy as np
import pytest

from zpar_py import InputError
from zpar_py.data.arrays import Paths
from zpar_py.engine import reference
from zpar_py.engine.layout import Layout
from zpar_py.engine.plan import make_plan
from zpar_py.engine.problem import Problem
from zpar_py.engine.settings import SCALE, Learning, Search
from zpar_py.engine.system import System
from zpar_py.engine.weights import Weights, average
from zpar_py.tasks.parse import system as arc_eager
from zpar_py.tasks.segment import system as segmenter


def test_the_paper_tables_have_as_many_templates_as_the_papers():
    assert len(make_plan(segmenter.PAPER, segmenter.LAYOUT, ["c"]).templates) == 14
    layout = arc_eager.make_layout(["a"], ["b"])
    assert len(make_plan(arc_eager.PAPER, layout, ["w", "p"]).templates) == 72


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("c+w-3", r"'w-3' is not an atom. Values: w-1 len\(w-1\)"),
        ("c.colour", "'c.colour' is not an atom"),
        ("SHIFT: c", "'SHIFT' is not 'action', 'move' or one of SEP APP"),
        ("c+c+c+c+c+c+c", "over 6 atoms"),
        ("", "empty"),
    ],
)
def test_a_bad_template_is_named(text, message):
    with pytest.raises(InputError, match=message):
        make_plan({"section": text}, segmenter.LAYOUT, ["c"])


def test_averaging_weighs_a_change_by_how_long_it_was_in_force():
    # Over 4 sentences: +1 from the start; -1 after three; +2 after one and -2 after three.
    keys, ones = np.array([1, 3, 5], np.uint64), np.ones(3, np.int32)
    weights, totals = Weights(keys, ones, ones, np.array([1, -1, 0], np.int32)), [0, -3, -4]
    assert list(average(weights, np.array(totals), 4, 0).values / SCALE) == [1, -0.25, 1]
    assert list(average(weights, np.array(totals), 4, 0.5).keys) == [1, 5]


STEP, LEAP, IDLE = range(3)


class Hops(System):
    """Crosses a sentence by steps of one token and leaps of two, so paths differ in length."""

    def start(self, state):
        state[0] = 0

    def legal(self, state):
        left = self.n_tokens - state[0]
        for action in [STEP, LEAP][:left] or [IDLE]:
            self.allow(action)

    def apply(self, state, action):
        state[0] += [1, 2, 0][action]

    def finished(self, state):
        return state[0] == self.n_tokens


@pytest.mark.parametrize("update", ["early", "max-violation"])
def test_paths_of_unequal_length_are_learned_with_idle_padding(update):
    layout = Layout(dict.fromkeys(["STEP", "LEAP", "IDLE"], ()), 1, {}, {"x": (0, 0)}, ["x"], [])
    extractor = reference.Extractor(make_plan({"here": "x"}, layout, ["x"]))
    batch = Problem(np.array([[2, 9, 2, 9, 1, 1, 2, 9]]), np.array([0, 4, 8]))
    gold = Paths(np.array([LEAP, LEAP, STEP, STEP, LEAP], np.int32), np.array([0, 2, 5]))
    system, learning = Hops(layout), Learning(1, update)
    learner = reference.Learner([system], extractor, Search(4), learning, batch, gold)
    n_wrong = [learner.learn(np.arange(2)) for _ in range(5)]
    assert n_wrong[0] > 0 == n_wrong[-1]
    decoder = reference.Decoder(lambda: system, extractor, learner.weights, Search(4), 1)
    paths = decoder.decode(batch).paths
    assert [action for action in paths.actions if action != IDLE] == list(gold.actions)
