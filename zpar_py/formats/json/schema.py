"""The results of each input as one flat record, which JSON Lines and tables both write.

Words are numbered through all the sentences of the input.
"""

from __future__ import annotations

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, bounds_of, cut, sizes_of, totals
from zpar_py.data.batch import Batch
from zpar_py.data.batch.columns import Labels, Multiwords, Spans
from zpar_py.data.batch.places import places_in_text
from zpar_py.data.grammar.dependencies import dependencies
from zpar_py.data.layers import Layer
from zpar_py.data.sentence import Sentence, layers_of
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.formats import alternatives
from zpar_py.formats.json.json_layers import OF_STRINGS, joined
from zpar_py.formats.user_rows import Record

Part = Strings | Labels | Ints  # a negative number stands for None
_IN_ARRAYS = {*OF_STRINGS, layers.WORDS, layers.HEADS, layers.MULTIWORDS, layers.ENTITIES}
_IN_ARRAYS |= {layers.TEXT, layers.START, layers.SOURCE}
# The order of the keys. The user's layers come between the two.
_FIRST = ["words", "offsets", *layers.TAG_COLUMNS, "heads", "labels", "multiwords", "sentences"]
_FIRST += ["lemmas", "categories", "candidates", "kept", "entities", "relations"]
_LAST = ["compressed", "phrases", "phrase_heads", "dependencies", "layers"]
_LAST += ["error", "confidence", "nbest"]
_RANK = {name: i for i, name in enumerate(_FIRST, -len(_FIRST))}
_RANK |= {name: i for i, name in enumerate(_LAST, 1)}


class Lists(NamedTuple):
    """A list for each record, end to end. An item is a value, or a tuple of one from each part."""

    parts: tuple[Part, ...]
    bounds: Ints

    def tolist(self) -> list[list[Any]]:
        values = list(map(values_of, self.parts))
        return cut(values[0] if len(values) == 1 else list(zip(*values)), self.bounds)

    def only(self, is_wanted: Flags) -> Lists:
        """With an empty list for the other records. The parts are numbers."""
        if is_wanted.all():
            return self
        sizes = sizes_of(self.bounds)
        parts = tuple(np.asarray(part)[is_wanted.repeat(sizes)] for part in self.parts)
        return Lists(parts, bounds_of(sizes * is_wanted))


def values_of(part: Part) -> list[Any]:
    if isinstance(part, np.ndarray) and part.min(initial=0) < 0:
        return [None if number < 0 else number for number in part.tolist()]
    return part.tolist()


class Field(NamedTuple):
    """One key of all the records. JSON leaves it out of a record where it says nothing."""

    values: Lists | list[Any]
    is_given: Flags

    def tolist(self) -> list[Any]:
        return self.values.tolist() if isinstance(self.values, Lists) else self.values


