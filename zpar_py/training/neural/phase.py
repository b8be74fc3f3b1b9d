"""The epochs of one objective."""

from __future__ import annotations

import time
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn, optim

from zpar_py.data.arrays import Ints
from zpar_py.data.sentence import Sentence
from zpar_py.engine.settings import Search
from zpar_py.model.neural.network import WEIGHT, Network
from zpar_py.model.neural.stage import NeuralStage, lockstep_of
from zpar_py.model.stage import Stage
from zpar_py.training.development import better, record_scores
from zpar_py.training.neural.batch import Scorers, TrainingBatch
from zpar_py.training.neural.data import TrainingData
from zpar_py.training.neural.sparse import Sparse
from zpar_py.training.trainer import Trainer


class Schedule(NamedTuple):
    epochs: int
    rate: float  # at the start; it falls evenly to 0
    dropout: float
    hidden_dropout: float = 0.0
    anchor: float = 0.0

    def suited_to(self, n_words: int) -> Schedule:
        factor = min(max((200_000 / n_words) ** 0.3, 0.5), 2)
        return self._replace(epochs=round(self.epochs * factor))


class Phase:
    """Trains `network` in place, and the weights of `start` if it has any."""

    def __init__(
        self,
        trainer: Trainer,
        training_data: TrainingData,
        dev: list[Sentence],
        objective: str,
        schedule: Schedule,
        start: Stage,
        network: Network | None,
    ) -> None:
        self.trainer, self.training_data, self.dev = trainer, training_data, dev
        self.objective, self.schedule, self.start = objective, schedule, start
        weight = network.design.weight if network else WEIGHT
        sparse = Sparse(start, weight) if start.packed.n_keys else None
        has_errors = objective == "local" and network is not None and network.design.error_states
        beams = lockstep_of(start, start.search)
        replay = lockstep_of(training_data.bare, Search(2 if has_errors else 1))
        restraints = schedule.dropout, schedule.hidden_dropout, schedule.anchor
        self.scorers = Scorers(network, sparse, weight, beams, replay, *restraints)
        self.modules = nn.ModuleList(filter(None, [network, sparse]))
        self.optimisers = _optimisers(self.modules, network if objective == "perceptron" else None)
        self.best: Stage | None = None
        self.best_weights: list[Tensor] = []

    def run(self, title: str) -> Stage:
        trainer, n_done, checkpoint = self.trainer, 0, None
        if trainer.checkpoints:
            settings = [self.start.header(), trainer.seed, self.dev]
            weights = (tensor.numpy() for tensor in self.modules.state_dict().values())
            data: list[Any] = [
                self.training_data.problem.columns,
                *self.training_data.gold,
                *weights,
            ]
            checkpoint = trainer.checkpoints.next(settings, data)
            if n_done := checkpoint.load(self.restore):
                trainer.say(f"{title}: resuming after epoch {n_done}")
        for epoch in range(n_done + 1, self.schedule.epochs + 1):
            began, heading = time.perf_counter(), f"{title}, epoch {epoch}/{self.schedule.epochs}"
            line = f"{heading}: loss {self.learn(epoch, heading):.3f} a sentence"
            stage = self.snapshot(self.start.training | {"kept_epoch": epoch})
            line += record_scores(stage, self.dev)
            if better(self.best, stage) is stage:
                self.best, self.best_weights = (
                    stage,
                    deepcopy([*self.modules.state_dict().values()]),
                )
            if checkpoint:
                checkpoint.save(*self.progress(epoch))
            trainer.say(f"{line} ({time.perf_counter() - began:.1f} s)")
        assert self.best is not None
        if self.dev:
            trainer.say(f"{title}: keeping epoch {self.best.training['kept_epoch']}")
        return self.best

    def learn(self, epoch: int, heading: str) -> float:
        """Search has the sparse weights as the epoch began, as the engine's table never changes."""
        shuffler = np.random.RandomState([self.trainer.seed, epoch])
        torch.manual_seed(shuffler.randint(2**31))
        if self.scorers.sparse:
            self.scorers = self.scorers._replace(
                beams=lockstep_of(self.snapshot({}), self.start.search)
            )
        batches, total = self.training_data.mini_batches(shuffler), 0.0
        with self.trainer.progress_bar(heading, len(self.training_data.examples)) as bar:
            for i, numbers in enumerate(batches):
                done = (epoch - 1 + i / len(batches)) / self.schedule.epochs
                total += self.step(numbers, self.schedule.rate * (1 - done))
                bar.update(len(numbers))
        return total / len(self.training_data.examples)

    def step(self, numbers: Ints, rate: float) -> float:
        training_data = self.training_data
        problem, gold = training_data.problem.take(numbers), training_data.gold.take(numbers)
        batch = TrainingBatch(
            self.scorers, problem, gold, lambda i, paths: training_data.judge(numbers[i], paths)
        )
        loss = batch.loss(self.objective)
        self.modules.zero_grad()
        if loss.requires_grad:
            loss.backward()  # type: ignore[no-untyped-call]
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        return loss.item()

    def snapshot(self, record: dict[str, Any]) -> Stage:
        network, sparse = self.scorers.network, self.scorers.sparse
        weights = sparse.weights() if sparse else self.start.weights
        stage = self.start.changed(stored=weights, training=record)
        return NeuralStage(stage, deepcopy(network)) if network else stage

    def progress(self, epoch: int) -> tuple[Any, list[Any]]:
        """What a checkpoint holds: the best weights, the present ones, and Adam's averages."""
        assert self.best is not None
        states = [optimiser.state_dict()["state"] for optimiser in self.optimisers]
        names = [[(number, name) for number in s for name in s[number]] for s in states]
        arrays = [*self.best_weights, *self.modules.state_dict().values()]
        arrays += [s[number][name] for s, own in zip(states, names) for number, name in own]
        return [epoch, self.best.training, names], [torch.as_tensor(a).numpy() for a in arrays]

    def restore(self, facts: Any, arrays: list[Any]) -> int:
        (epoch, record, names), tensors = facts, map(torch.tensor, arrays)
        best, present = (
            {name: next(tensors) for name in self.modules.state_dict()} for _ in range(2)
        )
        self.modules.load_state_dict(best)
        self.best, self.best_weights = self.snapshot(record), list(best.values())
        self.modules.load_state_dict(present)
        for optimiser, own in zip(self.optimisers, names):
            state: dict[int, dict[str, Any]] = {}
            for (number, name), tensor in zip(own, tensors):
                is_count = not tensor.is_floating_point()
                state.setdefault(number, {})[name] = tensor.item() if is_count else tensor
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return epoch


def _optimisers(scorers: nn.Module, frozen: Network | None) -> list[optim.Optimizer]:
    """Adam; or plain steps, for a perceptron on top of a network that is frozen."""
    if frozen:
        scorers.requires_grad_(False)
        return [optim.SGD(frozen.perceptron.requires_grad_().parameters())]
    large = [m.weight for m in scorers.modules() if isinstance(m, nn.Embedding) and m.sparse]
    rest = [p for p in scorers.parameters() if not any(p is table for table in large)]
    found: list[optim.Optimizer] = [optim.SparseAdam(large)] if large else []
    return found + ([optim.Adam(rest, fused=True)] if rest else [])
