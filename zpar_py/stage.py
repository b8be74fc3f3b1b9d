"""One trained task: its templates and weights, ready to annotate sentences."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from zpar_py.arrays import Batch, Decoded, Weights
from zpar_py.backends import Backend
from zpar_py.sentence import Sentence
from zpar_py.settings import SCALE, Search
from zpar_py.tasks import Task
from zpar_py.templates import Templates, make_plan


class Stage:
    """`training` records how the weights came about; nothing here reads it."""

    def __init__(
        self,
        task: Task[Any],
        templates: Templates,
        search: Search,
        weights: Weights,
        backend: Backend,
        training: dict[str, Any],
    ) -> None:
        self.task = task
        self.templates = templates
        self.search = search
        self.weights = weights
        self.backend = backend
        self.training = training
        self.plan = make_plan(templates, task.layout, task.columns)
        n_actions = len(task.layout.move_of())
        weights.check(n_actions, self.plan.max_features)
        self.extractor = backend.Extractor(self.plan)
        self.table = backend.Table(n_actions, weights)

    def annotate(
        self, sentences: list[Sentence], beam_size: int | None = None, rules: bool = True
    ) -> None:
        """Write the task's predictions into `sentences`. Several threads may do so at once."""
        search = self.search if beam_size is None else replace(self.search, beam_size=beam_size)
        view, batch = self.task.encode(sentences, self.plan.columns, rules)
        actions = self.decode(batch, search).paths.actions
        self.task.annotate(sentences, view, actions, self.task.system(self.backend))

    def decode(self, batch: Batch, search: Search, n_best: int = 1) -> Decoded:
        new_system = partial(self.task.system, self.backend)
        decoder = self.backend.Decoder(new_system, self.extractor, self.table, search, SCALE)
        return decoder.decode(batch, n_best)
