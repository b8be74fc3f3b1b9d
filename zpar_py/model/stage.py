"""One trained task: its templates and weights, ready to annotate a batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from zpar_py.data import annotation
from zpar_py.data.arrays import Ints, sizes_of
from zpar_py.data.batch import Batch
from zpar_py.data.folding import Folding
from zpar_py.data.layers import Layer
from zpar_py.data.twins import for_backend
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import Backend, get_backend
from zpar_py.engine.packed import Packed, pack, unpack
from zpar_py.engine.plan import make_plan
from zpar_py.engine.problem import Decoded, Problem
from zpar_py.engine.settings import SCALE, Search
from zpar_py.engine.system import System
from zpar_py.engine.templates import Templates
from zpar_py.engine.weights import Weights
from zpar_py.tasks.task import Task

if TYPE_CHECKING:
    from zpar_py.engine.reference import Decoder

MAX_KEPT_STEPS = 5_000  # a decoder that grew for a longer path gives its memory back


@dataclass(eq=False)
class Stage:
    """`training` records how the weights came about; nothing here reads it.

    `stored` takes the weights in either form, and keeps only the packed one.
    `own_layers` names the word layers of the user's own that the templates may read.
    """

    task: Task
    templates: Templates
    search: Search
    stored: Weights | Packed
    backend: Backend
    training: dict[str, Any]
    lexicon: Lexicon | None = None
    own_layers: Sequence[str] = ()
    folding: Folding | None = None

    def __post_init__(self) -> None:
        task = self.task
        if not task.is_compiled:
            self.backend = get_backend("numpy")
        known = [*task.known_columns(self.lexicon is not None), *self.own_layers]
        self.plan = make_plan(self.templates, task.layout, known)
        self.own_layers = [name for name in self.own_layers if name in self.plan.columns]
        n_actions, max_features = task.layout.n_actions, self.plan.max_features
        if isinstance(self.stored, Weights):
            self.stored.check(n_actions, max_features)
            self.stored = for_backend(pack, self.backend.name)(self.stored, n_actions)
        self.packed = self.stored
        self.extractor = self.backend.Extractor(self.plan)
        self.table = self.backend.Table(n_actions, self.packed, max_features)
        self.idle_decoders: list[Decoder] = []

    @property
    def weights(self) -> Weights:
        """They are unpacked anew each time, which is slow."""
        return unpack(self.packed, self.task.layout.n_actions)

    @property
    def reads(self) -> set[Layer]:
        """The layers that the task needs, and those that the templates read besides."""
        found = set(self.task.reads)
        for name in self.plan.columns[len(self.task.layout.columns) :]:
            if name in (*annotation.COLUMNS, *self.own_layers) and name not in self.task.columns:
                found.update(set(annotation.layers_read_by(name)).difference(self.task.writes))
        return found

    def encode(self, batch: Batch) -> Problem:
        batch.folding = self.folding
        return self.task.encode(batch, self.plan.columns, self.lexicon)

    def annotate(self, batch: Batch, beam_size: int | None = None) -> None:
        """Write the task's predictions into `batch`. Several threads may do so at once."""
        paths = self.decode(self.encode(batch), self.search_with(beam_size)).paths
        self.task.decode(paths, batch)

    def decode(self, problem: Problem, search: Search, n_best: int = 1) -> Decoded:
        """A decoder of the stage's own search is kept, with its caches, for the next call."""
        if search is not self.search and search != self.search:
            return self.decoder(search).decode(problem, n_best)
        try:
            decoder = self.idle_decoders.pop()
        except IndexError:  # asking first would race with other threads
            decoder = self.decoder(search)
        decoded = decoder.decode(problem, n_best)
        actions, bounds = decoded.paths
        if len(actions) <= MAX_KEPT_STEPS or sizes_of(bounds).max() <= MAX_KEPT_STEPS:
            self.idle_decoders.append(decoder)
        return decoded

    def action_scores(self, batch: Batch) -> Ints:
        """The score of every action, legal or not, at each step of each sentence's best path."""
        return self.decoder(self.search).action_scores(self.encode(batch))

    def decoder(self, search: Search) -> Decoder:
        # With `self.system`, a kept decoder would make a cycle, and delay freeing the weights.
        system = partial(self.task.system, self.backend.name)
        return self.backend.Decoder(system, self.extractor, self.table, search, SCALE)

    def system(self) -> System:
        return self.task.system(self.backend.name)

    def search_with(self, beam_size: int | None) -> Search:
        return self.search if beam_size is None else replace(self.search, beam_size=beam_size)

    def changed(self, **changes: Any) -> Stage:
        """A stage without a network that is otherwise this one, but for the changes."""
        return Stage(**{field.name: getattr(self, field.name) for field in fields(Stage)} | changes)

    def header(self) -> dict[str, Any]:
        """All that a model file holds of the stage, but for its sparse weights and its lexicon."""
        header = {
            "task": self.task.name,
            "tables": self.task.tables(),
            "templates": self.templates,
            "search": asdict(self.search),
            "training": self.training,
        }
        if self.folding:
            header["characters"] = self.folding.common
        return header | {"layers": self.own_layers} if self.own_layers else header
