"""Hashed weights, as a sparse matrix with a row for each feature that has any."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from zpar_py.data.arrays import Ints, Keys, bounds_of, places_of
from zpar_py.engine.packed import Packed, unpack
from zpar_py.engine.reference.features import Features

if TYPE_CHECKING:
    from scipy import sparse


class Table:
    """The weights of features for each action."""

    def __init__(self, n_actions: int, packed: Packed | None = None, max_features: int = 0) -> None:
        """Raises ValueError if the sum of `max_features` weights could pass 32 bits."""
        from scipy import sparse  # slow to import, and needed only here

        self.new_matrix = sparse.csr_array
        self.rows: dict[int, int] = {}
        self.matrix = sparse.csr_array((0, n_actions), dtype=np.int64)
        if packed is not None:
            weights = unpack(packed, n_actions)
            weights.check(n_actions, max_features)
            self.rows = {key: row for row, key in enumerate(weights.keys.tolist())}
            entries = (weights.values.astype(np.int64), weights.actions, bounds_of(weights.sizes))
            self.matrix = sparse.csr_array(entries, shape=(len(self.rows), n_actions))

    def sum_rows(self, features: Features, n_items: int) -> Ints:
        """For each item and action, the summed weights of the item's features."""
        rows = np.array([self.rows.get(key, -1) for key in features.keys.tolist()], np.int64)
        known = rows >= 0
        entries, bounds = places_of(self.matrix.indptr, rows[known])
        items = np.repeat(features.items[known], np.diff(bounds))
        sums = np.zeros((n_items, self.matrix.shape[1]), np.int64)
        np.add.at(sums, (items, self.matrix.indices[entries]), self.matrix.data[entries])
        return sums

    def add(self, keys: Keys, actions: Ints, amounts: Ints) -> None:
        """Change weights; a new feature gets a new row."""
        rows = [self.rows.setdefault(key, len(self.rows)) for key in keys.tolist()]
        shape = (len(self.rows), self.matrix.shape[1])
        self.matrix.resize(shape)
        self.matrix += self.new_matrix((amounts, (rows, actions)), shape=shape)

    def sorted(self) -> tuple[Keys, sparse.csr_array]:
        """The keys in rising order, and their rows."""
        keys = np.array(list(self.rows), np.uint64)
        order = np.argsort(keys)
        return keys[order], self.matrix[order]
