"""Takes a batch through the stages of a model, each from where the batch stands."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, compress
from operator import not_
from typing import Any, NamedTuple, cast

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, sizes_of
from zpar_py.data.batch import Batch, batching
from zpar_py.data.constraints import Constraints
from zpar_py.data.layers import Layer
from zpar_py.data.sentence import (
    MAX_LINE_LENGTH,
    Sentence,
    check_layers,
    copy,
    has_pieces,
    lacks_words,
    stand_in,
    tokens,
)
from zpar_py.data.text.strings import Strings, split
from zpar_py.data.text.tokens import split_words
from zpar_py.data.text.unicode import is_unspaced
from zpar_py.errors import InputError, OnError
from zpar_py.model import listed, nbest, stale
from zpar_py.model.stage import Stage

BATCH_SIZE = 8_000  # words, or a quarter as many as there are characters
N_TO_JUDGE = 20  # items of a list, which show whether they are words or texts
Input = str | Sequence[str] | Sentence


class Run(NamedTuple):
    """The choices of one call of a model; `Model.pipe` describes them.

    The `suppliers` among the stages add only what the input lacks. The others predict what was
    asked for, and replace what the input has.
    """

    stages: Sequence[Stage]
    suppliers: Collection[Stage]
    constraints: Constraints
    backend: str
    beam_size: int | None = None
    keep: bool = False
    n_best: int | None = None
    confidence: bool = False
    on_error: OnError | None = None

    @property
    def finds_words(self) -> bool:
        return bool(self.stages) and layers.WORDS not in self.stages[0].task.reads

    def showing(self, shown: Iterable[Layer]) -> Run:
        """Without the stages that make no difference to these layers."""
        return self._replace(stages=stages_for(self.stages, shown) or self.stages)

    def pipe(
        self, inputs: Iterable[Input], threads: int, is_dry: batching.IsDry | None = None
    ) -> Iterator[list[Sentence]]:
        is_wide = self.n_best or self.confidence
        size = BATCH_SIZE // max(self.n_best or 0, 8) if is_wide else BATCH_SIZE
        batches = batching.batches(inputs, _size, size, is_dry)
        return chain.from_iterable(batching.map_in_order(self.__call__, batches, threads, is_dry))

    def __call__(self, inputs: Sequence[Input]) -> list[list[Sentence]]:
        try:
            return self.batch(inputs).results()
        except InputError as error:
            if self.on_error is None:
                raise
            if len(inputs) == 1:
                self.on_error(error)
                return [[stand_in(error, inputs[0] if isinstance(inputs[0], Sentence) else None)]]
        return self(inputs[: len(inputs) // 2]) + self(inputs[len(inputs) // 2 :])

    def annotated(self, inputs: Batch | Sequence[Input]) -> Batch:
        """The same as one batch, for what a format's `read_batches` gives."""
        try:
            return self.annotate(inputs.copy()) if isinstance(inputs, Batch) else self.batch(inputs)
        except InputError:
            if self.on_error is None:
                raise
        # As sentences, they meet the error again, and tell whose it is.
        results = self(inputs.to_sentences() if isinstance(inputs, Batch) else inputs)
        return Batch.of_results(results, self.backend)

    def batch(self, inputs: Sequence[Input]) -> Batch:
        """The results, if no input has an error."""
        if (types := set(map(type, inputs))) == {str}:
            texts = cast("Sequence[str]", inputs)
            check_length(max(texts, key=len))
            return self.annotate(Batch.of_texts(Strings.of(texts)))
        if types == {list} and all(inputs):
            self.refuse_texts(lists := list(map(_as_words, inputs)))
            return self.annotate(Batch.of_lists(lists))
        sentences = list(map(as_sentence, inputs))
        self.refuse_texts([item for item in inputs if isinstance(item, (list, tuple))])
        if self.finds_words and not self.keep:
            sentences = [_as_text(s) if lacks_words(s) else s for s in sentences]
        are_raw = [not (sentence.words or sentence.error) for sentence in sentences]
        if not self.finds_words:
            for sentence in compress(sentences, are_raw):
                sentence.words = split_words(sentence.text or "")
        elif any(are_raw) and not all(are_raw):
            kinds = (compress(sentences, map(not_, are_raw)), compress(sentences, are_raw))
            found = [iter(self.batch(list(some)).results()) for some in kinds]
            return Batch.of_results([next(found[is_raw]) for is_raw in are_raw], self.backend)
        batch = Batch.of(sentences)
        batch.is_raw = self.finds_words and any(are_raw)
        return self.annotate(batch)

    def refuse_texts(self, lists: Sequence[Sequence[str]]) -> None:
        """Each list is to hold words. Most models could cut one only at whitespace."""
        could_cut = self.finds_words or len(split_words("".join(map("".join, lists)))) > 1
        if could_cut and (items := next(filter(self.are_texts, lists), None)):
            raise InputError(
                f"a list is taken for the words of one sentence, and {items!r:.60} holds texts. "
                "Give many texts to pipe, or words that must stay as they are in a Sentence."
            )

    def are_texts(self, items: Sequence[str]) -> bool:
        """Whether the model would cut each item into several tokens, or most into three or more."""
        joined = "".join(items)
        n_plain = 0 if is_unspaced(joined) else sum(map(str.isalnum, items))
        if not items or len(joined) < 3 * len(items) or 2 * n_plain >= len(items):
            return False
        cutting = [stage for stage in self.stages if stage.task.reads_characters]
        cutting += [stage for stage in self.stages[1:2] if layers.SENTENCES in stage.task.writes]
        found = Run(cutting, (), self.constraints, self.backend).batch(items[:N_TO_JUDGE]).results()
        sizes = [sum(len(list(tokens(sentence))) for sentence in parts) for parts in found if parts]
        return bool(sizes) and (min(sizes) > 1 or 2 * sum(n > 2 for n in sizes) > len(sizes))

    def annotate(self, batch: Batch) -> Batch:
        batch.constraints, batch.backend = self.constraints, self.backend
        if batch.is_raw and not self.finds_words:
            words, bounds = split(batch.texts)
            batch.put_words(words, bounds, words)
            batch.is_raw = False
        ranked = main_stage(self.stages) if self.n_best or self.confidence else None
        kept = self.kept_from_dictionary(batch)
        for stage in self.stages:
            task, is_supplier = stage.task, stage in self.suppliers
            old_tags = stale.tags_at_stake(batch, task)
            task.constrain(batch, is_supplier or self.keep)
            if stage is ranked:
                nbest.annotate(stage, batch, self.beam_size, self.n_best, self.confidence)
            elif is_supplier:
                batch = supply(stage, batch, task.needs_running(batch, self.keep), self.beam_size)
            else:
                batch = task.run(stage, batch, self.beam_size)
            if old_tags:
                stale.clear_features(batch, old_tags)
        if kept and self.constraints.dictionary:
            listed.impose(batch, self.constraints.dictionary, kept)
        return self.without_blanks(batch)

    def kept_from_dictionary(self, batch: Batch) -> dict[Layer, Sequence[Any]]:
        """The layers that a dictionary overrules the stages in, with what the input keeps there."""
        dictionary, kept = self.constraints.dictionary, {}
        for layer in dictionary.values if dictionary else ():
            if writers := [stage for stage in self.stages if layer in stage.task.writes]:
                keeps = not batch.is_raw and (self.keep or writers[0] in self.suppliers)
                kept[layer] = batch.objects(layer) if keeps else ()
        return kept

    def without_blanks(self, batch: Batch) -> Batch:
        """Blank text gives no sentence, unless its record must be kept."""
        if len(set(batch.bounds.tolist())) > batch.size:
            return batch
        is_result = (sizes_of(batch.bounds) > 0) | batch.is_given(layers.ERROR)
        if not batch.source:
            for number, source in enumerate(batch.objects(layers.SOURCE)):
                is_result[number] |= bool(source and source.pass_through)
        elif not any(layers.SENTENCES in stage.task.writes for stage in self.stages):
            is_result |= bool(batch.source.pass_through)
        return batch.only(is_result)


