"""Precision, recall and F1 of entities, and of any other layer of spans, links or phrases.

An item is right if its label and its characters are. On the same words, that is what `seqeval`
and the CoNLL scorer count. The two sides may also cut their words differently.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from zpar_py.data import layers
from zpar_py.data.layers import Layer
from zpar_py.data.sentence import Sentence, checked_tree, tokens
from zpar_py.data.text.tokens import split_words
from zpar_py.data.trees import phrases
from zpar_py.errors import InputError, warn
from zpar_py.metrics import alignment
from zpar_py.metrics.scorer import Counts, Passage, Scorer, percent, precision_recall_f1

Item = tuple[Any, ...]  # a label, then where it is
_ITEM_NAMES = {layers.ENTITIES: "entity", layers.RELATIONS: "relation"}


def score_names(layer: Layer) -> list[str]:
    item = _ITEM_NAMES.get(layer, layer.name)
    return [f"{item}_precision", f"{item}_recall", f"{item}_f1"]


class SpanCounts:
    """The numbers of gold, predicted and right items of one layer, by label."""

    def __init__(self, layer: Layer) -> None:
        self.layer = layer
        self.by_label: list[Counter[str]] = [Counter(), Counter(), Counter()]

    def add(self, gold: Passage, predicted: Passage) -> None:
        ours, theirs = Counter(self.items(gold)), Counter(self.items(predicted))
        for counter, items in zip(self.by_label, (ours, theirs, ours & theirs)):
            counter.update(item[0] for item in items.elements())

    def items(self, passage: Passage) -> Iterator[Item]:
        end = 0
        for sentence in passage:
            places = _characters_of_words(sentence, end)
            end, values = places[-1][1], sentence.get(self.layer) or ()
            if self.layer.kind == "tree":
                nodes = phrases.spans(checked_tree(sentence, self.layer) if values else ())
                values = [(node.label, a, b) for node, a, b in nodes if node.n_children]
            if self.layer.kind != "link":
                yield from _placed(values, places)
                continue
            is_over_words = self.layer.over == layers.WORDS.name
            ends = places if is_over_words else _placed(sentence.get(self.layer.over) or (), places)
            yield from ((label, ends[head], ends[tail]) for label, head, tail in values)

    def counts(self) -> Counts:
        return precision_recall_f1(score_names(self.layer), *(c.total() for c in self.by_label))

    def counts_by_label(self) -> Counts:
        found: Counts = {}
        for label in sorted(self.by_label[0] | self.by_label[1], key=str):
            names = [f"{name}[{label}]" for name in score_names(self.layer)]
            found |= precision_recall_f1(names, *(counter[label] for counter in self.by_label))
        return found


class MarkedTextScorer(Scorer):
    """For gold entities that were marked on characters, where there are no words to score."""

    def __init__(self) -> None:
        super().__init__()
        self.entities, self.has_predictions = SpanCounts(layers.ENTITIES), False

    def passages(
        self, gold: Iterator[Sentence], predicted: Iterator[Sentence]
    ) -> Iterator[tuple[Passage, Passage]]:
        return alignment.passages(gold, predicted)

    def add(self, gold: Passage, predicted: Passage) -> None:
        """A text that nobody has annotated does not count."""
        self.has_predictions |= any(sentence.entities is not None for sentence in predicted)
        if all(sentence.entities is not None for sentence in gold):
            self.n_words += sum(map(len, predicted))
            self.entities.add(gold, predicted)

    def counts(self) -> Counts:
        return self.entities.counts()

    def scores(self) -> dict[str, float]:
        if not self.has_predictions:
            raise InputError("the gold data has only entities, and the predictions have none")
        gold, predicted, _ = self.entities.by_label
        if gold and (unmarked := sorted(predicted.keys() - gold.keys())):
            warn(f"the gold data never marks {', '.join(unmarked)}, which are not scored")
            for label in unmarked:
                del predicted[label]
        by_label = self.entities.counts_by_label()
        return super().scores() | {name: percent(*parts) for name, parts in by_label.items()}


def _placed(spans: Iterable[tuple[str, int, int]], places: list[tuple[int, int]]) -> list[Item]:
    return [(label, places[first][0], places[stop - 1][1]) for label, first, stop in spans]


def _characters_of_words(sentence: Sentence, end: int) -> list[tuple[int, int]]:
    """Where each word lies, without whitespace. Words that do not spell their token share it."""
    places = []
    for first, stop, form in tokens(sentence):
        words = sentence.words[first:stop]
        is_spelt = "".join(words) == form
        for piece in words if is_spelt else [form]:
            start, end = end, end + sum(map(len, split_words(piece)))
            places += [(start, end)] * (1 if is_spelt else len(words))
    return places
