"""Why a model chose an analysis: its actions, their features, and what became of the gold one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import NONE, Paths
from zpar_py.data.batch import Batch
from zpar_py.data.constraints import Constraints
from zpar_py.data.sentence import Sentence, copy, many
from zpar_py.data.text.tokens import split_words
from zpar_py.engine.backends import get_backend
from zpar_py.engine.problem import Problem
from zpar_py.engine.reference.beam import Beam, Item
from zpar_py.engine.settings import SCALE, check_choice
from zpar_py.errors import InputError
from zpar_py.explain import page
from zpar_py.explain.features import describe
from zpar_py.explain.mistakes import mistakes_in
from zpar_py.explain.trace import BeamItem, Gold, Step, Trace
from zpar_py.files import StrPath
from zpar_py.model.loading import as_model
from zpar_py.model.model import Model
from zpar_py.model.run import Input, as_sentence, main_stage
from zpar_py.model.stage import Stage
from zpar_py.tasks.base.narrator import Narrator
from zpar_py.tasks.base.teaching import teaching_of

N_SHOWN = 4  # of the stack and of the buffer
NETWORK = "the network"  # which counts as one feature


class Explanation(Trace):
    def _repr_html_(self) -> str:
        """How Jupyter shows it."""
        return "".join(page.fragment([self], 5, errors_only=False))


def explain(
    model: Model | StrPath,
    inputs: Iterable[Input] | Sentence,
    *,
    beam_size: int | None = None,
    stage: str | None = None,
) -> Iterator[Explanation]:
    """Follow the search of one stage of a model, on the slow reference backend.

    Parameters
    ----------
    model : Model, str or path-like
        Or what `load` takes.
    inputs : iterable of str, list of str or Sentence
        As for `Model.pipe`, or one text or Sentence. The annotation that a Sentence has for that
        stage counts as gold.
    beam_size : int, optional
    stage : str, optional
        The name of a stage, as `Model.info` lists them. By default the last.

    Returns
    -------
    iterator of Explanation
        One for each sentence, with its ``sentence``, ``score``, ``steps``, ``lattice`` and
        ``gold``. A search error is a gold analysis that would have won, had it stayed in the beam.
        A model error is one that scores no more than the winner.
    """
    model, inputs = as_model(model), [inputs] if isinstance(inputs, str | Sentence) else inputs
    names = [each.task.name for each in model._stages]
    stage = stage or main_stage(model._stages).task.name
    check_choice("stage", stage, names)
    number = max(i for i, name in enumerate(names) if name == stage)
    if model._stages[number].float_scorer:
        raise InputError(
            "explain takes sparse and accurate models, and this one has another scorer"
        )
    chosen = model._stages[number].changed(backend=get_backend("numpy"))
    run = model._run(beam_size)
    earlier = run._replace(stages=model._stages[:number], suppliers=model._suppliers)
    cuts_text = not set(chosen.task.writes).isdisjoint(layers.TOKENISATION)
    for given in map(as_sentence, many(inputs)):
        if given.words and cuts_text:  # which is how such a stage sees gold words
            sentences = [teaching_of(chosen.task).as_example(given)]
        else:
            sentences = earlier([given])[0] if chosen.task.reads else [given]
        for sentence in sentences:
            if sentence.words or split_words(sentence.text or ""):
                yield _Search(chosen, earlier.constraints, sentence, beam_size).explanation()


class _Search:
    def __init__(
        self, stage: Stage, constraints: Constraints, given: Sentence, beam_size: int | None
    ) -> None:
        self.stage, self.task, self.given = stage, teaching_of(stage.task), given
        self.batch = self.task.without_answers([given], "numpy")
        self.has_gold = self.batch.to_sentences() != [given]
        self.batch.constraints = constraints
        self.task.constrain(self.batch, keep=True)  # to what a dictionary gives
        self.question = self.batch.to_sentences()[0]
        self.narrator = self.task.narrator(self.batch)
        self.gold_narrator = self.task.narrator(self.batch)  # as each follows one path
        search = stage.search_with(beam_size)
        self.beam = Beam(stage.system(), stage.extractor, stage.table, search, SCALE)

    def explanation(self) -> Explanation:
        problem = self.stage.encode(self.batch)
        agendas = list(self.beam.agendas(problem))
        path = agendas[-1][0].history()
        steps = list(self.steps(path, self.narrator))
        self.task.decode(Paths.of([[item.step for item in path]]), self.batch)
        (self.sentence,) = self.batch.to_sentences()
        gold = self.gold_path(problem, len(path)) if self.has_gold else None
        lattice = _lattice(agendas, path, gold or [], self.name_of)
        verdict = None if gold is None else self.judge(gold, path, steps, lattice)
        return Explanation(self.sentence, path[-1].score / SCALE, steps, lattice, verdict)

    def name_of(self, item: Item) -> str:
        """Of the action that made the item."""
        assert item.parent is not None
        return self.narrator.action(item.parent.state, item.action, item.parent.branch)

    def steps(self, path: list[Item], narrator: Narrator) -> Iterator[Step]:
        assert path[0].parent is not None
        narrator.begin(path[0].parent.state)
        for item in path:
            stack, buffer = narrator.stack[-N_SHOWN:], list(islice(narrator.buffer, N_SHOWN))
            yield Step(self.name_of(item), stack, buffer, *self.weigh(item, narrator))
            move, _, label = self.name_of(item).partition("(")
            narrator.take(move, label[:-1], item.state)

    def weigh(self, item: Item, narrator: Narrator) -> tuple[float, list[tuple[str, float]]]:
        assert item.parent is not None
        features = self.beam.features([item.parent])
        each = self.stage.table.sum_rows(
            features._replace(items=np.arange(len(features.keys))), len(features.keys)
        )
        columns = list({item.action, self.beam.move_of[item.action]})
        weights = each[:, columns].sum(axis=1).tolist()
        templates, state = self.stage.plan.templates, item.parent.state
        found = [
            (describe(templates[number], state, narrator, self.question), weight / SCALE)
            for number, weight in zip(features.templates, weights)
            if weight
        ]
        if self.stage.head:
            total = self.beam.network_scores([item.parent])[0, columns].sum()
            found.append((NETWORK, int(total) / SCALE))
        return (item.score - item.parent.score) / SCALE, sorted(found, key=lambda f: -abs(f[1]))

    def gold_path(self, problem: Problem, n_steps: int) -> list[Item]:
        """Empty if no legal actions of this model build the gold annotation."""
        try:
            oracle = self.task.oracle(self.task.as_example(self.given))
        except (LookupError, ValueError):  # a label or a shape that training never saw
            return []
        item = self.beam.begin(problem)
        for step in oracle + [NONE] * (n_steps - len(oracle)):
            branch, action = divmod(max(step, 0), self.task.layout.n_actions)
            offered = {rival.branch: rival for rival in self.beam.branches([item])}
            legal = self.beam.legal(offered[branch].state) if branch in offered else []
            if not legal or (step != NONE and action not in legal):
                return []
            item, action = self.beam.follow(item, step)
            score = item.score + self.beam.score([item])[0, action]
            item = self.beam.extend(item, action, score, NONE)
        return item.history()

    def judge(
        self, gold: list[Item], path: list[Item], steps: list[Step], lattice: list[list[BeamItem]]
    ) -> Gold:
        if not gold:
            return Gold("unreachable", mistakes=mistakes_in(self.sentence, self.given))
        built, actions = self.batch.beside(Batch.of([self.question])), [i.step for i in gold]
        self.task.decode(Paths.of([actions]), built)
        (answer,) = built.to_sentences()
        found = Gold("correct", gold[-1].score / SCALE)
        if actions != [item.step for item in path] and not _same(answer, self.sentence):
            found = found._replace(
                verdict="search error" if gold[-1].score > path[-1].score else "model error",
                mistakes=mistakes_in(self.sentence, answer),
                features=_lead(steps, self.steps(gold, self.gold_narrator)),
            )
        for number, (rivals, item) in enumerate(zip(lattice, gold), 1):
            if not any(rival.is_gold for rival in rivals):
                return found._replace(left_beam_at=number, action=self.name_of(item))
        return found


def _lead(winner: Iterable[Step], gold: Iterable[Step]) -> list[tuple[str, float]]:
    """What each feature of each action gives the one path more than the other.

    It is named after the path that has it more often. A weight that counts against gold is a gain.
    """
    lead: defaultdict[str, float] = defaultdict(float)
    surplus: Counter[str] = Counter()
    for steps, sign in [(winner, 1), (gold, -1)]:
        for step in steps:
            place = f" at [{' '.join(step.stack[-1:])}] [{' '.join(step.buffer[:1])}]"
            for feature, weight in step.features:
                name = f"{step.action}: {feature}{place if feature == NETWORK else ''}"
                lead[name] += sign * weight
                surplus[name] += sign
    whose = {1: "the winner's", 0: "both paths'", -1: "gold's"}
    found = [(f"{whose[np.sign(surplus[name])]} {name}", lead[name]) for name in lead if lead[name]]
    return sorted(found, key=lambda pair: -pair[1])


def _same(a: Sentence, b: Sentence) -> bool:
    """Whether two paths built the same analysis, whichever heads they gave its phrases."""
    a, b = copy(a), copy(b)
    for sentence in (a, b):
        sentence.tree = [node._replace(head=None) for node in sentence.tree or ()]
    return a == b


def _lattice(
    agendas: list[list[Item]], path: list[Item], gold: list[Item], name_of: Callable[[Item], str]
) -> list[list[BeamItem]]:
    lattice: list[list[BeamItem]] = []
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
            rivals.append(BeamItem(parent, name_of(item), item.score / SCALE, is_winner, is_gold))
        ranks = {(id(item.parent), item.step): rank for rank, item in enumerate(agenda)}
        lattice.append(rivals)
    return lattice
