"""The checks that every transition system must pass, ours and a user's."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from zpar_py.data.arrays import Paths
from zpar_py.data.sentence import Sentence, check_lengths, copy, flatten, locate
from zpar_py.engine.backends import get_backend
from zpar_py.engine.layout import NONE
from zpar_py.engine.reference.beam import Beam, Item
from zpar_py.engine.settings import SCALE, Search
from zpar_py.engine.system import System
from zpar_py.errors import InputError
from zpar_py.model.stage import Stage
from zpar_py.tasks.base import Guide, Options, Task
from zpar_py.tasks.custom.task import Custom
from zpar_py.training.train import train

MAX_STEPS = 100  # for each token, before a walk counts as endless
MAX_ITEMS = 2000  # that brute force follows


def check_system(system: type[System], corpus: Iterable[Sentence | list[Sentence]]) -> None:
    """Check a system of your own on some annotated sentences.

    Its oracle must take legal actions that rebuild the annotation. Any walk through legal actions
    must end, in a result with one value a word. A beam that holds everything must find what brute
    force finds, on the sentences that are short enough for that.

    Raises
    ------
    InputError
        Naming the sentence, the actions so far, and what went wrong.
    """
    sentences = [sentence for sentence in flatten(corpus) if sentence.words]
    task, _ = Custom.prepare(sentences, Options(system=system))
    chance = random.Random(0)
    for gold in sentences:
        if replay(task, gold) != copy(gold):
            raise InputError(f"{locate(gold)}: the oracle's actions do not rebuild the annotation")
        check_lengths(wander(task, gold, chance))
    (stage,) = train(system, sentences[:20], epochs=1, quiet=True)._stages
    for gold in sorted(sentences[:20], key=len)[:3]:
        matches_brute_force(stage, stage, gold)


class Walk:
    """One path through the states of a system, a step at a time."""

    def __init__(self, task: Task[Any], example: Sentence) -> None:
        self.task, self.sentence = task, task.question(example)
        self.view, batch = task.encode([self.sentence], task.layout.columns, Guide())
        self.system = task.system(get_backend("numpy"))
        self.system.begin(batch)
        self.state = [NONE] * task.layout.n_fields
        self.system.start(self.state)
        self.steps: list[int] = []

    def legal(self) -> list[int]:
        steps, self.system.offered = [], []
        self.system.branch(self.state)
        for branch in self.system.offered:
            state, self.system.allowed = self.state.copy(), []
            self.system.enter(state, branch)
            self.system.legal(state)
            if not set(self.system.allowed) <= set(range(self.task.layout.n_actions)):
                raise self.fault("a legal action is not one of the layout's")
            steps += [self.task.layout.step(action, branch) for action in self.system.allowed]
        if not steps or len(set(steps)) < len(steps):
            raise self.fault("an unfinished state must allow some actions, each once")
        return steps

    def take(self, step: int) -> None:
        branch, action = divmod(step, self.task.layout.n_actions)
        if self.system.finished(self.state) or step not in self.legal():
            raise self.fault(f"{self.task.layout.names[action]} is not legal")
        self.system.enter(self.state, branch)
        self.system.apply(self.state, action)
        self.steps.append(step)

    def result(self) -> Sentence:
        if not self.system.finished(self.state):
            raise self.fault("the state is not finished")
        self.task.annotate([self.sentence], self.view, Paths.of([self.steps]), self.system, Guide())
        return self.sentence

    def fault(self, cause: str) -> InputError:
        layout = self.task.layout
        last = layout.describe([step % layout.n_actions for step in self.steps[-8:]])
        return InputError(
            f"{locate(self.sentence)}: after {len(self.steps)} actions ({last}), {cause}"
        )


def replay(task: Task[Any], gold: Sentence) -> Sentence:
    """What the oracle's actions build."""
    walk = Walk(task, gold)
    for step in task.oracle(gold):
        walk.take(step)
    return walk.result()


def wander(task: Task[Any], example: Sentence, chance: random.Random) -> Sentence:
    """What a random walk through legal actions builds."""
    walk = Walk(task, example)
    while (
        not walk.system.finished(walk.state) and len(walk.steps) < MAX_STEPS * walk.system.n_tokens
    ):
        walk.take(chance.choice(walk.legal()))
    return walk.result()


def matches_brute_force(stage: Stage, reference: Stage, example: Sentence) -> bool:
    """Compare a beam that holds everything with every path. False if there are too many to try."""
    _, batch = stage.task.encode([stage.task.question(example)], stage.plan.columns, Guide())
    judge = Beam(reference.system(), reference.extractor, reference.table, Search(1), SCALE)

    def successors(items: list[Item]) -> Iterator[Item]:
        for item in judge.branches(items):
            (scores,) = judge.score([item])
            for action in judge.legal(item.state):
                yield judge.extend(item, action, item.score + scores[action], NONE)

    items = [judge.begin(batch)]
    while not judge.system.finished(items[0].state):
        items = sorted(islice(successors(items), MAX_ITEMS + 1), key=lambda item: -item.score)
        if len(items) > MAX_ITEMS:
            return False
    ends = [item for item in items if judge.system.finished(item.state)]
    expected = {tuple(item.step for item in end.history()): end.score for end in ends}
    paths, scores, _ = stage.decode(batch, Search(MAX_ITEMS), MAX_ITEMS)
    if dict(zip(map(tuple, paths.lists()), scores.tolist())) != expected or any(
        np.diff(scores) > 0
    ):
        raise InputError(f"{locate(example)}: the beam does not find what brute force finds")
    return True
