"""The sentences that go through the stages of a model together."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from typing import Any

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, bounds_of, cut, lengths, sizes_of
from zpar_py.data.batch.columns import (
    Column,
    Deferred,
    Labels,
    Numbers,
    Objects,
    Spans,
    Subset,
    Values,
)
from zpar_py.data.constraints import NO_CONSTRAINTS
from zpar_py.data.layers import SOURCE, START, TEXT, WORDS, Layer
from zpar_py.data.sentence import BLANK, FIELDS, Sentence, Source, WordRows, all_fields, locate
from zpar_py.data.text.folding import Folding
from zpar_py.data.text.spelling import Spelling, without_escapes
from zpar_py.data.text.strings import Strings, from_lists, to_lists
from zpar_py.data.twins import for_backend

_OF_STRINGS = frozenset([*layers.TAGS, layers.LEMMAS])
_FIELD_LAYERS = [layers.BUILT_IN.get(name) or Layer(name, "field") for name in FIELDS]
_FIELD_NUMBERS = {layer: number for number, layer in enumerate(_FIELD_LAYERS)}
_DEFAULTS = [repeat(0 if layer == START else None) for layer in _FIELD_LAYERS]
_NO_WORDS = Strings.of([])


class Batch:
    """Sentences end to end, with a column for each layer and each other field of `Sentence`.

    Columns are never changed, only replaced. Stages and readers put in arrays. What is no array,
    such as a tree, and what came as objects, is a column of `Objects`.

    Attributes
    ----------
    is_raw : bool
        Whether the sentences are raw texts, each of which may turn out to hold several.
    input_bounds : array or None
        The sentences of each input, unless every input has exactly one.
    places : Strings or None
        Where each word stands in ``texts.text``, if a stage found it there. That may not spell
        the word: a line break can interrupt it, and the words of French "du" share their place.
    folding : Folding or None
        How the features of the stage at work read characters.
    source : Source or None
        What all the sentences share, if they were read together from a file.
    cache : dict
        What a task has worked out from the words or the text, for the next to use again.
    """

    def __init__(self, size: int, backend: str = "numpy") -> None:
        """So many sentences, without words or text."""
        self.size, self.backend, self.constraints = size, backend, NO_CONSTRAINTS
        self.is_raw = False
        self.input_bounds: Ints | None = None
        self.places: Strings | None = None
        self.folding: Folding | None = None
        self.source: Source | None = None
        self.cache: dict[Hashable, Any] = {}
        self.columns: dict[Layer, Column] = {}
        # As arrays. Those of a column of objects are made when they are first wanted.
        self._texts: Strings | None = None
        self._words: tuple[Strings, Ints] | None = None
        self._labels: dict[Layer, Labels] = {}

    # The ways in.

    @classmethod
    def of(cls, sentences: Sequence[Sentence], backend: str = "numpy") -> Batch:
        """The batch keeps their lists, but not the sentences, and changes neither."""
        batch = cls(len(sentences), backend)
        for layer, values in zip(_FIELD_LAYERS, zip(*map(all_fields, sentences))):
            if values.count(0 if layer == START else None) == batch.size:
                continue
            if layer.name != "layers":
                batch.columns[layer] = Objects(values)
                continue
            for added in dict.fromkeys(chain.from_iterable(filter(None, values))):
                batch.columns[added] = Objects([(each or {}).get(added) for each in values])
        return batch

    @classmethod
    def of_lists(cls, words: Sequence[list[str]]) -> Batch:
        """The same for sentences that have only their words."""
        batch = cls(len(words), "numpy")
        batch.columns[WORDS] = Objects(words)
        return batch

    @classmethod
    def of_results(cls, results: Sequence[Sequence[Sentence]], backend: str = "numpy") -> Batch:
        """Each of `results` has the sentences of one input."""
        batch = cls.of(list(chain.from_iterable(results)), backend)
        batch.input_bounds = bounds_of(lengths(results))
        return batch

    @classmethod
    def of_texts(cls, texts: Strings, backend: str = "numpy") -> Batch:
        """Raw texts, which have only whitespace between them."""
        batch = cls(len(texts.starts), backend)
        batch._texts, batch.columns[TEXT], batch.is_raw = texts, Values(texts), True
        return batch

    @classmethod
    def of_words(
        cls, words: Strings, bounds: Ints, columns: Mapping[Layer, Labels], backend: str
    ) -> Batch:
        batch = cls(len(bounds) - 1, backend)
        batch._words = words, bounds
        batch.columns = {layer: c for layer, c in columns.items() if not c.is_blank().all()}
        return batch

    def read_from(self, source: Source, lines: Iterable[int]) -> Batch:
        """This batch, once it knows its file and the line of each sentence."""
        self.source, path, rest = source, source.path, source[2:]
        self.columns[SOURCE] = Values(Deferred(lambda: [Source(path, n, *rest) for n in lines]))
        return self

    def beside(self, other: Batch) -> Batch:
        """`other`, once it has been given the constraints and the backend of this batch."""
        other.constraints, other.backend = self.constraints, self.backend
        return other

    # The ways out.

    def to_sentences(self) -> list[Sentence]:
        """New objects, which the batch never looks at again."""
        fields: list[Iterable[Any]] = [self.objects(WORDS), *_DEFAULTS[1:]]
        added = []
        # Words that came as objects need not be gathered, if all the other columns are objects too.
        bounds = self._words[1] if self._words else None
        for layer, column in self.columns.items():
            if (number := _FIELD_NUMBERS.get(layer)) is not None:
                fields[number] = self.objects(layer) if bounds is None else column.lists(bounds)
            else:
                added.append(layer)
        sentences = list(map(Sentence, *fields))
        for layer in added:
            for sentence, values in zip(sentences, self.objects(layer)):
                if values is not None:
                    sentence.set(layer, values)
        return sentences

    def results(self) -> list[list[Sentence]]:
        """The same, as a list for each input."""
        if self.input_bounds is None:
            return [[sentence] for sentence in self.to_sentences()]
        if len(self.input_bounds) == 2:
            return [self.to_sentences()]
        return cut(self.to_sentences(), self.input_bounds)

    @contextmanager
    def as_sentences(self) -> Iterator[list[Sentence]]:
        """For a task that works on objects: what it leaves in them becomes the batch."""
        sentences = self.to_sentences()
        before = [(sentence.words, sentence.text) for sentence in sentences]
        yield sentences
        self.columns, self._labels = Batch.of(sentences).columns, {}
        if before != [(sentence.words, sentence.text) for sentence in sentences]:
            self._texts = self._words = self.places = self.source = None
            self.cache = {}

    def locate(self, number: int) -> str:
        """How an error message names one of the sentences."""
        return locate(self.take(np.array([number])).to_sentences()[0])

    # Words and texts.

    @property
    def texts(self) -> Strings:
        if self._texts is None:
            self._texts = Strings.of([text or "" for text in self.objects(TEXT)])
        return self._texts

    @property
    def words(self) -> Strings:
        return (self._words or self._gather_words())[0]

    @property
    def bounds(self) -> Ints:
        """Of the sentences, in words."""
        return (self._words or self._gather_words())[1]

    def _gather_words(self) -> tuple[Strings, Ints]:
        if WORDS in self.columns:
            self._words = for_backend(from_lists, self.backend)(list(self.objects(WORDS)))
        return self._words or (_NO_WORDS, np.zeros(self.size + 1, np.int64))

    def inputs(self) -> Ints:
        """The bounds of the inputs, in sentences."""
        return np.arange(self.size + 1) if self.input_bounds is None else self.input_bounds

    def starts(self) -> Ints:
        """Where each sentence's text begins in its input."""
        column = self.columns.get(START)
        if isinstance(column, (Values, Objects)):
            return np.asarray(column.values, np.int64)
        return np.zeros(self.size, np.int64)

    def has_words(self) -> bool:
        return bool(self._words[1][-1]) if self._words else self.has(WORDS)

    def put_words(self, words: Strings, bounds: Ints, places: Strings | None) -> None:
        self._words, self.places = (words, bounds), places
        self.columns.pop(WORDS, None)
        self.cache = {key: value for key, value in self.cache.items() if key == "characters"}

    def spelling(self) -> Spelling:
        """The hashes of the words, which all stages share that read characters alike."""
        if (key := ("spelling", self.folding)) not in self.cache:
            words = without_escapes(self.words)
            if self.folding:
                words = Strings(self.folding.text(words.text), words.starts, words.stops)
            self.cache[key] = for_backend(Spelling, self.backend)(words, self.bounds)
        return self.cache[key]

    def forms(self) -> Labels:
        """The words as numbers, so that work can be done once for each different word."""
        if "forms" not in self.cache:
            self.cache["forms"] = Labels.of_strings(self.words, self.backend)
        return self.cache["forms"]

    # Layers.

    def has(self, layer: Layer) -> bool:
        """Whether any sentence has something in the layer."""
        column = self.columns.get(layer)
        return column is not None and (not isinstance(column, Objects) or any(column.values))

    def is_given(self, layer: Layer) -> Flags:
        """For each sentence, whether the layer is not None there."""
        column = self.columns.get(layer)
        return column.is_given(self.bounds) if column else np.zeros(self.size, np.bool_)

    def objects(self, layer: Layer) -> Sequence[Any]:
        """What each sentence has for the layer, as `Sentence` would hold it."""
        column = self.columns.get(layer)
        if isinstance(column, Objects):
            return column.values
        if column is None and layer == WORDS:
            return for_backend(to_lists, self.backend)(self.words, self.bounds)
        return column.lists(self.bounds) if column else [None] * self.size

    def labels(self, layer: Layer) -> Labels | None:
        """A word layer whose values are taken as strings; None if no sentence has it."""
        column = self.columns.get(layer)
        if column is None or isinstance(column, Labels):
            return column
        if layer not in self._labels and self.has(layer):
            pairs = zip(self.objects(layer), sizes_of(self.bounds).tolist())
            lists = [values or [BLANK] * size for values, size in pairs]
            if layer in _OF_STRINGS:
                strings, _ = for_backend(from_lists, self.backend)(lists)
                self._labels[layer] = Labels.of_strings(strings, self.backend)
            else:
                self._labels[layer] = Labels.of(list(chain.from_iterable(lists)))
        return self._labels.get(layer)

    def labels_or_blanks(self, layer: Layer) -> Labels:
        return self.labels(layer) or Labels.blank(self.bounds[-1])

    def entities(self) -> Spans:
        return Spans.of(self.columns.get(layers.ENTITIES), self.bounds)

    def heads(self) -> Ints:
        """Each word's head as `Sentence` counts it, or NO_HEAD."""
        column = self.columns.get(layers.HEADS)
        if not isinstance(column, Numbers):
            column = Numbers.of(self.objects(layers.HEADS), self.bounds)
        return column.numbers.astype(np.int64)

    def put(self, layer: Layer, column: Column | None) -> None:
        """Replace a layer, or with None remove it."""
        self._labels.pop(layer, None)
        if column is None:
            self.columns.pop(layer, None)
        else:
            self.columns[layer] = column

    def fill(self, layer: Layer, labels: Labels) -> None:
        """Put in a predicted word layer, but keep the values that it has."""
        if layer in self.columns and (given := self.labels(layer)):
            labels = given.replaced(given.is_blank(), labels)
        self.put(layer, Labels(labels.vocabulary, labels.numbers, True))

    def has_lone_tags(self) -> Flags:
        """For each sentence, whether its format has one tag a word, of no stated kind."""
        if self.source:
            return np.full(self.size, self.source.has_lone_tags)
        return np.array([bool(s and s.has_lone_tags) for s in self.objects(SOURCE)], np.bool_)

    # Some of the sentences.

    def copy(self) -> Batch:
        batch = Batch(0)
        vars(batch).update(vars(self), columns={**self.columns}, cache={}, _labels={})
        return batch

    def take(self, numbers: Ints) -> Batch:
        """A batch of the sentences with these numbers, each as an input."""
        subset, batch = Subset.of(self.bounds, numbers), self.beside(Batch(len(numbers)))
        batch.columns = {layer: column.take(subset) for layer, column in self.columns.items()}
        batch.is_raw, batch._words = self.is_raw, (self.words.take(subset.words), subset.bounds)
        if self.places:
            batch._texts, batch.places = self.texts.take(numbers), self.places.take(subset.words)
        if self.source and not isinstance(self.source.pass_through, WordRows):
            batch.source = self.source
        return batch

    def put_some(self, numbers: Ints, some: Batch, changed: Iterable[Layer]) -> None:
        """Put back some layers of what `take` gave for these numbers."""
        for layer in changed:
            values = list(self.objects(layer))
            for number, new in zip(numbers.tolist(), some.objects(layer)):
                values[number] = new
            self.put(layer, Objects(values))

    def only(self, is_wanted: Flags) -> Batch:
        """The same inputs, with just the flagged sentences."""
        batch = self.take(np.flatnonzero(is_wanted))
        batch.input_bounds = bounds_of(is_wanted).take(self.inputs())
        return batch