class Records:
    """Those of a batch.

    Attributes
    ----------
    has_text : array of bool
        For each record, whether all its sentences have a text.
    is_apart : array of bool
        For each sentence, whether a space comes before it in the record's text.
    fields : dict
        Each key but the text, in order.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch, self.inputs = batch, batch.inputs()
        self.size, self.bounds = len(self.inputs) - 1, batch.bounds.take(self.inputs)
        self.has_text = totals(~batch.is_given(layers.TEXT), self.inputs) == 0
        texts, starts = batch.texts, batch.starts()
        self.is_apart = np.zeros(batch.size + 1, np.bool_)
        self.is_apart[1:-1] = starts[1:] != (starts + texts.stops - texts.starts)[:-1]
        self.is_apart[self.inputs] = False
        self.is_apart = self.is_apart[:-1]
        # For each word, the first word of its record.
        self.first_word = self.bounds[:-1].repeat(sizes_of(self.bounds))
        fields = self._words() | self._annotation() | self._objects()
        self.fields = {name: fields[name] for name in sorted(fields, key=lambda n: _RANK.get(n, 0))}

    def texts(self) -> list[str | None]:
        pairs = zip(self.is_apart.tolist(), self.batch.texts.tolist())
        parts = cut([f" {text}" if is_apart else text for is_apart, text in pairs], self.inputs)
        return ["".join(p) if has else None for p, has in zip(parts, self.has_text.tolist())]

    def tolist(self) -> list[Record]:
        records: list[Record] = [{} for _ in range(self.size)]
        for name, field in self.fields.items():
            for record, value, is_given in zip(records, field.tolist(), field.is_given.tolist()):
                if is_given:
                    record[name] = value
        return records

    def _words(self) -> dict[str, Field]:
        batch, inputs, texts = self.batch, self.inputs, self.batch.texts
        is_read = np.ones(self.size, np.bool_)  # unlike raw text, whose words are not known
        for number in np.flatnonzero(self.has_text & (sizes_of(self.bounds) == 0)).tolist():
            its_texts = texts.take(np.arange(inputs[number], inputs[number + 1])).tolist()
            is_read[number] = not "".join(its_texts).strip(WHITESPACE)
        counts = sizes_of(inputs)
        places = places_in_text(batch, self.has_text.repeat(counts))
        ends = bounds_of(self.is_apart + texts.stops - texts.starts)
        shift = ends[1:] - ends.take(inputs[:-1]).repeat(counts) - texts.stops
        shift = shift.repeat(sizes_of(batch.bounds))
        offsets = Lists((places.starts + shift, places.stops + shift), self.bounds)
        return {
            "words": Field(Lists((batch.words,), self.bounds), is_read),
            "offsets": Field(offsets.only(self.has_text), self.has_text & is_read),
        }

    def _annotation(self) -> dict[str, Field]:
        batch, bounds, sizes = self.batch, self.batch.bounds, sizes_of(self.batch.bounds)

        def is_given(layer: Layer) -> Flags:
            return totals(batch.is_given(layer) & (sizes > 0), self.inputs) > 0

        def runs(firsts: Ints, stops: Ints, *, before: Any = (), after: Any = ()) -> Lists:
            shift = self.first_word.take(firsts)
            parts = (*before, firsts - shift, stops - shift, *after)
            return Lists(parts, firsts.searchsorted(self.bounds))

        sentences = runs(bounds[:-1][sizes > 0], bounds[1:][sizes > 0])
        fields = {"sentences": Field(sentences, sizes_of(sentences.bounds) > 1)}
        for layer in OF_STRINGS:
            if labels := batch.labels(layer):
                fields[layer.name] = Field(Lists((labels,), self.bounds), is_given(layer))
        if layers.HEADS in batch.columns:
            heads, has_heads = batch.heads(), is_given(layers.HEADS)
            heads += (bounds[:-1].repeat(sizes) - self.first_word) * (heads > 0)
            fields["heads"] = Field(Lists((heads,), self.bounds).only(has_heads), has_heads)
        if column := batch.columns.get(layers.MULTIWORDS):
            forms, firsts, stops = Multiwords.of(column, bounds)
            tokens = runs(firsts, stops, after=[forms])
            fields["multiwords"] = Field(tokens, sizes_of(tokens.bounds) > 0)
        if column := batch.columns.get(layers.ENTITIES):
            names, firsts, stops = Spans.of(column, bounds)
            spans = runs(firsts, stops, before=[names])
            fields["entities"] = Field(spans, is_given(layers.ENTITIES))
        return fields

    def _objects(self) -> dict[str, Field]:
        """The keys that no array can hold."""
        if _IN_ARRAYS.issuperset(self.batch.columns):
            return {}
        results = self.batch.results()
        records = list(map(_objects_of, results))
        if layers.NBEST in self.batch.columns:
            _add_nbest(records, results, self.batch.backend)
        return {
            name: Field([r.get(name) for r in records], np.array([name in r for r in records]))
            for name in dict.fromkeys(name for record in records for name in record)
        }


def _objects_of(result: list[Sentence]) -> Record:
    sentences = [sentence for sentence in result if sentence.words]
    present = dict.fromkeys(
        layer for s in sentences for layer, _ in layers_of(s) if layer not in _IN_ARRAYS
    )
    record: Record = {k.name: joined(sentences, k) for k in present if k != layers.TREE}
    if len(sentences) == 1 and sentences[0].compressed is not None:
        record["compressed"] = sentences[0].compressed
    if layers.TREE in present:
        record |= _phrases(sentences)
    if added := [layer for layer in present if layer not in layers.ANNOTATION]:
        record["layers"] = {layer.name: _declaration(layer) for layer in added}
    if result and result[0].error:
        record["error"] = result[0].error
    if any(sentence.confidence for sentence in result):
        record["confidence"] = [value for s in result for value in s.confidence or ()]
    return record


def _add_nbest(records: list[Record], results: list[list[Sentence]], backend: str) -> None:
    ranked = {
        number: alternatives.of_input(sentences)
        for number, sentences in enumerate(results)
        if any(sentence.nbest is not None for sentence in sentences)
    }
    batch = Batch.of_results([each for found in ranked.values() for _, each in found], backend)
    for layer in (layers.NBEST, layers.SCORE, layers.CONFIDENCE, layers.ERROR):
        batch.put(layer, None)
    analyses = iter(Records(batch).tolist())
    for number, found in ranked.items():
        records[number]["nbest"] = [{"score": score, **next(analyses)} for score, _ in found]


def _phrases(sentences: list[Sentence]) -> Record:
    items = joined(sentences, layers.TREE)
    record: Record = {"phrases": [item[:3] for item in items]}
    if any(len(item) > 3 for item in items):
        record["phrase_heads"] = [item[3] if len(item) > 3 else None for item in items]
    firsts = accumulate(map(len, sentences), initial=0)
    if derived := [(s, first) for s, first in zip(sentences, firsts) if s.tree and s.categories]:
        record["dependencies"] = [
            (head + first, category, slot, argument + first)
            for sentence, first in derived
            for head, category, slot, argument in sorted(dependencies(sentence))
        ]
    return record


def _declaration(layer: Layer) -> str:
    return layer.kind if layer.over == layers.WORDS.name else f"{layer.kind} over {layer.over}"
