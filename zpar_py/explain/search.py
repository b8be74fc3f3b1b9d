"""Why a model chose an analysis: its actions, their features, and what became of the gold one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from zpar_py.data.arrays import Batch, Paths
from zpar_py.data.sentence import Sentence, copy
from zpar_py.engine.backends import get_backend
from zpar_py.engine.layout import NONE
from zpar_py.engine.reference.beam import Beam, Item
from zpar_py.engine.settings import SCALE
from zpar_py.errors import InputError
from zpar_py.explain.names import Names
from zpar_py.model.model import Model
from zpar_py.model.run import Input, Run
from zpar_py.model.stage import Stage
from zpar_py.tasks.base import Guide


class Step(NamedTuple):
    action: str
    stack: list[str]  # before the action; only the few nearest the top
    buffer: list[str]  # likewise
    score: float
    features: list[tuple[str, float]]  # the heaviest first; their weights sum to `score`


class Rival(NamedTuple):
    """An item of the beam."""

    parent: int  # its rank after the step before
    action: str
    score: float
    is_winner: bool
    is_gold: bool


class Gold(NamedTuple):
    verdict: str  # "correct", "search error", "model error" or "unreachable"
    score: float | None = None
    left_beam_at: int | None = None  # the step, from 1
    action: str | None = None  # that it took then


@dataclass
class Explanation:
    """The scores of `steps` sum to `score`. `lattice` has the beam after each step, best first."""

    sentence: Sentence
    score: float
    steps: list[Step]
    lattice: list[list[Rival]]
    gold: Gold | None

    def _repr_html_(self) -> str:
        from zpar_py.explain import page

        return "".join(page.fragment([self], 5))


def explain(
    model: Model, inputs: Iterable[Input], *, beam_size: int | None = None
) -> Iterator[Explanation]:
    """Follow the search of a model's last stage, on the slow reference backend.

    Parameters
    ----------
    model : Model
    inputs : iterable of str, list of str or Sentence
        As for `Model.pipe`. The annotation that a Sentence has for that stage counts as gold.
    beam_size : int, optional

    Returns
    -------
    iterator of Explanation
        One for each sentence, with its ``sentence``, ``score``, ``steps``, ``lattice`` and
        ``gold``. A search error is a gold analysis that would have won, had it stayed in the beam.
        A model error is one that scores no more than the winner.
    """
    s = model._stages[-1]
    if type(s) is not Stage:
        raise InputError("explain shows the weights of sparse features, and this model is neural")
    stage = Stage(s.task, s.templates, s.search, s.weights, get_backend("numpy"), s.training)
    guide = Guide(True, model._dictionary)
    earlier = Run(model._stages, guide, beam_size, model.task != "compress", stops_early=True)
    for item in inputs:
        for sentence in earlier([item])[0]:
            if sentence.words or (sentence.text or "").strip():
                yield _Search(stage, earlier, sentence, beam_size).explanation()


class _Search:
    def __init__(self, stage: Stage, run: Run, given: Sentence, beam_size: int | None) -> None:
        self.stage, self.task, self.guide = stage, stage.task, run.guide
        # Where order is the task, the gold tags and arcs are part of the answer, and no input.
        self.given = given
        self.sentence = Sentence(given.words) if self.task.name == "order" else copy(given)
        run.prepare(stage, [self.sentence], keep=False)
        search = stage.search_with(beam_size)
        self.beam = Beam(stage.system(), stage.extractor, stage.table, search, SCALE)

    def explanation(self) -> Explanation:
        view, batch = self.task.encode([self.sentence], self.stage.plan.columns, self.guide)
        names = Names(self.task, copy(self.sentence), view)
        agendas = list(self.beam.agendas(batch))
        path = agendas[-1][0].history()
        steps = [
            Step(names.action(item), *view, *self.weigh(item, names))
            for item, view in zip(path, names.configurations(path))
        ]
        paths = Paths.of([[item.step for item in path]])
        self.task.annotate([self.sentence], view, paths, self.beam.system, self.guide)
        gold = self.gold_path(batch, len(path))
        lattice = _lattice(agendas, path, gold or [], names)
        verdict = None if gold is None else self.judge(gold, path, lattice, names)
        return Explanation(self.sentence, path[-1].score / SCALE, steps, lattice, verdict)

    def weigh(self, item: Item, names: Names) -> tuple[float, list[tuple[str, float]]]:
        assert item.parent is not None
        features = self.beam.features([item.parent])
        each = self.stage.table.sum_rows(
            features._replace(items=np.arange(len(features.keys))), len(features.keys)
        )
        weights = each[:, list({item.action, self.beam.move_of[item.action]})].sum(axis=1).tolist()
        templates = self.stage.plan.templates
        found = [
            (names.feature(templates[template], item.parent), weight / SCALE)
            for template, weight in zip(features.templates, weights)
            if weight
        ]
        return (item.score - item.parent.score) / SCALE, sorted(found, key=lambda f: -abs(f[1]))

    def gold_path(self, batch: Batch, n_steps: int) -> list[Item] | None:
        """None if the input has no gold, and empty if no legal actions of this model build it."""
        bare = copy(self.given)
        self.task.forget(bare)
        if bare == copy(self.given):
            return None
        try:
            oracle = self.task.oracle(self.task.as_example(self.given))
            item = self.beam.begin(batch)
            for step in oracle + [NONE] * (n_steps - len(oracle)):
                if step != NONE and step // len(self.beam.move_of) not in [
                    i.branch for i in self.beam.branches([item])
                ]:
                    return []
                item, action = self.beam.follow(item, step)
                item = self.beam.extend(
                    item, action, item.score + self.beam.score([item])[0, action], NONE
                )
        except (LookupError, RuntimeError):
            return []
        return item.history()

    def judge(
        self, gold: list[Item], path: list[Item], lattice: list[list[Rival]], names: Names
    ) -> Gold:
        if not gold:
            return Gold("unreachable")
        built = self.task.question(self.given)
        view: Any = self.task.view([built], self.guide)
        self.task.annotate(
            [built], view, Paths.of([[i.step for i in gold]]), self.beam.system, self.guide
        )
        is_right = [item.step for item in gold] == [item.step for item in path] or _same(
            built, self.sentence
        )
        verdict = "search error" if gold[-1].score > path[-1].score else "model error"
        found = Gold("correct" if is_right else verdict, gold[-1].score / SCALE)
        for number, (rivals, item) in enumerate(zip(lattice, gold), 1):
            if not any(rival.is_gold for rival in rivals):
                return found._replace(left_beam_at=number, action=names.action(item))
        return found


def _same(a: Sentence, b: Sentence) -> bool:
    """Whether two paths built the same analysis, whichever heads they gave its phrases."""
    a, b = copy(a), copy(b)
    for sentence in (a, b):
        sentence.tree = [node._replace(head=None) for node in sentence.tree or ()]
    return a == b


def _lattice(
    agendas: list[list[Item]], path: list[Item], gold: list[Item], names: Names
) -> list[list[Rival]]:
    lattice: list[list[Rival]] = []
    gold_steps = [item.step for item in gold] + [NONE] * len(agendas)
    # A branch is a copy of its item, so an item is known by its own parent and its step.
    ranks: dict[tuple[int, int], int] = {}
    for agenda, winner, gold_step in zip(agendas, path, gold_steps):
        rivals = []
        for item in agenda:
            assert item.parent is not None
            parent = ranks.get((id(item.parent.parent), item.parent.step), 0)
            is_gold = item.step == gold_step and (not lattice or lattice[-1][parent].is_gold)
            is_winner = item.parent is winner.parent and item.step == winner.step
            rivals.append(Rival(parent, names.action(item), item.score / SCALE, is_winner, is_gold))
        ranks = {(id(item.parent), item.step): rank for rank, item in enumerate(agenda)}
        lattice.append(rivals)
    return lattice
