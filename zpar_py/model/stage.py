"""One trained task: its templates and weights, ready to annotate sentences."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from zpar_py.data.arrays import Batch, Decoded, Ints, Weights
from zpar_py.data.sentence import Sentence
from zpar_py.engine.backends import Backend
from zpar_py.engine.settings import SCALE, Search
from zpar_py.engine.system import System
from zpar_py.engine.templates import Templates, make_plan
from zpar_py.tasks.base import Guide, Task
from zpar_py.tasks.supertag.task import Supertag

if TYPE_CHECKING:
    from zpar_py.engine.reference import Decoder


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
        n_actions = task.layout.n_actions
        weights.check(n_actions, self.plan.max_features)
        self.extractor = backend.Extractor(self.plan)
        self.table = backend.Table(n_actions, weights)

    def annotate(
        self, sentences: list[Sentence], guide: Guide, beam_size: int | None = None
    ) -> None:
        """Write the task's predictions into `sentences`. Several threads may do so at once."""
        view, batch = self.task.encode(sentences, self.plan.columns, guide)
        paths = self.decode(batch, self.search_with(beam_size)).paths
        self.task.annotate(sentences, view, paths, self.system(), guide)

    def propose(self, sentences: list[Sentence]) -> None:
        """Give `sentences` the candidates of a supertagger."""
        assert isinstance(self.task, Supertag)
        for first in range(0, len(sentences), 200):  # a word has a score for every category
            some = sentences[first : first + 200]
            view, batch = self.task.encode(
                [self.task.question(s) for s in some], self.plan.columns, Guide()
            )
            self.task.propose(some, view, self.rivals(batch))

    def decode(self, batch: Batch, search: Search, n_best: int = 1) -> Decoded:
        return self.decoder(search).decode(batch, n_best)

    def rivals(self, batch: Batch) -> Ints:
        return self.decoder(self.search).rivals(batch)

    def decoder(self, search: Search) -> Decoder:
        return self.backend.Decoder(self.system, self.extractor, self.table, search, SCALE)

    def search_with(self, beam_size: int | None) -> Search:
        return self.search if beam_size is None else replace(self.search, beam_size=beam_size)

    def with_weights(self, weights: Weights, search: Search, training: dict[str, Any]) -> Stage:
        """A sparse stage with the same task and templates."""
        return Stage(self.task, self.templates, search, weights, self.backend, training)

    def header(self) -> dict[str, Any]:
        """All that a model file holds of the stage, but for its sparse weights."""
        return {
            "task": self.task.name,
            "tables": self.task.tables(),
            "templates": self.templates,
            "search": asdict(self.search),
            "training": self.training,
        }

    def system(self) -> System:
        return self.task.system(self.backend)
