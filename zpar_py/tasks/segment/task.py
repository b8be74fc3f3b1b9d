"""From raw text to words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data import unicode
from zpar_py.data.arrays import Ints, Paths
from zpar_py.data.characters import Characters
from zpar_py.data.sentence import BLANK, Sentence, split_words
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import Backend
from zpar_py.engine.system import System
from zpar_py.tasks import surface
from zpar_py.tasks.base import Guide, Options, Task
from zpar_py.tasks.segment import system as segmenter


class Segment(Task[Characters]):
    """Finds words. `is_spaced` says that the language puts spaces between most of them.

    `whole_runs` keeps numbers and runs of Latin letters whole. Chinese needs that, but a language
    in the Latin script must be free to cut them, as in "can" and "not".
    """

    name = "segment"
    can_keep = True
    metrics: Sequence[str] = ("word_f1",)

    def __init__(self, lexicon: Lexicon | None, whole_runs: bool, is_spaced: bool) -> None:
        self.lexicon = lexicon
        self.whole_runs, self.is_spaced = whole_runs, is_spaced
        self.layout = segmenter.LAYOUT
        self.columns = (*Characters.COLUMNS, *(Lexicon.CHARACTER_COLUMNS if lexicon else ()))

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Segment, list[Sentence]]:
        examples = [example for sentence in corpus for example in surface.examples(sentence)]
        return Segment(options.lexicon, *writing_of(examples)), examples

    def tables(self) -> dict[str, Any]:
        return {"whole_runs": self.whole_runs, "is_spaced": self.is_spaced}

    def system(self, backend: Backend) -> System:
        return backend.twin(segmenter.Segmenter, self.layout)

    def unused_sections(self) -> set[str]:
        unused = set() if self.lexicon else {"lexicon", "lexicon_tags"}
        return unused if self.is_spaced else unused | {"spaces"}

    def forget(self, sentence: Sentence) -> None:
        if sentence.words:
            sentence.text, sentence.words = surface.raw_text(sentence), []
            sentence.upos = sentence.xpos = sentence.feats = None
            sentence.heads = sentence.labels = sentence.multiwords = None
            if sentence._source and sentence._source.format in ("conllu", "conllx"):
                sentence._source = sentence._source._replace(kept=None)  # the old words' rows

    def view(self, sentences: list[Sentence], guide: Guide) -> Characters:
        texts = [_spaced(s.words) if s.words else s.text or "" for s in sentences]
        view = Characters(texts, guide.rules, self.whole_runs)
        if guide.dictionary:
            guide.dictionary.impose(view, self.is_spaced)
        if any(has_words := [bool(sentence.words) for sentence in sentences]):
            is_free = ~view.settle(has_words)[view.entries[0]]
            view.entries = view.entries[0][is_free], view.entries[1][is_free]
        return view

    def own_columns(
        self, sentences: list[Sentence], view: Characters, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        return self.lexicon.character_columns(view) if self.lexicon else {}

    def as_example(self, gold: Sentence) -> Sentence:
        (example,) = surface.examples(gold, cuts=False)
        return example

    def oracle(self, sentence: Sentence) -> list[int]:
        return segmenter.oracle(sentence.words)

    def annotate(
        self, sentences: list[Sentence], view: Characters, paths: Paths, system: Any, guide: Guide
    ) -> None:
        self.set_words(sentences, view, paths)

    def set_words(
        self, sentences: list[Sentence], view: Characters, paths: Paths
    ) -> tuple[Ints, Ints]:
        """Returns the action that began each word, and the bounds of the sentences in words."""
        actions = np.delete(paths.actions, paths.bounds[1:] - 1)  # the closing steps
        starts_word = actions != segmenter.APP
        found, bounds = view.words(starts_word)
        for sentence, words in zip(sentences, found):
            sentence.words = sentence.words or words
        return actions.take(np.flatnonzero(starts_word)).astype(np.int64), bounds


def _spaced(words: list[str]) -> str:
    """Text whose whitespace divides it into as many words."""
    return " ".join("".join(split_words(word)) or BLANK for word in words)


def writing_of(examples: list[Sentence]) -> tuple[bool, bool]:
    """The values of `whole_runs` and `is_spaced` that suit a corpus."""
    codes, kinds = unicode.encode("".join(map(surface.raw_text, examples)))
    n_spaces = int(np.count_nonzero(kinds == unicode.SPACE))
    n_latin = int(np.count_nonzero(unicode.TRAITS.take(codes) & unicode.LATIN))
    return 2 * n_latin <= len(codes) - n_spaces, 3 * n_spaces > sum(map(len, examples))
