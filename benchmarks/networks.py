"""Neural scorers and their objectives, beside the perceptron."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

import recipes
from corpora import unannotated
from recipes import Recipe, Store
from report import Row
from timing import timer

import zpar_py

_METRICS = {"parse": ("las", "LAS"), "segment": ("word_f1", "F"), "ccg": ("lf", "LF")}
PARSE, SEGMENT, CCG = recipes.PARSE[1], recipes.SEGMENT[1], recipes.CCG[1]
FEEDFORWARD = PARSE.with_options("--scorer feedforward")


def _after(local: Recipe, objective: str, epochs: int) -> Recipe:
    """Goes on from a local model, so that all objectives share one pre-training."""
    options = f"--objective {objective} --epochs {epochs}"
    return replace(local.with_options(options), init=local)


SCORERS = [
    ("sparse", "perceptron", PARSE, 8),
    ("feedforward", "local", FEEDFORWARD, 1),
    ("feedforward", "local", FEEDFORWARD, 8),
    ("feedforward", "global", _after(FEEDFORWARD, "global", 3), 8),
    ("combined", "local", PARSE.with_options("--scorer combined"), 8),
    ("sparse", "perceptron", SEGMENT, 4),
    ("combined", "local", SEGMENT.with_options("--scorer combined"), 4),
]


def _measure(store: Store, recipe: Recipe, beam_size: int) -> tuple[float, float]:
    """The score on the test file, and the thousands of words that a second of CPU time decodes."""
    gold, model = store.corpus(recipe.corpus).read("test"), store.load(recipe)
    inputs, results = unannotated(recipe.task, gold), []  # type: ignore[var-annotated]
    seconds = timer(lambda: results.extend(model.pipe(inputs, beam_size=beam_size)))()
    score = zpar_py.evaluate(gold, results)[_METRICS[recipe.task][0]]
    return score, sum(map(len, gold)) / seconds / 1000


def scorers(store: Store) -> Iterator[Row]:
    yield "Task", "Scorer", "Objective", "Beam", "Score", "Words a second", "Training, CPU minutes"
    for scorer, objective, recipe, beam_size in SCORERS:
        score, rate = _measure(store, recipe, beam_size)
        seconds = sum(store.training_cost(r).cpu_seconds for r in (recipe, recipe.init) if r)
        figures = f"{_METRICS[recipe.task][1]} {score:.2f}", f"{rate:.1f}k", f"{seconds / 60:.0f}"
        yield recipe.task, f"`{scorer}`", objective, str(beam_size), *figures


def expected_f1(store: Store) -> Iterator[Row]:
    yield "Objective", "Beam", *(f"LF, seed {seed}" for seed in range(store.n_seeds)), "Mean"
    seeded = store.seeded(CCG.with_options("--scorer recurrent"))
    for objective, beam_size in [("local", 1), ("local", 8), ("expected-f1", 8)]:
        models = seeded if objective == "local" else [_after(r, objective, 4) for r in seeded]
        scores = [_measure(store, recipe, beam_size)[0] for recipe in models]
        yield objective, str(beam_size), *(f"{score:.2f}" for score in [*scores, mean(scores)])
