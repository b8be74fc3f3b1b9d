"""Searches several sentences a step at a time, for a caller who adds scores of its own."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from zpar_py.data.arrays import NONE, Ints
from zpar_py.engine.problem import Frontier, Problem, Survivors
from zpar_py.engine.reference.beam import Beam, Item
from zpar_py.engine.reference.features import Extractor
from zpar_py.engine.reference.weights import Table
from zpar_py.engine.settings import Search
from zpar_py.engine.system import System


class Lockstep:
    """Call `begin`, then `expand` and `advance` in turn. It serves one thread."""

    def __init__(
        self,
        new_system: Callable[[], System],
        extractor: Extractor,
        table: Table,
        search: Search,
        unit: int,
    ) -> None:
        self.new_system, self.settings = new_system, (extractor, table, search, unit)
        self.layout = extractor.plan.layout

    def begin(self, problem: Problem) -> None:
        self.beams = [Beam(self.new_system(), *self.settings) for _ in problem.bounds[1:]]
        self.agendas = [[beam.begin(problem.sentence(i))] for i, beam in enumerate(self.beams)]

    def expand(self, sentences: Ints) -> Frontier:
        """The branches of the items of these sentences. The others are over."""
        self.branches: dict[int, list[Item]] = {}
        rows = []
        for number in sentences.tolist():
            beam, self.branches[number] = self.beams[number], []
            for rank, item in enumerate(self.agendas[number]):
                for branch in beam.branches([item]):
                    self.branches[number].append(branch)
                    legal = np.zeros(self.layout.n_actions, np.bool_)
                    legal[beam.legal(branch.state)] = True
                    rows.append((number, rank, branch.branch, branch.state, legal))
        return Frontier(*map(np.array, zip(*rows)))

    def advance(self, extra_scores: NDArray[np.int32]) -> Survivors:
        """Take a step. `extra_scores` has one for each row and action, and 0 if illegal."""
        first, found = 0, []
        for number, branches in self.branches.items():
            beam, stop = self.beams[number], first + len(branches)
            scores = beam.score(branches) + extra_scores[first:stop]
            row_of = {id(branch): row for row, branch in enumerate(branches, first)}
            self.agendas[number], first = beam.advance(branches, scores, NONE), stop
            found += [
                (row_of[id(item.parent)], item.action, item.score, beam.system.finished(item.state))
                for item in self.agendas[number]
            ]
        return Survivors(*map(np.array, zip(*found)))
