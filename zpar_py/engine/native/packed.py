"""The memory of a table of weights. `simd/kernels.h` describes what it holds."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from zpar_py.data.arrays import Keys

LINE = 8  # 64-bit numbers in a cache line, and in a bucket


class Packed(NamedTuple):
    """A key's hash picks one of the first `n_homes` buckets. Longer rows lie in the `pool`."""

    n_homes: int
    buckets: Keys
    pool: Keys

    @classmethod
    def zeros(cls, n_homes: int, n_buckets: int, pool_size: int) -> Packed:
        buckets = _aligned_zeros(LINE * max(n_homes, n_buckets)).reshape(-1, LINE)
        return cls(n_homes, buckets, _aligned_zeros(pool_size))


def n_homes_for(n_keys: int) -> int:
    """With three keys to a bucket, one in fifteen spills into the next."""
    return n_keys // 3 + 1


def _aligned_zeros(size: int) -> Keys:
    """An array that starts a cache line."""
    spare = np.empty(size + LINE, np.uint64)  # NumPy asks for huge pages here, but not in `zeros`
    spare.fill(0)
    first = -spare.__array_interface__["data"][0] // 8 % LINE
    return spare[first : first + size]
