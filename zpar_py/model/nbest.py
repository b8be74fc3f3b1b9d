"""Several analyses of a sentence, and what they say about each word of the best.

The usual search merges and prunes away most rivals of its answer, so a second, wider search finds
more. Any of its analyses that outscore that answer are left out, so that it stays the first.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import accumulate

import numpy as np

from zpar_py.data.arrays import Decoded, Paths, cut
from zpar_py.data.grammar.phrases import spans
from zpar_py.data.sentence import WORD_COLUMNS, Sentence, copy
from zpar_py.engine.settings import MAX_BEAM_SIZE, SCALE, Search
from zpar_py.model.stage import Stage
from zpar_py.tasks.base import Guide

MIN_WIDTH = 32
TEMPERATURE = 16  # in perceptron steps; chosen on development data


def analyses(
    stage: Stage, sentences: list[Sentence], guide: Guide, search: Search, n_best: int
) -> list[list[Sentence]]:
    """For each sentence, distinct analyses with their scores, best first. None is changed."""
    view, batch = stage.task.encode(sentences, stage.plan.columns, guide)
    width = min(max(search.beam_size, 2 * n_best, MIN_WIDTH), MAX_BEAM_SIZE)
    usual = _scored_paths(stage.decode(batch, search, search.beam_size))
    wide = _scored_paths(stage.decode(batch, Search(width), width))

    found: list[list[Sentence]] = [[] for _ in sentences]
    paths = []
    for i, own, more in zip(np.flatnonzero(np.diff(view.bounds)), usual, wide):
        rivals = [rival for rival in more if rival[0] <= own[0][0] and rival not in own]
        for score, path in sorted(own + rivals, key=lambda scored: -scored[0]):
            found[i].append(copy(sentences[i]))
            found[i][-1].score = score / SCALE
            paths.append(path)
    copies = [analysis for group in found for analysis in group]
    task = stage.task
    task.annotate(copies, task.view(copies, guide), Paths.of(paths), stage.system(), guide)
    return list(map(_distinct, found))


def confidence(group: list[Sentence]) -> list[float]:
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
    """All that an analysis says of each word."""
    columns = filter(None, [getattr(sentence, name) for name in WORD_COLUMNS])
    lowest: list[Hashable] = [None] * len(sentence)  # the smallest phrase over the word and more
    for phrase in reversed(_phrases(sentence)):
        _, first, stop = phrase
        lowest[first:stop] = [phrase] * (stop - first) if stop > first + 1 else lowest[first:stop]
    return zip(accumulate(map(len, sentence.words)), sentence.words, lowest, *columns)


def _phrases(sentence: Sentence) -> list[tuple[str, int, int]]:
    return [(node.label, a, b) for node, a, b in spans(sentence.tree or ()) if node.n_children]


def _distinct(group: list[Sentence]) -> list[Sentence]:
    first: dict[Hashable, Sentence] = {}
    for analysis in group:
        first.setdefault((*_facts(analysis), *_phrases(analysis)), analysis)
    return list(first.values())
