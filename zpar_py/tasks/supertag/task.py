"""From tagged words to the CCG categories that each may have. This is the tagger again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data import annotation
from zpar_py.data.arrays import Ints, cut
from zpar_py.data.sentence import Sentence
from zpar_py.data.spelling import Words
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.settings import SCALE
from zpar_py.tasks.base import Options, with_new
from zpar_py.tasks.tag.task import Tag
from zpar_py.tasks.tagset import collect_tags, with_tags

MAX_CANDIDATES = 12
MARGIN = 40  # perceptron steps behind the best category; both were chosen on development data


class Supertag(Tag):
    name = "supertag"

    def __init__(self, lexicon: Lexicon | None, tags: list[list[str]]) -> None:
        super().__init__(None, ["categories"], tags)
        self.columns = (*self.columns, "xpos")

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Supertag, list[Sentence]]:
        corpus = with_tags(corpus, ["categories"])
        return Supertag(None, collect_tags(corpus, ["categories"])), corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Supertag:
        return Supertag(None, with_new(self.tags, new.tags))

    def tables(self) -> dict[str, Any]:
        return {"tags": self.tags}

    def describe(self) -> dict[str, Any]:
        return {"categories": len(self.tags)}

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        return annotation.columns(sentences, view, names)

    def propose(self, sentences: list[Sentence], view: Words, scores: Ints) -> None:
        """Set the candidates, from the score of every action at each step of the best path."""
        scores = scores[:, 1:]
        n_best = min(MAX_CANDIDATES, scores.shape[1])
        keys = np.arange(scores.shape[1]) - scores * scores.shape[1]  # in order, and never equal
        best = np.sort(np.partition(keys, n_best - 1, axis=1)[:, :n_best]) % scores.shape[1]
        found = np.take_along_axis(scores, best, axis=1)
        counts = (found >= found[:, :1] - MARGIN * SCALE).sum(axis=1).tolist()
        candidates = [row[:n] for row, n in zip(self.values[best + 1].tolist(), counts)]
        for sentence, lists in zip(sentences, cut(candidates, view.bounds)):
            sentence.candidates = lists or None
