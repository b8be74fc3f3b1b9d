"""What training writes after each epoch, so that it can go on from there."""

from __future__ import annotations

import json
import logging
import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from zpar_py.arrays import Ints, Weights
from zpar_py.errors import InputError
from zpar_py.files import StrPath, atomic_write

_PATTERN = "stage-*.npz"


class Progress(NamedTuple):
    epoch: int
    weights: Weights  # the learner's
    totals: Ints
    kept: dict[str, Any]  # the record of the best epoch so far
    best: Weights | None  # its averaged weights, if it is an earlier one


class Checkpoint(NamedTuple):
    """The file of one stage. `fingerprint` stands for its data and settings."""

    path: Path
    fingerprint: str

    def save(self, progress: Progress) -> None:
        header = json.dumps([self.fingerprint, progress.epoch, progress.kept])
        with atomic_write(self.path) as file:
            np.savez(file, header, progress.totals, *progress.weights, *progress.best or ())

    def load(self, n_actions: int, max_features: int) -> Progress | None:
        if not self.path.exists():
            return None
        advice = "train without --resume to start again"
        try:
            with open(self.path, "rb") as file, np.load(file, allow_pickle=False) as archive:
                header, totals, *arrays = archive.values()
            fingerprint, epoch, kept = json.loads(header.item())
            weights, best = Weights(*arrays[:4]), Weights(*arrays[4:]) if arrays[4:] else None
            if fingerprint == self.fingerprint:
                weights.check(n_actions, max_features)
                totals = totals.reshape(len(weights.values))
        except (ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(f"{self.path}: the checkpoint is damaged; {advice}") from error
        if fingerprint != self.fingerprint:
            raise InputError(f"{self.path}: the checkpoint is of other data or options; {advice}")
        return Progress(epoch, weights, totals, kept, best)


class Checkpoints:
    """A folder with a file for each stage, numbered in the order of training."""

    def __init__(self, folder: StrPath, resume: bool) -> None:
        self.folder, self.numbers = Path(folder), count(1)
        if not resume:
            remove(folder)
        elif not any(self.folder.glob(_PATTERN)):
            logging.getLogger("zpar_py").warning(f"{folder}: no checkpoint; starting at epoch 1")

    def next(self, fingerprint: str) -> Checkpoint:
        self.folder.mkdir(exist_ok=True)
        return Checkpoint(self.folder / _PATTERN.replace("*", str(next(self.numbers))), fingerprint)


def remove(folder: StrPath) -> None:
    """Delete our files, with any that a kill left half-written, and then an empty folder."""
    for path in [*Path(folder).glob(_PATTERN), *Path(folder).glob(".zpar-*.tmp")]:
        path.unlink()
    with suppress(OSError):
        Path(folder).rmdir()
