"""The epoch loop: shuffle, learn, score on development data, keep the best."""

from __future__ import annotations

import sys
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from zpar_py.data.arrays import Ints, Paths, Weights
from zpar_py.data.sentence import Sentence
from zpar_py.engine.backends import Backend
from zpar_py.engine.templates import make_plan
from zpar_py.model.stage import Stage
from zpar_py.model.template_files import TemplateLines
from zpar_py.tasks.base import Guide, Task
from zpar_py.training.checkpoints import Checkpoints
from zpar_py.training.development import better, record_scores
from zpar_py.training.presets import Preset, preset_of
from zpar_py.training.scoring import Scoring
from zpar_py.training.weights import average, carry_over

BATCHES_PER_CALL = 64  # between updates of the progress bar, and chances to interrupt


@dataclass(frozen=True)
class Trainer:
    """The choices that hold for every stage of one call of `train`, which describes them."""

    backend: Backend
    preset_name: str
    beam_size: int | None
    epochs: int | None
    update: str | None
    seed: int
    threads: int
    quiet: bool
    templates: Mapping[str, TemplateLines]  # by task, in place of the preset's
    initial: Mapping[str, Stage]  # by task, to fine-tune
    checkpoints: Checkpoints | None
    scoring: Mapping[str, Scoring]  # by task, in place of the averaged perceptron

    def preset(self, task: Task[Any], n_words: int) -> Preset:
        templates, search, learning = preset_of(task, self.preset_name, n_words)
        if initial := self.initial.get(task.name):
            templates, search = initial.templates, initial.search
        return Preset(
            self.templates[task.name].table(task) if task.name in self.templates else templates,
            replace(search, beam_size=self.beam_size or search.beam_size),
            replace(
                learning,
                epochs=self.epochs or learning.epochs,
                update=self.update or learning.update,
            ),
        )

    def check(self, *tasks: Task[Any]) -> None:
        """Refuse a bad template of a late stage before the early ones are trained."""
        for task in tasks:
            self.preset(task, 0)

    def fit(
        self, task: Task[Any], examples: list[Sentence], dev: list[Sentence], title: str = ""
    ) -> Stage:
        """Learn `task` from what its `prepare` returned."""
        if task.name in self.scoring:
            from zpar_py.training.neural.fitting import fit

            return fit(self, task, examples, dev, title or task.name)
        fitting = _Fitting(self, task, examples, dev, title or task.name)
        shuffler = np.random.RandomState(self.seed)  # whose stream NumPy promises never to change
        n_done = fitting.resume()
        for epoch in range(1, fitting.learning.epochs + 1):
            order = _shuffled(shuffler, fitting.sizes, fitting.learning.batch_size)
            if epoch > n_done:
                fitting.run_epoch(epoch, order)
        assert fitting.best is not None
        if dev:
            self.say(f"{fitting.title}: keeping epoch {fitting.best.training['kept_epoch']}")
        return fitting.best

    def progress_bar(self, heading: str, n_sentences: int) -> Any:
        from tqdm import tqdm

        hidden = True if self.quiet else None  # with None, tqdm draws only on a terminal
        return tqdm(total=n_sentences, desc=heading, unit=" sentences", leave=False, disable=hidden)

    def say(self, line: str) -> None:
        if not self.quiet:
            print(line, file=sys.stderr, flush=True)


