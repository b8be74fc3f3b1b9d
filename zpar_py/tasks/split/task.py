"""From the pieces of a paragraph to sentences and multi-word tokens.

This stage is a tagger too. It gives each piece one of the marks of `marks.py`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data import layers
from zpar_py.data.arrays import bounds_of
from zpar_py.data.batch import Batch
from zpar_py.data.characters import Characters
from zpar_py.data.columns import Labels
from zpar_py.data.sentence import Sentence
from zpar_py.tasks.examples import with_new
from zpar_py.tasks.split.division import divide
from zpar_py.tasks.split.marks import EXPANSIONS, MARKS, marked
from zpar_py.tasks.split.passages import running_text
from zpar_py.tasks.split.presets import PRESETS
from zpar_py.tasks.tag.task import Labeller
from zpar_py.tasks.tagset import TagSet
from zpar_py.tasks.task import Options, Searcher, Task


class Split(Labeller):
    """`expansions` has the commonest words of each token that expands, all in lower case."""

    name, presets, has_alternatives = "split", PRESETS, False

    def __init__(self, tags: list[list[str]], expansions: dict[str, list[str]]) -> None:
        super().__init__(TagSet([MARKS], tags))
        self.tags, self.expansions = tags, expansions
        self.reads, self.columns = (layers.WORDS,), ("space",)
        self.writes = layers.TOKENISATION if expansions else (layers.SENTENCES, layers.MULTIWORDS)

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Task, list[Sentence]]:
        """`corpus` holds paragraphs from `marked`."""
        seen: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for paragraph in corpus:
            for form, words in zip(paragraph.words, paragraph.get(EXPANSIONS)):
                if words:
                    seen[form.lower()][tuple(map(str.lower, words))] += 1
        expansions = {form: list(seen[form].most_common(1)[0][0]) for form in sorted(seen)}
        tags = sorted({mark for paragraph in corpus for mark in paragraph.get(MARKS)})
        return Split([[tag] for tag in tags], expansions), corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Task:
        return Split(with_new(self.tags, new.tags), self.expansions | new.expansions)

    def as_example(self, gold: Sentence) -> Sentence:
        return gold if gold.get(MARKS) else marked([gold], running_text([gold]))

    def metrics(self) -> list[str]:
        return [MARKS.name]

    def tables(self) -> dict[str, Any]:
        return {"tags": self.tags, "expansions": self.expansions}

    def describe(self) -> dict[str, Any]:
        return {"expansions": len(self.expansions)}

    def own_columns(self, batch: Batch, names: Sequence[str]) -> Mapping[str, ArrayLike]:
        """`space` is 1 for a piece that whitespace comes before, and for the first."""
        text = batch.views.get("characters") or Characters(batch.texts, backend=batch.backend)
        starts = bounds_of(batch.words.stops - batch.words.starts)[:-1]
        return {"space": np.diff(text.places, prepend=-2).take(starts) > 1}

    def forget(self, batch: Batch) -> None:
        batch.put(MARKS, None)

    def lacking(self, batch: Batch, keep: bool) -> bool:
        return batch.is_raw

    def run(self, stage: Searcher, batch: Batch, beam_size: int | None) -> Batch:
        stage.annotate(batch, beam_size)
        return divide(batch, batch.labels(MARKS) or Labels.blank(0), self.expansions)
