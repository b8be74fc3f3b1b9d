"""Writes back what `modelfile.read` gave, even weights in the form that we no longer save."""

import zipfile

import numpy as np

from zpar_py.engine.weights import Weights
from zpar_py.model.files import modelfile


def write(path, header, stages):
    if not isinstance(stages[0], Weights):
        modelfile.write(path, header, stages)
        return
    modelfile.write(path, header | {"homes": None}, [])
    with zipfile.ZipFile(path, "a") as archive:
        for number, weights in enumerate(stages):
            for name, array in _coded(weights):
                with archive.open(f"{number}.{name}.npy", "w") as member:
                    np.save(member, array.view(np.uint8).reshape(-1, array.itemsize).T.copy())


def _coded(weights):
    yield "keys", np.diff(weights.keys, prepend=np.uint64(0))
    for name in ("sizes", "actions", "values"):
        numbers = getattr(weights, name)
        yield name, (numbers << 1) ^ (numbers >> 31)
