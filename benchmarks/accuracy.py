"""Scores on the test files, and what training cost."""

from __future__ import annotations

from collections.abc import Iterator

import recipes
from corpora import paragraphs, unannotated
from recipes import Recipe, Store
from report import Row

import zpar_py
from zpar_py import Model, Sentence

_SHOWN = {
    "segment": {"word_f1": "F"},
    "segtag": {"word_f1": "words", "xpos": "joint"},
    "tag": {"upos": "UPOS", "xpos": "XPOS"},
    "parse": {"uas": "UAS", "las": "LAS", "las_full": "full labels"},
}
_MAIN = {
    "segment": ("F", "word_f1"),
    "segtag": ("joint F", "xpos"),
    "tag": ("UPOS", "upos"),
    "constituents": ("F1", "bracket_f1"),
    "ccg": ("LF", "lf"),
}


def main_score(model: Model, gold: list[Sentence]) -> tuple[str, float]:
    """The name and the value of the one score that stands beside a model's speed."""
    name, key = _MAIN.get(model.task, ("LAS", "las"))
    return name, score(model, gold)[key]


def score(model: Model, gold: list[Sentence]) -> dict[str, float]:
    return zpar_py.evaluate(gold, model.pipe(unannotated(model.task, gold)))


def single_tasks(store: Store) -> Iterator[Row]:
    yield "Model", "Corpus", "Test scores", "Training, CPU s", "Peak MB"
    for recipe in [
        *recipes.SEGMENT,
        *recipes.SEGTAG,
        *recipes.FINE_TAG,
        *recipes.TAG,
        *recipes.PARSE,
    ]:
        scores = score(store.load(recipe), store.corpus(recipe.corpus).read("test"))
        shown = [
            f"{n} {scores[key]:.2f}" for key, n in _SHOWN[recipe.task].items() if key in scores
        ]
        yield recipe.title, f"`{recipe.corpus}`", ", ".join(shown), *_training(store, recipe)


def pipelines(store: Store) -> Iterator[Row]:
    scores = "Words", "Sentences", "UPOS", "LAS", "UPOS, gold words", "LAS, gold words"
    yield "Model", *scores, "Training, CPU s", "Peak MB"
    english = store.corpus("en_ewt").read("test")
    yield "embedded `en`", *_pipeline_scores(zpar_py.load("en"), english), "", ""
    for recipe in recipes.PIPELINES:
        found = _pipeline_scores(store.load(recipe), store.corpus(recipe.corpus).read("test"))
        yield f"`{recipe.corpus}`", *found, *_training(store, recipe)


def _pipeline_scores(model: Model, gold: list[Sentence]) -> list[str]:
    raw = zpar_py.evaluate(gold, model.pipe(paragraphs(gold)))
    words = (Sentence(s.words, multiwords=s.multiwords) for s in gold)
    given = zpar_py.evaluate(gold, model.pipe(words))
    scores = [raw[name] for name in ("word_f1", "sentence_f1", "upos", "las")]
    return [f"{score:.2f}" for score in [*scores, given["upos"], given["las"]]]


def _training(store: Store, recipe: Recipe) -> Row:
    cost = store.training_cost(recipe)
    return f"{cost.cpu_seconds:.0f}", f"{cost.megabytes:.0f}"