def main_stage(stages: Sequence[Stage]) -> Stage:
    """The last, but for any that only follows it up."""
    return next(stage for stage in reversed(stages) if not stage.task.follows_up)


def supply(stage: Stage, batch: Batch, wanted: Flags | bool, beam_size: int | None = None) -> Batch:
    """Run a stage on the sentences that are flagged."""
    if wanted is False:
        return batch
    if wanted is True or np.all(wanted):
        return stage.task.run(stage, batch, beam_size)
    if np.any(wanted):
        numbers = np.flatnonzero(wanted)
        some = stage.task.run(stage, batch.take(numbers), beam_size)
        batch.put_some(numbers, some, stage.task.writes)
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
    """A checked copy, without scores."""
    if isinstance(item, str):
        check_length(item)
        return Sentence([], None, None, None, None, None, item)  # far quicker than a keyword
    if isinstance(item, Sentence):
        check_layers(item)
        check_length(item.text or "")
        # The pieces of an annotated text would tell a model where its entities are.
        return _as_text(item) if has_pieces(item) else copy(item)
    if not isinstance(item, list | tuple):
        raise InputError(f"a model takes text, a list of words or a Sentence, not {item!r:.60}")
    return Sentence(_as_words(item))


def _as_words(item: Any) -> list[str]:
    try:
        check_length("".join(item))
    except TypeError:
        raise InputError(f"a list of words holds only strings, unlike {item!r:.60}") from None
    return list(item)


def _as_text(sentence: Sentence) -> Sentence:
    source = sentence._source and sentence._source._replace(words_are="words")
    return Sentence([], text=sentence.text, _source=source)


def check_length(text: str) -> None:
    if len(text) > MAX_LINE_LENGTH:
        raise InputError(
            f"the text {text[:40]!r} is longer than the limit of {MAX_LINE_LENGTH:,} characters; "
            "give its paragraphs to pipe"
        )


def _size(item: Input) -> int:
    if isinstance(item, (list, tuple)):
        return 1 + len(item)
    if isinstance(item, Sentence):
        return 1 + (len(item.words) or len(item.text or "") // 4)
    return 1 + (len(item) // 4 if isinstance(item, str) else 0)
