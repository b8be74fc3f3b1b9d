"""The epoch loop: shuffle, learn, score on development data, keep the best."""

from __future__ import annotations

import sys
import time
from dataclasses import asdict, dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from zpar_py.arrays import Ints, Paths, bounds_of, lengths
from zpar_py.backends import Backend
from zpar_py.errors import InputError
from zpar_py.metrics import evaluate
from zpar_py.sentence import Sentence, copy, locate
from zpar_py.stage import Stage
from zpar_py.tasks import Task
from zpar_py.templates import make_plan
from zpar_py.training.averaging import average
from zpar_py.training.presets import PRESETS, Preset

BATCHES_PER_CALL = 64  # between updates of the progress bar, and chances to interrupt


@dataclass(frozen=True)
class Trainer:
    """The choices that hold for every stage of one call of `train`."""

    backend: Backend
    preset_name: str
    beam_size: int | None
    epochs: int | None
    seed: int
    threads: int
    quiet: bool

    def preset(self, task: Task[Any]) -> Preset:
        templates, search, learning = PRESETS[task.name][self.preset_name]
        unused = task.unused_sections()
        return Preset(
            {section: text for section, text in templates.items() if section not in unused},
            replace(search, beam_size=self.beam_size or search.beam_size),
            replace(learning, epochs=self.epochs or learning.epochs),
        )

    def fit(
        self, task: Task[Any], examples: list[Sentence], dev: list[Sentence], title: str = ""
    ) -> Stage:
        """Learn `task` from what its `prepare` returned."""
        templates, search, learning = self.preset(task)
        plan = make_plan(templates, task.layout, task.columns)
        _, batch = task.encode(examples, plan.columns, rules=False)
        oracles = [task.oracle(example) for example in examples]
        gold = Paths(np.fromiter(chain(*oracles), np.int32), bounds_of(lengths(oracles)))
        systems = [task.system(self.backend) for _ in range(self.threads)]
        extractor = self.backend.Extractor(plan)
        learner = self.backend.Learner(systems, extractor, search, learning, batch, gold)
        record = {"sentences": len(examples), "words": sum(map(len, examples)), **asdict(learning)}

        def snapshot(epoch: int) -> Stage:
            weights = average(*learner.export(), learner.n_seen, learning.threshold)
            training = {**record, "kept_epoch": epoch}
            return Stage(task, templates, search, weights, self.backend, training)

        shuffler = np.random.RandomState(self.seed)  # whose stream NumPy promises never to change
        best, best_score = None, -1.0
        for epoch in range(1, learning.epochs + 1):
            began = time.perf_counter()
            heading = f"{title or task.name}, epoch {epoch}/{learning.epochs}"
            order = _shuffled(shuffler, np.diff(batch.bounds), learning.batch_size)
            n_wrong = self.learn(learner, order, learning.batch_size, heading)
            line = f"{heading}: {n_wrong / len(order):.1%} of sentences wrong"
            if dev:
                stage = snapshot(epoch)
                scores = stage.training["dev"] = _score(stage, dev)
                line += ", dev " + " ".join(f"{name} {score:.2f}" for name, score in scores.items())
                if [*scores.values()][-1] > best_score:
                    best, best_score = stage, [*scores.values()][-1]
                del stage
            self.say(f"{line} ({time.perf_counter() - began:.1f} s)")
        if best is None:
            return snapshot(learning.epochs)
        self.say(f"{title or task.name}: keeping epoch {best.training['kept_epoch']}")
        return best

    def learn(self, learner: Any, order: Ints, batch_size: int, heading: str) -> int:
        from tqdm import tqdm

        n_wrong, step = 0, batch_size * BATCHES_PER_CALL
        # With `disable` None, tqdm draws only on a terminal.
        hidden = True if self.quiet else None
        with tqdm(
            total=len(order), desc=heading, unit=" sentences", leave=False, disable=hidden
        ) as bar:
            for first in range(0, len(order), step):
                n_wrong += learner.learn(order[first : first + step])
                bar.update(min(step, len(order) - first))
        return n_wrong

    def say(self, line: str) -> None:
        if not self.quiet:
            print(line, file=sys.stderr, flush=True)


def _shuffled(shuffler: np.random.RandomState, sizes: Ints, batch_size: int) -> Ints:
    """A random order, with the longest first in each mini-batch so that threads finish together."""
    order = shuffler.permutation(len(sizes)).astype(np.int64)
    return order[np.lexsort((-sizes[order], np.arange(len(order)) // batch_size))]


def _score(stage: Stage, dev: list[Sentence]) -> dict[str, float]:
    predicted = list(map(copy, dev))
    stage.annotate(predicted)
    scores = evaluate(dev, predicted)
    found = {name: round(scores[name], 3) for name in stage.task.metrics if name in scores}
    if not found:
        raise InputError(f"{locate(dev[0])}: the development data has nothing to score")
    return found
