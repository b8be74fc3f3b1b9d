"""What every task provides."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data.arrays import Batch, Paths
from zpar_py.data.characters import Characters
from zpar_py.data.sentence import Sentence, copy, locate
from zpar_py.data.spelling import Words
from zpar_py.data.wordlists.dictionary import Dictionary
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import Backend
from zpar_py.engine.layout import Layout
from zpar_py.engine.system import System

View = TypeVar("View", Characters, Words)


@dataclass(frozen=True)
class Options:
    """What the user says about the data, at training."""

    tags: tuple[str, ...] = ()
    closed_tags: Sequence[str] | None = None
    lexicon: Lexicon | None = None
    head_rules: dict[str, list[list[str]]] = field(default_factory=dict)
    system: type[System] | None = None  # a user's own


@dataclass(frozen=True)
class Guide:
    """What steers a search, besides the weights and the annotation that a sentence has."""

    rules: bool = False
    dictionary: Dictionary | None = None


class Task(ABC, Generic[View]):
    """A job, with the tables that it took from its training data.

    The constructor takes the model's lexicon and what `tables` returns, all of it JSON. One that
    `can_keep` honours what a sentence has of its kind of annotation, unless `forget` removes that.
    """

    name: ClassVar[str]
    can_keep: ClassVar[bool] = False
    metrics: Sequence[str]  # to show for each epoch; the last one present decides
    layout: Layout
    columns: Sequence[str]  # that templates may read
    tag_columns: Sequence[str] = ()  # that it predicts or reads

    @classmethod
    @abstractmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Task[View], list[Sentence]]:
        """The task for this corpus, and the sentences to learn from."""

    def extended(self, new: Any, examples: list[Sentence]) -> Task[View]:
        """This task with the labels of what `prepare` returned too. Its features stay the same."""
        return self

    @abstractmethod
    def tables(self) -> dict[str, Any]: ...

    @abstractmethod
    def system(self, backend: Backend) -> System: ...

    @abstractmethod
    def forget(self, sentence: Sentence) -> None:
        """Remove the annotation that this task predicts."""

    def as_example(self, gold: Sentence) -> Sentence:
        """A sentence as `prepare` would have returned it, had it been in the training data."""
        return gold

    def question(self, example: Sentence) -> Sentence:
        """The input to which `example` is the answer."""
        question = copy(example)
        self.forget(question)
        return question

    @abstractmethod
    def view(self, sentences: list[Sentence], guide: Guide) -> View:
        """The tokens that the system steps through."""

    def own_columns(
        self, sentences: list[Sentence], view: View, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        """At least those of the named columns that `view` cannot give."""
        return {}

    def choices(self, sentences: list[Sentence], view: View, guide: Guide) -> Paths | None:
        """The actions that each token is limited to, if any is."""
        return None

    @abstractmethod
    def oracle(self, sentence: Sentence) -> list[int]:
        """The gold actions for one of the sentences that `prepare` returned."""

    @abstractmethod
    def annotate(
        self, sentences: list[Sentence], view: View, paths: Paths, system: Any, guide: Guide
    ) -> None:
        """Write into `sentences` what `paths` build. A sentence without tokens has no path."""

    def describe(self) -> dict[str, Any]:
        """What a user may want to know of the tables."""
        return {}

    def unused_sections(self) -> set[str]:
        """The sections of a preset's templates that have nothing to read here."""
        return set()

    def encode(
        self, sentences: list[Sentence], names: Sequence[str], guide: Guide
    ) -> tuple[View, Batch]:
        """The named columns of all sentences that have any tokens."""
        view = self.view(sentences, guide)
        own = self.own_columns(sentences, view, names)
        columns = np.empty((len(names), view.bounds[-1]), np.int64)
        for column, name in zip(columns, names):
            column[:] = own[name] if name in own else view.column(name)
        bounds = view.bounds[np.diff(view.bounds, prepend=-1) > 0]
        return view, Batch(columns, bounds, self.choices(sentences, view, guide))


class WordTask(Task[Words]):
    """A task that steps through the words of a sentence."""

    def view(self, sentences: list[Sentence], guide: Guide) -> Words:
        return Words([sentence.words for sentence in sentences], reads_escapes=True)


def with_new(old: Sequence[Any], new: Sequence[Any]) -> list[Any]:
    """The old labels in their old places, then the others."""
    return [*old, *(label for label in new if label not in old)]


def report(sentences: Sequence[Sentence], what: str, outcome: str) -> None:
    """Tell the user about training sentences that were changed or left out."""
    if sentences:
        count = "1 sentence" if len(sentences) == 1 else f"{len(sentences)} sentences"
        first = locate(sentences[0])
        logging.getLogger("zpar_py").warning(f"{count} {what} (first: {first}); {outcome}")
