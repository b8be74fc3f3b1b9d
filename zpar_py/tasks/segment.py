"""From raw text to words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.arrays import Ints
from zpar_py.backends import Backend
from zpar_py.columns import unicode
from zpar_py.columns.characters import Characters
from zpar_py.columns.lexicon import Lexicon
from zpar_py.sentence import Sentence
from zpar_py.systems import segmenter
from zpar_py.systems.base import System
from zpar_py.tasks import surface
from zpar_py.tasks.base import Actions, Options, Task


class Segment(Task[Characters]):
    """Finds words. `is_spaced` says that the language puts spaces between most of them.

    `whole_runs` keeps numbers and runs of Latin letters whole. Chinese needs that, but a language
    in the Latin script must be free to cut them, as in "can" and "not".
    """

    name = "segment"
    metrics = ("word_f1",)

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

    def view(self, sentences: list[Sentence], rules: bool) -> Characters:
        return Characters(list(map(surface.raw_text, sentences)), rules, self.whole_runs)

    def own_columns(
        self, sentences: list[Sentence], view: Characters, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        return self.lexicon.character_columns(view) if self.lexicon else {}

    def oracle(self, sentence: Sentence) -> list[int]:
        return segmenter.oracle(sentence.words)

    def annotate(
        self, sentences: list[Sentence], view: Characters, actions: Actions, system: Any
    ) -> None:
        self.set_words(sentences, view, actions)

    def set_words(
        self, sentences: list[Sentence], view: Characters, actions: Actions
    ) -> tuple[Actions, Ints]:
        """Replace all annotation by words. Returns the action that began each, and their bounds."""
        stops = view.bounds[1:][np.diff(view.bounds) > 0]
        actions = np.delete(actions, stops + np.arange(len(stops)))  # the closing steps
        starts_word = actions != segmenter.APP
        found, bounds = view.words(starts_word)
        for sentence, words in zip(sentences, found):
            if sentence.words:
                sentence.text = surface.raw_text(sentence)
                sentence.upos = sentence.xpos = sentence.feats = None
                sentence.heads = sentence.labels = sentence.multiwords = None
                if sentence._source and sentence._source.format in ("conllu", "conllx"):
                    sentence._source = sentence._source._replace(kept=None)  # the old words' rows
            sentence.words = words
        return actions.take(np.flatnonzero(starts_word)), bounds


def writing_of(examples: list[Sentence]) -> tuple[bool, bool]:
    """The values of `whole_runs` and `is_spaced` that suit a corpus."""
    codes, kinds = unicode.encode("".join(map(surface.raw_text, examples)))
    n_spaces = int(np.count_nonzero(kinds == unicode.SPACE))
    n_latin = int(np.count_nonzero(unicode.TRAITS.take(codes) & unicode.LATIN))
    return 2 * n_latin <= len(codes) - n_spaces, 3 * n_spaces > sum(map(len, examples))
