"""Several analyses of a sentence, and what they say about each word of the best.

The usual search merges and prunes away most rivals of its answer, so a second, wider search finds
more. Any of its analyses that outscore that answer are left out, so that it stays the first.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate, chain
from typing import Any

from zpar_py.data.arrays import Paths, bounds_of, cut, lengths
from zpar_py.data.batch import Batch
from zpar_py.data.layers import WORDS, Layer
from zpar_py.data.sentence import Sentence, copy, layers_of, overwrite
from zpar_py.data.text.tokens import split_words
from zpar_py.data.trees.phrases import spans
from zpar_py.engine.problem import Decoded
from zpar_py.engine.settings import MAX_BEAM_SIZE, SCALE, Search
from zpar_py.model.stage import Stage

MIN_WIDTH = 32
TEMPERATURE = 16  # in perceptron steps; chosen on development data


def annotate(
    stage: Stage, batch: Batch, beam_size: int | None, n_best: int | None, with_confidence: bool
) -> None:
    """Give each sentence the stage's best analysis, with the others or its confidence."""
    groups = _analyses(stage, batch, stage.search_with(beam_size), n_best or 1)
    with batch.as_sentences() as sentences:
        for sentence, group in zip(sentences, groups):
            if group:
                group[0].confidence = _confidence(group) if with_confidence else None
                overwrite(sentence, group[0])
            sentence.nbest = group[:n_best] if n_best else None


def _analyses(stage: Stage, batch: Batch, search: Search, n_best: int) -> list[list[Sentence]]:
    """For each sentence, distinct analyses with their scores, best first."""
    problem, sentences = stage.encode(batch), batch.to_sentences()
    width = max(search.beam_size, 2 * n_best, MIN_WIDTH) * stage.task.paths_per_analysis
    width = min(width, MAX_BEAM_SIZE)
    usual = _scored_paths(stage.decode(problem, search, search.beam_size))
    wide = _scored_paths(stage.decode(problem, Search(width), width))

    found: list[list[Sentence]] = [[] for _ in sentences]
    searched = [i for i, s in enumerate(sentences) if s.words or split_words(s.text or "")]
    paths = []
    for i, first, more in zip(searched, usual, wide):
        rivals = [rival for rival in more if rival[0] <= first[0][0] and rival not in first]
        for score, path in sorted(first + rivals, key=lambda scored: -scored[0]):
            found[i].append(copy(sentences[i]))
            found[i][-1].score = score / SCALE
            paths.append(path)
    copies = batch.beside(Batch.of(list(chain.from_iterable(found))))
    stage.task.decode(Paths.of(paths), copies)
    return list(map(_distinct, cut(copies.to_sentences(), bounds_of(lengths(found)))))


def _confidence(group: list[Sentence]) -> list[float]:
    """For each word of the first analysis, the share of the analyses' weight that agrees on it."""
    weights = [math.exp(((s.score or 0) - (group[0].score or 0)) / TEMPERATURE) for s in group]
    support: Counter[Hashable] = Counter()
    for analysis, weight in zip(group, weights):
        support.update(dict.fromkeys(_facts(analysis), weight))
    total = sum(weights)
    return [round(support[fact] / total, 6) for fact in _facts(group[0])]


def _scored_paths(decoded: Decoded) -> list[list[tuple[int, list[int]]]]:
    return cut(list(zip(decoded.scores.tolist(), decoded.paths.lists())), decoded.bounds)


def _facts(sentence: Sentence) -> Iterator[Hashable]:
    """All that an analysis says of each word. Of spans, that is the smallest over the word."""
    columns: list[Iterable[Hashable]] = []
    for layer, values in layers_of(sentence):
        if layer.kind == "word":
            columns.append(map(repr, values) if isinstance(values[0], list | dict) else values)
            continue
        of_word: list[Any] = [()] * len(sentence)
        for item in sorted(_items(sentence, layer), key=lambda item: item[1] - item[2]):
            _, first, stop = item
            if layer.kind == "link":
                for word in _words_of_link(sentence, layer, item):
                    of_word[word] += (item,)
            elif layer.kind == "span" or stop > first + 1:
                of_word[first:stop] = [item] * (stop - first)
        columns.append(of_word)
    return zip(accumulate(map(len, sentence.words)), sentence.words, *columns)


def _items(sentence: Sentence, layer: Layer) -> list[tuple[str, int, int]]:
    """The spans, links or phrases of a layer. A phrase comes before those under it."""
    values = sentence.get(layer)
    if layer.kind != "tree":
        return sorted(map(tuple, values))
    return [(node.label, a, b) for node, a, b in spans(values) if node.n_children][::-1]


def _words_of_link(sentence: Sentence, layer: Layer, link: tuple[str, int, int]) -> list[int]:
    if layer.over == WORDS.name:
        return list(link[1:])
    return [word for end in link[1:] for word in range(*sentence.get(layer.over)[end][1:])]


def _distinct(group: list[Sentence]) -> list[Sentence]:
    first: dict[Hashable, Sentence] = {}
    for analysis in group:
        others = [layer for layer, _ in layers_of(analysis) if layer.kind != "word"]
        items = (tuple(_items(analysis, layer)) for layer in others)
        first.setdefault((*_facts(analysis), *items), analysis)
    return list(first.values())
