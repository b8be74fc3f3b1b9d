"""Reads sparse weights in the form that files up to version 3 may have."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zpar_py.engine.weights import Weights

_ENTRIES = ("sizes", "actions", "values")


def weights_of(member: Callable[[str], NDArray[np.uint8]]) -> Weights:
    """Keys are stored as differences, and 0, -1, 1, -2 as 0, 1, 2, 3."""
    keys = np.cumsum(_from_planes(member("keys"), 8), dtype=np.uint64)
    zigzags = (_from_planes(member(name), 4) for name in _ENTRIES)
    return Weights(keys, *(((z >> 1) ^ -(z & 1)).view(np.int32) for z in zigzags))


def _from_planes(planes: NDArray[np.uint8], width: int) -> NDArray[Any]:
    """`planes` has a row for each byte in use, lowest first."""
    n_bytes, size = planes.shape
    if not 1 <= n_bytes <= width:
        raise ValueError("an array has the wrong shape")
    numbers = np.zeros((size, width), np.uint8)
    for byte, plane in enumerate(planes):
        numbers[:, byte] = plane
    return numbers.view(f"<u{width}").ravel()
