"""What every task provides."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zpar_py.arrays import Batch
from zpar_py.backends import Backend
from zpar_py.columns.characters import Characters
from zpar_py.columns.lexicon import Lexicon
from zpar_py.columns.words import Words
from zpar_py.sentence import Sentence, locate
from zpar_py.systems.base import System
from zpar_py.systems.layout import Layout

View = TypeVar("View", Characters, Words)
Actions = NDArray[np.int32]


@dataclass(frozen=True)
class Options:
    """What the user says about the data, at training."""

    tags: tuple[str, ...] = ()
    closed_tags: Sequence[str] | None = None
    lexicon: Lexicon | None = None


class Task(ABC, Generic[View]):
    """A job, with the tables that it took from its training data.

    The constructor takes what `tables` returns, all of it JSON, and the model's lexicon.
    """

    name: ClassVar[str]
    metrics: Sequence[str]  # to show for each epoch; the last one present decides
    layout: Layout
    columns: Sequence[str]  # that templates may read

    @classmethod
    @abstractmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Task[View], list[Sentence]]:
        """The task for this corpus, and the sentences to learn from."""

    @abstractmethod
    def tables(self) -> dict[str, Any]: ...

    @abstractmethod
    def system(self, backend: Backend) -> System: ...

    @abstractmethod
    def view(self, sentences: list[Sentence], rules: bool) -> View:
        """The tokens that the system steps through."""

    @abstractmethod
    def own_columns(
        self, sentences: list[Sentence], view: View, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        """At least those of the named columns that `view` cannot give."""

    @abstractmethod
    def oracle(self, sentence: Sentence) -> list[int]:
        """The gold actions for one of the sentences that `prepare` returned."""

    @abstractmethod
    def annotate(
        self, sentences: list[Sentence], view: View, actions: Actions, system: Any
    ) -> None:
        """Write into `sentences` what their `actions`, laid end to end, build."""

    def describe(self) -> dict[str, Any]:
        """What a user may want to know of the tables."""
        return {}

    def unused_sections(self) -> set[str]:
        """The sections of a preset's templates that have nothing to read here."""
        return set()

    def encode(
        self, sentences: list[Sentence], names: Sequence[str], rules: bool
    ) -> tuple[View, Batch]:
        """The named columns of all sentences that have any tokens."""
        view = self.view(sentences, rules)
        own = self.own_columns(sentences, view, names)
        columns = np.empty((len(names), view.bounds[-1]), np.int64)
        for column, name in zip(columns, names):
            column[:] = own[name] if name in own else view.column(name)
        return view, Batch(columns, view.bounds[np.diff(view.bounds, prepend=-1) > 0])


def report(sentences: Sequence[Sentence], what: str, outcome: str) -> None:
    """Tell the user about training sentences that were changed or left out."""
    if sentences:
        count = "1 sentence" if len(sentences) == 1 else f"{len(sentences)} sentences"
        first = locate(sentences[0])
        logging.getLogger("zpar_py").warning(f"{count} {what} (first: {first}); {outcome}")