class _Fitting:
    """The training of one stage."""

    def __init__(
        self,
        trainer: Trainer,
        task: Task[Any],
        examples: list[Sentence],
        dev: list[Sentence],
        title: str,
    ) -> None:
        self.initial = trainer.initial.get(task.name)
        task = self.initial.task.extended(task, examples) if self.initial else task
        self.trainer, self.task, self.dev, self.title = trainer, task, dev, title
        n_words = sum(map(len, examples))
        self.templates, self.search, self.learning = preset = trainer.preset(task, n_words)
        self.record = {"sentences": len(examples), "words": n_words, **asdict(self.learning)}
        self.best: Stage | None = None

        self.plan = make_plan(self.templates, task.layout, task.columns)
        _, batch = task.encode(list(map(task.question, examples)), self.plan.columns, Guide())
        gold = Paths.of([task.oracle(example) for example in examples])
        self.sizes = np.diff(batch.bounds)
        backend = trainer.backend
        systems = [task.system(backend) for _ in range(trainer.threads)]
        extractor = backend.Extractor(self.plan)
        # The penalty sets gold back, and pruning must not take it for that alone.
        margin = self.search.margin and self.search.margin + 3 * self.learning.penalty
        search = replace(self.search, margin=margin)
        self.learner = backend.Learner(systems, extractor, search, self.learning, batch, gold)

        self.checkpoint = None
        if trainer.checkpoints:
            data: list[Any] = [
                batch.columns,
                *gold,
                *(self.initial.weights if self.initial else ()),
            ]
            settings = [preset, trainer.seed, task.tables(), dev]
            self.checkpoint = trainer.checkpoints.next(settings, data)

    def resume(self) -> int:
        """Take up a checkpoint, or else the initial weights; return the number of epochs done."""
        if self.checkpoint and (epoch := self.checkpoint.load(self.restore)):
            self.trainer.say(f"{self.title}: resuming after epoch {epoch}")
            return epoch
        if self.initial:
            weights = carry_over(self.initial, self.task.layout)
            self.learner.restore(weights, np.zeros(len(weights.values), np.int64), 0)
        return 0

    def restore(self, facts: Any, arrays: list[Any]) -> int:
        (epoch, kept), totals, weights = facts, arrays[0], Weights(*arrays[1:5])
        weights.check(self.task.layout.n_actions, self.plan.max_features)
        self.learner.restore(weights, totals.reshape(len(weights.values)), epoch * len(self.sizes))
        best = Weights(*arrays[5:]) if arrays[5:] else self.averaged(weights, totals)
        self.best = self.stage(best, kept)
        return epoch

    def run_epoch(self, epoch: int, order: Ints) -> None:
        began = time.perf_counter()
        heading = f"{self.title}, epoch {epoch}/{self.learning.epochs}"
        line = f"{heading}: {self.learn(order, heading) / len(order):.1%} of sentences wrong"
        is_scored = self.dev or epoch == self.learning.epochs
        if is_scored or self.checkpoint:
            weights, totals = self.learner.export()
            kept = {**self.record, "kept_epoch": epoch}
            if is_scored:
                stage = self.stage(self.averaged(weights, totals), kept)
                line += record_scores(stage, self.dev)
                self.best = better(self.best, stage)
            if self.checkpoint:
                arrays: list[Any] = [totals, *weights]
                if self.dev and self.best and self.best.training is not kept:
                    kept, arrays = self.best.training, [*arrays, *self.best.weights]
                self.checkpoint.save([epoch, kept], arrays)
        self.trainer.say(f"{line} ({time.perf_counter() - began:.1f} s)")

    def learn(self, order: Ints, heading: str) -> int:
        n_wrong, step = 0, self.learning.batch_size * BATCHES_PER_CALL
        with self.trainer.progress_bar(heading, len(order)) as bar:
            for first in range(0, len(order), step):
                n_wrong += self.learner.learn(order[first : first + step])
                bar.update(min(step, len(order) - first))
        return n_wrong

    def averaged(self, weights: Weights, totals: Ints) -> Weights:
        return average(weights, totals, self.learner.n_seen, self.learning.threshold)

    def stage(self, weights: Weights, record: dict[str, Any]) -> Stage:
        return Stage(self.task, self.templates, self.search, weights, self.trainer.backend, record)


def _shuffled(shuffler: np.random.RandomState, sizes: Ints, batch_size: int) -> Ints:
    """A random order, with the longest first in each mini-batch so that threads finish together."""
    order = shuffler.permutation(len(sizes)).astype(np.int64)
    return order[np.lexsort((-sizes[order], np.arange(len(order)) // batch_size))]
