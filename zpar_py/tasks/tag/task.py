"""From words to tags."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data.arrays import Paths, cut
from zpar_py.data.sentence import Sentence
from zpar_py.data.spelling import Words
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import Backend
from zpar_py.engine.system import System
from zpar_py.tasks.base import Guide, Options, WordTask, with_new
from zpar_py.tasks.tag import system as tagger
from zpar_py.tasks.tagset import TagSet, collect_tags, fill_tags, tags_of, with_tags


class Tag(WordTask):
    """Each of `tags` has a value for each of the columns in `predicts`."""

    name = "tag"
    can_keep = True

    def __init__(self, lexicon: Lexicon | None, predicts: list[str], tags: list[list[str]]) -> None:
        self.lexicon, self.predicts, self.tags = lexicon, predicts, tags
        self.tagset = TagSet(predicts, tags)
        self.metrics = self.tag_columns = predicts
        self.trie = tagger.Trie(self.tagset.tags)
        self.values = np.array([None, *(prefix[-1] for prefix in self.trie.nodes[1:])], object)
        self.layout = self.trie.layout
        self.columns = (*Words.COLUMNS, *(Lexicon.WORD_COLUMNS if lexicon else ()))
        self.actions_for = lru_cache(10_000)(self._actions_for)

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Tag, list[Sentence]]:
        corpus = with_tags(corpus, options.tags)
        return Tag(options.lexicon, list(options.tags), collect_tags(corpus, options.tags)), corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Tag:
        return Tag(self.lexicon, self.predicts, with_new(self.tags, new.tags))

    def tables(self) -> dict[str, Any]:
        return {"predicts": self.predicts, "tags": self.tags}

    def describe(self) -> dict[str, Any]:
        return {name: sorted(values) for name, values in self.tagset.values.items()}

    def system(self, backend: Backend) -> System:
        return backend.twin(tagger.Tagger, self.trie)

    def unused_sections(self) -> set[str]:
        unused = {"lexicon": not self.lexicon, "columns": len(self.predicts) == 1}
        return {section for section in unused if unused[section]}

    def forget(self, sentence: Sentence) -> None:
        for name in self.predicts:
            setattr(sentence, name, None)

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        return self.lexicon.word_columns(view.hashes(view.folded)) if self.lexicon else {}

    def choices(self, sentences: list[Sentence], view: Words, guide: Guide) -> Paths | None:
        if not any(getattr(sentence, name) for name in self.predicts for sentence in sentences):
            return None
        given = [tag for sentence in sentences for tag in tags_of(sentence, self.predicts)]
        return Paths.of(list(map(self.actions_for, given)))

    def _actions_for(self, given: tagger.Tag) -> list[int]:
        tags = map(self.tagset.tags.__getitem__, self.tagset.limits(given))
        return sorted(set(self.trie.oracle(tags)))

    def oracle(self, sentence: Sentence) -> list[int]:
        return self.trie.oracle(tags_of(sentence, self.predicts))

    def annotate(
        self, sentences: list[Sentence], view: Words, paths: Paths, system: Any, guide: Guide
    ) -> None:
        for depth, column in enumerate(self.predicts):
            values = self.values.take(paths.actions[depth :: len(self.predicts)]).tolist()
            for sentence, tags in zip(sentences, cut(values, view.bounds)):
                fill_tags(sentence, column, tags)
