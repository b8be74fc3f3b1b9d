"""Weights as the search and the model file hold them."""

import numpy as np
import pytest

from zpar_py.data.twins import for_backend
from zpar_py.engine.backends import get_backend
from zpar_py.engine.packed import DENSE, LIST, SHAPE_BITS, SLOTS, SPILLED, TWO, pack, unpack
from zpar_py.engine.weights import Weights


def random_weights(n_keys, n_actions, largest, crowded=False):
    """Rows of many lengths. The keys of a crowded table all want its last bucket."""
    chance = np.random.default_rng(n_keys)
    least = 2**64 - 2**40 if crowded else 0
    keys = np.unique(chance.integers(least, 2**64, n_keys, np.uint64) | np.uint64(1))
    sizes = np.minimum(chance.choice([1, 1, 2, 3, 4, 5, 8, 9, 40, 400], len(keys)), n_actions)
    rows = [np.sort(chance.choice(n_actions, size, replace=False)) for size in sizes]
    actions = np.concatenate([[], *rows]).astype(np.int32)
    values = chance.integers(1, largest, len(actions)) * chance.choice([-1, 1], len(actions))
    return Weights(keys, sizes.astype(np.int32), actions, values.astype(np.int32))


@pytest.mark.parametrize("n_actions", [1, 2, 17, 100, 1437, 9000, 70_000])
@pytest.mark.parametrize("largest", [100, 40_000])
@pytest.mark.parametrize(("n_keys", "crowded"), [(0, False), (1, False), (300, False), (40, True)])
def test_cython_packs_alike_and_no_weight_is_lost(n_keys, crowded, n_actions, largest):
    weights = random_weights(n_keys, n_actions, largest, crowded)
    packed = pack(weights, n_actions)
    assert all(map(np.array_equal, packed, for_backend(pack, "cython")(weights, n_actions)))
    assert all(map(np.array_equal, unpack(packed, n_actions), weights))
    assert packed.n_keys == n_keys
    get_backend("cython").Table(n_actions, packed, 100)


def first_row(packed, shape):
    return tuple(np.argwhere(packed.rows[:, :SLOTS] & (1 << SHAPE_BITS) - 1 == shape)[0])


@pytest.mark.parametrize("backend", ["cython", "numpy"])
@pytest.mark.parametrize("fault", ["place", "shape", "action", "length", "size"])
def test_rows_that_compiled_code_could_not_trust_are_refused(backend, fault):
    packed = pack(random_weights(300, 1437, 100), 1437)
    longs = packed.pool.view(np.int32).reshape(-1, 2)
    a_list = packed.rows[first_row(packed, LIST)] >> SHAPE_BITS
    if fault == "place":
        packed.rows[first_row(packed, DENSE)] = len(packed.pool) - 1 << SHAPE_BITS | DENSE
    elif fault == "shape":
        packed.rows[first_row(packed, TWO)] |= 7
    elif fault == "action":
        longs[a_list + 1, 0] = 1437
    elif fault == "length":
        longs[a_list, 0] = 2**30
    else:
        longs[a_list + 1, 1] = 2**30
    with pytest.raises((ValueError, IndexError)):
        get_backend(backend).Table(1437, packed, 100)


def test_cython_never_looks_for_a_key_past_the_last_bucket():
    packed = pack(random_weights(30, 17, 100), 17)
    with pytest.raises(ValueError):
        get_backend("cython").Table(17, packed._replace(n_homes=len(packed.buckets) + 1), 100)
    packed.rows[-1, SLOTS] = SPILLED
    with pytest.raises(ValueError):
        get_backend("cython").Table(17, packed, 100)
