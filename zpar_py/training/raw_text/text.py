"""Reads the text of `unlabelled`, and readies it for the stages that are to learn from it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from zpar_py.data.batch import Batch
from zpar_py.data.batch.batching import batches
from zpar_py.data.batch.statistics import Statistics
from zpar_py.data.layers import TAG_COLUMNS
from zpar_py.data.sentence import Sentence, flatten
from zpar_py.data.text.characters import Characters
from zpar_py.data.text.folding import Folding
from zpar_py.data.text.tokens import split_words
from zpar_py.engine.problem import Problem
from zpar_py.engine.settings import check_choice, names_in
from zpar_py.errors import InputError
from zpar_py.files import StrPath
from zpar_py.formats.corpora import read_raw_text
from zpar_py.model.model import Model
from zpar_py.model.run import Input, as_sentence
from zpar_py.tasks.base.options import Options
from zpar_py.tasks.base.recipe import Recipe
from zpar_py.tasks.base.teaching import Teaching
from zpar_py.tasks.registry import RECIPES
from zpar_py.training.raw_text import statistics
from zpar_py.training.stages import train_stages
from zpar_py.training.trainer import Trainer

USES = ("clusters", "labels")
Unlabelled = Iterable[Input] | StrPath


def bare(inputs: Iterable[Input]) -> Iterator[Sentence]:
    """Just the text or the words. Any annotation is dropped, so that it cannot pass for ours."""
    return (
        Sentence(s.words, text=s.text, multiwords=s.multiwords)
        for s in map(as_sentence, inputs)
        if s.words or split_words(s.text or "")
    )


def read_unlabelled(given: Unlabelled) -> Iterator[Sentence]:
    """It is opened at once, so that a wrong name stops a training before its work."""
    if isinstance(given, str | os.PathLike):
        given = read_raw_text(os.fspath(given))
    found = bare(given)
    if (first := next(found, None)) is None:
        raise InputError("the unlabelled data holds no text")
    return chain([first], found)


def uses_of(
    recipe: Recipe,
    named: str | Sequence[str] | None,
    has_teacher: bool,
    is_fine_tuning: bool,
    has_scorer: bool,
) -> list[str]:
    """The `USES` by which raw text is to be learned from."""
    obstacles = {
        "clusters": is_fine_tuning and "a fine-tuned model keeps its templates and clusters",
        "labels": obstacle_to_labels(recipe, has_scorer),
    }
    possible = [use for use in USES if not obstacles[use]]
    uses = names_in(named) if named else possible or list(USES)
    if has_teacher and "labels" not in uses:
        raise InputError(
            obstacles["labels"] or "a teacher gives labels; add them to unlabelled_for"
        )
    for use in uses:
        check_choice("use of unlabelled text", use, USES)
        if obstacles[use]:
            raise InputError(obstacles[use])
    return uses


def obstacle_to_labels(recipe: Recipe, has_scorer: bool) -> str:
    if has_scorer:
        return "another scorer or objective cannot learn from labelled text"
    return "" if recipe.can_label_text else f"{recipe.name} cannot label raw text"


@dataclass
class WordFinder:
    """Gives text words and these tags, with a quick pipeline that learns them from the corpus."""

    trainer: Trainer
    corpus: list[Sentence]
    tags: Sequence[str]

    def __call__(self, text: list[Sentence]) -> list[Sentence]:
        if not self.tags and all(sentence.words for sentence in text):
            return text
        return list(flatten(self.model.pipe(text, threads=self.trainer.threads)))

    @cached_property
    def model(self) -> Model:
        """It has no checkpoints, as a resumed training may never need it."""
        recipe, trainer, tags = RECIPES["pipeline"], self.trainer, self.tags
        options = Options(tuple(tags), {"only": tags}, are_tags_named=True, is_everyday=True)
        plain = Trainer(trainer.backend, "fast", threads=trainer.threads, quiet=True)
        trainer.say(f"unlabelled text: learning to find its {' and '.join(['words', *tags])}")
        corpus = [s for s in self.corpus if not tags or s.get(tags[0])]
        kinds = recipe.stages_for(corpus, options)
        trained_stages = train_stages(
            plain, recipe, kinds, corpus, [], options, must_read_lexicon=False
        )
        return Model(recipe.name, [trained.stage for trained in trained_stages], {})


def tags_lacking(tasks: Sequence[Teaching]) -> list[str]:
    """Those that some of these tasks read, and none of them predicts."""
    read = {layer.name for task in tasks for layer in task.reads}
    read -= {layer.name for task in tasks for layer in task.writes}
    return [name for name in TAG_COLUMNS if name in read]


def count(
    with_words: list[Sentence], with_text: list[Sentence], folding: Folding | None, backend: str
) -> Statistics:
    """Clusters from the first list, and statistics of characters from the second."""

    def each_batch(sentences: list[Sentence]) -> Iterator[Batch]:
        for some in batches(sentences, lambda s: len(s.text or s.words), 200_000, None):
            yield Batch.of(some, backend)

    def words(batch: Batch) -> Problem:
        batch.folding = folding
        return Problem.of(
            np.asarray([batch.spelling().column("simple")]).view("i8"), batch.bounds, None
        )

    def characters(batch: Batch) -> Problem:
        text = Characters(batch.texts, backend=backend)
        text.fold(folding)
        return Problem.of(text.folded[None].astype("i8"), text.bounds, None)

    arrays: statistics.Arrays = {}
    if with_words:
        arrays |= statistics.clusters(*statistics.joined(map(words, each_batch(with_words))))
    if with_text:
        joined = statistics.joined(map(characters, each_batch(with_text)))
        arrays |= statistics.character_statistics(*joined)
    return Statistics(arrays)
