"""Scores a stage on development data, to find its best epoch."""

from __future__ import annotations

from typing import Any, TypeVar

from zpar_py.data.sentence import Sentence, locate
from zpar_py.errors import InputError
from zpar_py.metrics.evaluation import evaluate, score_with
from zpar_py.metrics.generation import OrderScorer
from zpar_py.model.stage import Stage
from zpar_py.tasks.base import Guide, Task

AnyStage = TypeVar("AnyStage", bound=Stage)


def task_scores(
    task: Task[Any], gold: list[Sentence], predicted: list[Sentence]
) -> dict[str, float]:
    """The task's own scores. The last one decides."""
    # Words that happen to come out in the right order would not show that order is the task.
    scorer = OrderScorer() if task.name == "order" else None
    scores = (
        score_with(scorer, scorer.passages(iter(gold), iter(predicted)))
        if scorer
        else evaluate(gold, predicted)
    )
    return {name: round(scores[name], 3) for name in task.metrics if name in scores}


def record_scores(stage: Stage, dev: list[Sentence]) -> str:
    """Add the scores to the stage's record of its training, and return them as text."""
    if not dev:
        return ""
    predicted = list(map(stage.task.question, dev))
    stage.annotate(predicted, Guide(rules=True))
    if not (scores := task_scores(stage.task, dev, predicted)):
        raise InputError(f"{locate(dev[0])}: the development data has nothing to score")
    stage.training["dev"] = scores
    return ", dev " + " ".join(f"{name} {score:.2f}" for name, score in scores.items())


def better(earlier: AnyStage | None, later: AnyStage) -> AnyStage:
    """Without scores, the later one."""
    if earlier is None or "dev" not in later.training:
        return later
    return max(earlier, later, key=lambda stage: [*stage.training["dev"].values()][-1])
