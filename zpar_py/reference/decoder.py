"""Decodes a batch of sentences."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain, pairwise

import numpy as np

from zpar_py.arrays import Batch, Decoded, Paths, bounds_of, lengths
from zpar_py.reference.beam import Beam
from zpar_py.reference.features import Extractor
from zpar_py.reference.weights import Table
from zpar_py.settings import Search
from zpar_py.systems.base import System


class Decoder:
    """Serves one thread. `unit` is one perceptron step in `table`."""

    def __init__(
        self,
        new_system: Callable[[], System],
        extractor: Extractor,
        table: Table,
        search: Search,
        unit: int,
    ) -> None:
        self.beam = Beam(new_system(), extractor, table, search, unit)

    def decode(self, batch: Batch, n_best: int = 1) -> Decoded:
        """Up to `n_best` analyses of each sentence, best first."""
        sentences = (batch.columns[:, first:stop] for first, stop in pairwise(batch.bounds))
        found = [self.beam.analyses(columns)[:n_best] for columns in sentences]
        items = list(chain.from_iterable(found))
        paths = [[step.action for step in item.history()] for item in items]
        actions = np.fromiter(chain.from_iterable(paths), np.int32)
        scores = np.array([item.score for item in items], np.int64)
        return Decoded(Paths(actions, bounds_of(lengths(paths))), scores, bounds_of(lengths(found)))
