"""Takes a batch through the stages of a model, each from where the batch stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags
from zpar_py.data.batch import Batch
from zpar_py.data.constraints import Constraints
from zpar_py.data.layers import Layer
from zpar_py.data.sentence import Sentence, check_layers, copy, split_words, stand_in
from zpar_py.errors import InputError, OnError
from zpar_py.model import batching, nbest, stale
from zpar_py.model.stage import Stage

BATCH_SIZE = 8_000  # words, or a quarter as many as there are characters
Input = str | Sequence[str] | Sentence


class Run(NamedTuple):
    """The choices of one call of a model; `Model.pipe` describes them.

    The first `n_suppliers` stages add only what the input lacks. The others are what the model is
    for, and replace what the input has.
    """

    stages: Sequence[Stage]
    n_suppliers: int
    constraints: Constraints
    backend: str
    beam_size: int | None = None
    retag: bool = False
    keep: bool = False
    n_best: int | None = None
    confidence: bool = False
    on_error: OnError | None = None

    @property
    def finds_words(self) -> bool:
        return bool(self.stages) and layers.WORDS not in self.stages[0].task.reads

    @property
    def kept_tags(self) -> list[Layer]:
        """The tags that a stage could predict, but takes from the input without being told to."""
        tasks = [] if self.retag or self.keep else [s.task for s in self.stages[: self.n_suppliers]]
        return [
            layer for t in tasks for layer in t.writes if layer in (*layers.TAGS, layers.LEMMAS)
        ]

    def pipe(
        self, inputs: Iterable[Input], threads: int, is_dry: batching.IsDry | None = None
    ) -> Iterator[list[Sentence]]:
        is_wide = self.n_best or self.confidence
        size = BATCH_SIZE // max(self.n_best or 0, 8) if is_wide else BATCH_SIZE
        batches = batching.batches(inputs, _size, size, is_dry)
        return chain.from_iterable(batching.map_in_order(self.__call__, batches, threads, is_dry))

    def __call__(self, inputs: list[Input]) -> list[list[Sentence]]:
        try:
            return self.results(inputs)
        except InputError as error:
            if self.on_error is None:
                raise
            if len(inputs) == 1:
                self.on_error(error)
                return [[stand_in(error, inputs[0] if isinstance(inputs[0], Sentence) else None)]]
        return self(inputs[: len(inputs) // 2]) + self(inputs[len(inputs) // 2 :])

    def in_columns(self, item: Batch | list[Sentence]) -> Batch | list[list[Sentence]]:
        """For what a format's `read_batches` gives. A batch stays one if it can."""
        if not isinstance(item, Batch):
            return self([*item])
        if self.finds_words or not item.is_raw:
            with suppress(InputError):  # the sentences then meet it again, and tell whose it is
                return self.annotate(item)
        return self([*item.make_sentences()])

    def results(self, inputs: list[Input]) -> list[list[Sentence]]:
        sentences = list(map(as_sentence, inputs))
        are_raw = [not (sentence.words or sentence.error) for sentence in sentences]
        if not self.finds_words:
            for sentence in compress(sentences, are_raw):
                sentence.words = split_words(sentence.text or "")
            return self.results_of(sentences, False)
        if len(set(are_raw)) == 1:
            return self.results_of(sentences, are_raw[0])
        found = {
            is_raw: iter(
                self.results_of([s for s, own in zip(sentences, are_raw) if own == is_raw], is_raw)
            )
            for is_raw in (False, True)
        }
        return [next(found[is_raw]) for is_raw in are_raw]

    def results_of(self, sentences: list[Sentence], is_raw: bool) -> list[list[Sentence]]:
        batch = Batch.of(sentences)
        batch.is_raw = is_raw
        return self.annotate(batch).results()

    def annotate(self, batch: Batch) -> Batch:
        batch.constraints, batch.backend = self.constraints, self.backend
        for number, stage in enumerate(self.stages):
            task, is_supplier = stage.task, number < self.n_suppliers
            is_replaced = self.retag and task.can_keep and layers.WORDS not in task.writes
            old_tags = stale.tags_at_stake(batch, task)
            task.constrain(batch, keep=not is_replaced if is_supplier else self.keep)
            if stage is self.stages[-1] and (self.n_best or self.confidence):
                nbest.annotate(stage, batch, self.beam_size, self.n_best, self.confidence)
            elif is_supplier:
                batch = supply(stage, batch, task.lacking(batch, self.keep), self.beam_size)
            else:
                batch = task.run(stage, batch, self.beam_size)
            stale.clear_features(batch, old_tags)
        return batch


def supply(stage: Stage, batch: Batch, wanted: Flags | bool, beam_size: int | None = None) -> Batch:
    """Run a stage on the sentences that are flagged."""
    if wanted is False:
        return batch
    if wanted is True or np.all(wanted):
        return stage.task.run(stage, batch, beam_size)
    if np.any(wanted):
        some = compress(batch.edit(stage.task.writes), np.asarray(wanted).tolist())
        stage.task.run(stage, batch.beside(Batch.of(list(some))), beam_size).sentences()
    return batch


def stages_for(stages: Sequence[Stage], wanted: Iterable[Layer]) -> list[Stage]:
    """The stages that write these layers, and those that write what they read."""
    needed, found = set(wanted), []
    for stage in reversed(stages):
        if not needed.isdisjoint(stage.task.writes):
            found.append(stage)
            needed |= stage.reads
    return found[::-1]


def as_sentence(item: Input) -> Sentence:
    """A sentence that stages may write into."""
    if isinstance(item, str):
        return Sentence([], None, None, None, None, None, item)  # far quicker than a keyword
    if isinstance(item, Sentence):
        check_layers(item)
        return copy(item)
    if not isinstance(item, list | tuple):
        raise InputError(f"a model takes text, a list of words or a Sentence, not {item!r:.60}")
    try:
        "".join(item)  # the quickest check
    except TypeError:
        raise InputError(f"a list of words holds only strings, unlike {item!r:.60}") from None
    return Sentence(list(item))


def _size(item: Input) -> int:
    if isinstance(item, Sentence):
        return 1 + (len(item.words) or len(item.text or "") // 4)
    if isinstance(item, str):
        return 1 + len(item) // 4
    return 1 + (len(item) if isinstance(item, list | tuple) else 0)
