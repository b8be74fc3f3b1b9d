"""From words to tags."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.arrays import cut
from zpar_py.backends import Backend
from zpar_py.columns.lexicon import Lexicon
from zpar_py.columns.words import Words
from zpar_py.sentence import Sentence
from zpar_py.systems import tagger
from zpar_py.systems.base import System
from zpar_py.tasks.base import Actions, Options, Task
from zpar_py.tasks.tagset import TagSet, collect_tags, set_tags, tags_of, with_tags


class Tag(Task[Words]):
    """Each of `tags` has a value for each of the columns in `predicts`."""

    name = "tag"

    def __init__(self, lexicon: Lexicon | None, predicts: list[str], tags: list[list[str]]) -> None:
        self.lexicon, self.predicts, self.tags = lexicon, predicts, tags
        self.tagset = TagSet(predicts, tags)
        self.metrics = predicts
        self.trie = tagger.Trie(self.tagset.tags)
        self.values = np.array([None, *(prefix[-1] for prefix in self.trie.nodes[1:])], object)
        self.layout = self.trie.layout
        self.columns = (*Words.COLUMNS, *(Lexicon.WORD_COLUMNS if lexicon else ()))

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Tag, list[Sentence]]:
        corpus = with_tags(corpus, options.tags)
        return Tag(options.lexicon, list(options.tags), collect_tags(corpus, options.tags)), corpus

    def tables(self) -> dict[str, Any]:
        return {"predicts": self.predicts, "tags": self.tags}

    def describe(self) -> dict[str, Any]:
        return {name: sorted(values) for name, values in self.tagset.values.items()}

    def system(self, backend: Backend) -> System:
        return backend.twin(tagger.Tagger, self.trie)

    def unused_sections(self) -> set[str]:
        unused = {"lexicon": not self.lexicon, "columns": len(self.predicts) == 1}
        return {section for section in unused if unused[section]}

    def view(self, sentences: list[Sentence], rules: bool) -> Words:
        return Words([sentence.words for sentence in sentences])

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        return self.lexicon.word_columns(view.hashes(view.folded)) if self.lexicon else {}

    def oracle(self, sentence: Sentence) -> list[int]:
        return self.trie.oracle(tags_of(sentence, self.predicts))

    def annotate(
        self, sentences: list[Sentence], view: Words, actions: Actions, system: Any
    ) -> None:
        for depth, column in enumerate(self.predicts):
            values = self.values.take(actions[depth :: len(self.predicts)]).tolist()
            for sentence, tags in zip(sentences, cut(values, view.bounds)):
                set_tags(sentence, column, tags)
