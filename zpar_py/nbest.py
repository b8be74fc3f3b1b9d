"""Several analyses of a sentence, and what they say about each word of the best.

The usual search merges and prunes away most rivals of its answer, so they come from a second, wider
search. Any of its analyses that outscore that answer are left out, so that it stays the first.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import accumulate

import numpy as np

from zpar_py.arrays import Paths, cut
from zpar_py.sentence import WORD_COLUMNS, Sentence, copy
from zpar_py.settings import MAX_BEAM_SIZE, SCALE, Search
from zpar_py.stage import Stage
from zpar_py.tasks import Guide

MIN_WIDTH = 32
TEMPERATURE = 12  # in perceptron steps; chosen on development data


def analyses(
    stage: Stage, sentences: list[Sentence], guide: Guide, search: Search, n_best: int
) -> list[list[Sentence]]:
    """For each sentence, distinct analyses with their scores, best first. None is changed."""
    view, batch = stage.task.encode(sentences, stage.plan.columns, guide)
    width = min(max(search.beam_size, 2 * n_best, MIN_WIDTH), MAX_BEAM_SIZE)
    usual, wide = stage.decode(batch, search), stage.decode(batch, Search(width), width)
    firsts = zip(usual.scores.tolist(), usual.paths.lists())
    others = cut(list(zip(wide.scores.tolist(), wide.paths.lists())), wide.bounds)

    found: list[list[Sentence]] = [[] for _ in sentences]
    paths = []
    for i, first, rivals in zip(np.flatnonzero(np.diff(view.bounds)), firsts, others):
        for score, path in [first, *(rival for rival in rivals if rival[0] <= first[0])]:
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


def _facts(sentence: Sentence) -> Iterator[Hashable]:
    """All that an analysis says of each word."""
    columns = filter(None, [getattr(sentence, name) for name in WORD_COLUMNS])
    return zip(accumulate(map(len, sentence.words)), sentence.words, *columns)


def _distinct(group: list[Sentence]) -> list[Sentence]:
    first: dict[Hashable, Sentence] = {}
    for analysis in group:
        first.setdefault(tuple(_facts(analysis)), analysis)
    return list(first.values())
