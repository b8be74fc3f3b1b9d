"""A user's own transition system, which steps through words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from zpar_py.data import annotation
from zpar_py.data.arrays import Paths
from zpar_py.data.sentence import Sentence
from zpar_py.data.spelling import Words
from zpar_py.engine.backends import Backend
from zpar_py.engine.system import System
from zpar_py.errors import InputError
from zpar_py.tasks.base import Guide, Options, WordTask, with_new

_METRICS = {"heads": "uas", "labels": "las_full", "kept": "token_f1"}


class Custom(WordTask):
    """`moves` has the labels of each move. `defined_by` names the class, for messages alone."""

    name = "custom"

    def __init__(self, system: type[System], moves: dict[str, list[str]], defined_by: str) -> None:
        self.system_class, self.moves = system, moves
        self.layout = replace(system.LAYOUT, moves=moves)
        self.columns = (*Words.COLUMNS, *annotation.COLUMNS)
        self.metrics = [_METRICS.get(name, name) for name in system.PREDICTS]
        if unknown := set(self.layout.columns).difference(self.columns):
            raise InputError(f"there is no column {min(unknown)!r}, only {' '.join(self.columns)}")

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Custom, list[Sentence]]:
        system = options.system
        assert system is not None
        moves = {**system.LAYOUT.moves, **system.labels(corpus)}
        return Custom(system, {move: list(moves[move]) for move in moves}, system.__name__), corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Custom:
        moves = {move: with_new(self.moves[move], new.moves[move]) for move in self.moves}
        return Custom(self.system_class, moves, self.system_class.__name__)

    def tables(self) -> dict[str, Any]:
        return {"moves": self.moves, "defined_by": self.system_class.__name__}

    def describe(self) -> dict[str, Any]:
        return {"system": self.system_class.__name__}

    def system(self, backend: Backend) -> System:
        return self.system_class(self.layout)

    def forget(self, sentence: Sentence) -> None:
        for name in self.system_class.PREDICTS:
            setattr(sentence, name, None)

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        return annotation.columns(sentences, view, names)

    def oracle(self, sentence: Sentence) -> list[int]:
        return self.system_class(self.layout).oracle(sentence)

    def annotate(
        self, sentences: list[Sentence], view: Words, paths: Paths, system: Any, guide: Guide
    ) -> None:
        for sentence, path in zip(filter(None, sentences), paths.lists()):
            system.annotate(sentence, path)
