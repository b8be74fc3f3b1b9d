"""Trains a stage in phases: the perceptron, local pre-training, and an objective on the beam."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from zpar_py.data.arrays import Weights
from zpar_py.data.sentence import Sentence
from zpar_py.engine.settings import Search
from zpar_py.model.neural import torch_threads
from zpar_py.model.neural.network import Design, Network
from zpar_py.model.neural.stage import NeuralStage
from zpar_py.model.stage import Stage
from zpar_py.tasks.base import Task
from zpar_py.training.development import better, record_scores
from zpar_py.training.neural import building
from zpar_py.training.neural.data import Course
from zpar_py.training.neural.phase import Phase, Schedule
from zpar_py.training.scoring import has_sparse_weights

if TYPE_CHECKING:
    from zpar_py.training.loop import Trainer

BEAM_SIZE = 8
WEIGHTS = (4, 8, 16, 32, 64)  # of a network against sparse weights, to try on development data
USUAL_WEIGHTS = {"segment": 8, "parse": 32}  # without such data: the best on PKU and on EWT
DESIGNS = {
    "feedforward": Design("feedforward", []),
    "recurrent": Design("recurrent", []),
    "combined": Design("bidirectional", []),
    # With this weight, a supertagger's margin keeps the categories above 0.007 of the best.
    "bidirectional": Design("bidirectional", [], weight=8),
}
# The epochs are for 200,000 words; see `Schedule.suited_to`.
SCHEDULES = {
    "local": Schedule(epochs=10, rate=2e-3, dropout=0.25, hidden_dropout=0.3, anchor=0.05),
    "global": Schedule(epochs=4, rate=5e-4, dropout=0.25),
    "perceptron": Schedule(epochs=3, rate=1e-3, dropout=0.25),
    "violation": Schedule(epochs=4, rate=5e-4, dropout=0.25),
    "expected-f1": Schedule(epochs=3, rate=5e-4, dropout=0.25),
}
LSTM_RATE = 6e-3  # of local training, for a network with LSTMs


def fit(
    trainer: Trainer, task: Task[Any], examples: list[Sentence], dev: list[Sentence], title: str
) -> Stage:
    with torch.random.fork_rng(devices=[]), torch_threads(trainer.threads):
        torch.manual_seed(trainer.seed)
        return _Training(trainer, task, examples, dev, title).run()


class _Training:
    def __init__(
        self,
        trainer: Trainer,
        task: Task[Any],
        examples: list[Sentence],
        dev: list[Sentence],
        title: str,
    ) -> None:
        self.trainer, self.dev, self.title = trainer, dev, title
        self.scoring, self.initial = trainer.scoring[task.name], trainer.initial.get(task.name)
        self.n_words = sum(map(len, examples))
        none = Weights(np.zeros(0, np.uint64), *np.zeros((3, 0), np.int32))
        if has_sparse_weights(self.scoring):
            perceptron = replace(trainer, scoring={}, epochs=None)
            self.sparse = stage = perceptron.fit(task, examples, dev, title)
            task, templates, search = stage.task, stage.templates, replace(stage.search, margin=0)
        else:
            task = self.initial.task.extended(task, examples) if self.initial else task
            templates, _, _ = trainer.preset(task, self.n_words)
            is_greedy = self.scoring.objective == "local" and not self.scoring.error_states
            search = Search(trainer.beam_size or (1 if is_greedy else BEAM_SIZE))
            self.sparse = Stage(task, templates, search, none, trainer.backend, {})
        self.search = search
        self.course = Course(self.sparse.with_weights(none, search, {}), examples)
        scorer, objective, error_states, _ = self.scoring
        self.record = {"sentences": len(examples), "words": self.n_words, "scorer": scorer}
        self.record |= {"objective": objective, "error_states": error_states}

    def run(self) -> Stage:
        objective, plan = self.scoring.objective, self.sparse.plan
        if self.scoring.scorer == "sparse":
            return self.phase(objective, self.sparse, None, self.search)
        network = self.first_network()
        design = network.design._replace(error_states=self.scoring.error_states)
        if objective == "local" or not isinstance(self.initial, NeuralStage):
            local = design._replace(is_local=True, has_perceptron=False)
            stage = self.locally(building.derived(network, plan, local))
            if objective == "local":
                return stage
            network, design = stage.network, stage.network.design
        design = design._replace(
            is_local=objective == "expected-f1", has_perceptron=objective == "perceptron"
        )
        network = building.derived(network, plan, design)
        return self.phase(objective, self.sparse, network, self.search)

    def first_network(self) -> Network:
        if isinstance(self.initial, NeuralStage):
            return self.initial.network
        design = DESIGNS[self.scoring.scorer]
        if self.scoring.scorer == "combined":
            design = design._replace(weight=USUAL_WEIGHTS.get(self.sparse.task.name, design.weight))
        data = self.course.batch, self.course.oracle_states(), self.scoring.vectors
        return building.untrained(self.sparse.plan, design, *data)

    def locally(self, network: Network) -> NeuralStage:
        """The network learns alone. If there are sparse weights, it then finds its own weight."""
        is_alone = not len(self.sparse.weights.keys)
        is_final = is_alone and self.scoring.objective == "local"
        search = self.search if is_final else Search(1)
        stage = self.phase("local", self.course.bare, network, search)
        assert isinstance(stage, NeuralStage)
        if is_alone:
            return stage
        best = None
        record = {name: value for name, value in stage.training.items() if name != "dev"}
        sparse = self.sparse.with_weights(self.sparse.weights, self.search, record)
        for weight in WEIGHTS if self.dev else [network.design.weight]:
            both = NeuralStage(sparse, deepcopy(stage.network))
            both.network.design = network.design._replace(weight=weight)
            self.trainer.say(f"{self.title}, weight {weight}{record_scores(both, self.dev)}")
            best = better(best, both)
        assert best is not None
        return best

    def phase(
        self, objective: str, sparse: Stage, network: Network | None, search: Search
    ) -> Stage:
        schedule = SCHEDULES[objective].suited_to(self.n_words)
        if objective == "local" and network and network.lstms:
            schedule = schedule._replace(rate=LSTM_RATE)
        if self.trainer.epochs and objective == self.scoring.objective:
            schedule = schedule._replace(epochs=self.trainer.epochs)
        stage = sparse.with_weights(sparse.weights, search, self.record | schedule._asdict())
        phase = Phase(self.trainer, self.course, self.dev, objective, schedule, stage, network)
        return phase.run(f"{self.title}, {objective}")
