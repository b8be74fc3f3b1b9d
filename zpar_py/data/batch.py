"""The sentences that go through the stages of a model together."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import chain, repeat
from typing import Any

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, bounds_of, cut, lengths
from zpar_py.data.columns import Column, Labels
from zpar_py.data.constraints import NO_CONSTRAINTS
from zpar_py.data.layers import Layer
from zpar_py.data.sentence import BLANK, Sentence
from zpar_py.data.spelling import Spelling, without_escapes
from zpar_py.data.strings import Strings


class Batch:
    """Sentences end to end, with a column of integers for each layer.

    Stages hand their results on as columns, and `Sentence` objects are made only when someone asks
    for them. A batch that starts from such objects makes each column when it is first wanted.

    Attributes
    ----------
    is_raw : bool
        Whether the sentences are raw texts, each of which may turn out to hold several.
    input_bounds : array or None
        Once raw texts have been divided, the sentences that each gave.
    views : dict
        What a task has worked out from the words or the text, for the next to use again.
    """

    def __init__(self, make_sentences: Callable[[], list[Sentence]]) -> None:
        """Layers that are not put in are absent, and `make_sentences` need not give them."""
        self.constraints, self.backend = NO_CONSTRAINTS, "cython"
        self.is_raw = False
        self.input_bounds: Ints | None = None
        self.views: dict[str, Any] = {}
        self._make_sentences = make_sentences
        self._sentences: list[Sentence] | None = None
        self._texts: Strings | None = None
        self._words: tuple[Strings, Ints] | None = None
        self._columns: dict[Layer, Any] = {}
        self._unsaved: set[Layer] = set()  # which the sentences do not have yet

    @classmethod
    def of(cls, sentences: list[Sentence], backend: str = "cython") -> Batch:
        """A batch that writes its results into these very sentences."""
        batch = cls(list)
        batch._sentences, batch.backend = sentences, backend
        return batch

    @classmethod
    def of_texts(cls, texts: Strings, make_sentences: Callable[[], list[Sentence]]) -> Batch:
        """Raw texts, which have only whitespace between them."""
        batch = cls(make_sentences)
        batch._texts, batch.is_raw = texts, True
        return batch

    def beside(self, other: Batch) -> Batch:
        """`other`, once it has been given the constraints and the backend of this batch."""
        other.constraints, other.backend = self.constraints, self.backend
        return other

    def originals(self) -> list[Sentence]:
        """The sentences, perhaps without what has been put in."""
        if self._sentences is None:
            self._sentences = self._make_sentences()
        return self._sentences

    def sentences(self) -> list[Sentence]:
        """The sentences, with all that has been put in. To change them, call `edit`."""
        sentences = self.originals()
        for layer in self._unsaved:
            column = self._columns[layer]
            found = repeat(None) if column is None else column.lists(self.bounds)
            for sentence, values in zip(sentences, found):
                sentence.set(layer, values)
        self._unsaved.clear()
        return sentences

    def edit(self, changed: Collection[Layer]) -> list[Sentence]:
        """The sentences, for a caller who will change these layers in them."""
        sentences = self.sentences()
        for layer in changed:
            self._columns.pop(layer, None)
        if layers.WORDS in changed:
            self._texts, self._words, self._columns, self.views = None, None, {}, {}
        return sentences

    @property
    def texts(self) -> Strings:
        if self._texts is None:
            self._texts = Strings.of([sentence.text or "" for sentence in self.sentences()])
        return self._texts

    @property
    def words(self) -> Strings:
        return (self._words or self._gather_words())[0]

    @property
    def bounds(self) -> Ints:
        """Of the sentences, in words."""
        return (self._words or self._gather_words())[1]

    def _gather_words(self) -> tuple[Strings, Ints]:
        lists = [sentence.words for sentence in self._sentences or ()]
        self._words = Strings.of(list(chain.from_iterable(lists))), bounds_of(lengths(lists))
        return self._words

    def has_words(self) -> bool:
        return self.bounds[-1] > 0 if self._words else any(self._sentences or ())

    def put_words(self, words: Strings, bounds: Ints) -> None:
        self._words = words, bounds
        self.put(layers.WORDS, words)

    def spelling(self) -> Spelling:
        """The hashes of the words, which all stages share."""
        if "spelling" not in self.views:
            self.views["spelling"] = Spelling(without_escapes(self.words), self.bounds)
        return self.views["spelling"]

    def has(self, layer: Layer) -> bool:
        """Whether any sentence has the layer."""
        if layer in self._columns:
            return self._columns[layer] is not None
        return any(sentence.get(layer) for sentence in self._sentences or ())

    def labels(self, layer: Layer) -> Labels | None:
        """A word layer whose values are taken as strings; None if no sentence has it."""
        if not self.has(layer):
            return None
        if not isinstance(self._columns.get(layer), Labels):
            lists = (s.get(layer) or [BLANK] * len(s) for s in self.sentences())
            self._columns[layer] = Labels.of(list(chain.from_iterable(lists)))
        return self._columns[layer]

    def put(self, layer: Layer, column: Column | None) -> None:
        """Replace a layer, or with None remove it."""
        self._columns[layer] = column
        self._unsaved.add(layer)

    def fill(self, layer: Layer, labels: Labels) -> None:
        """Put in a word layer, but keep the values that it has."""
        given = self.labels(layer)
        self.put(layer, given.replaced(given.is_blank(), labels) if given else labels)

    def has_lone_tags(self) -> Flags:
        """For each sentence, whether its format has one tag a word, of no stated kind."""
        sources = (sentence._source for sentence in self.originals())
        return np.array([bool(source and source.has_lone_tags) for source in sources], np.bool_)

    def results(self) -> list[list[Sentence]]:
        """The sentences of each input. Blank text has none, unless its record must be kept."""
        sentences = self.sentences()
        if self.input_bounds is None:
            return [[sentence] if _is_result(sentence) else [] for sentence in sentences]
        return [own if _is_result(own[0]) else [] for own in cut(sentences, self.input_bounds)]


def _is_result(sentence: Sentence) -> bool:
    source = sentence._source
    return bool(sentence.words or sentence.error or (source and source.pass_through))
