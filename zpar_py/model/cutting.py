"""A text as a plain list of words, by the shortest way through the stages that find them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from zpar_py.data import layers
from zpar_py.data.batch import Batch
from zpar_py.data.constraints import Constraints
from zpar_py.data.text.folding import simplified
from zpar_py.data.text.strings import Strings, to_lists
from zpar_py.data.text.tokens import split_words
from zpar_py.data.text.unicode import is_unspaced
from zpar_py.data.twins import for_backend
from zpar_py.data.wordlists.compounds import MAX_LENGTH, Compounds, Joiner
from zpar_py.data.wordlists.dictionary import Dictionary
from zpar_py.errors import InputError
from zpar_py.files import StrPath
from zpar_py.formats.word_lists import WordList
from zpar_py.model.run import check_length, stages_for
from zpar_py.model.stage import Stage

INNER_LENGTHS = (2, 3)  # of the words that a search index wants from inside longer ones


class Cutter:
    """`Model.cut` describes it."""

    def __init__(
        self, stages: Sequence[Stage], dictionary: Dictionary | None, compounds: Compounds | None
    ) -> None:
        if layers.WORDS in stages[0].task.reads:
            raise InputError("cut needs a model that finds words, and this one is given them")
        # With spaces, whether a full stop is a word depends on whether it ends a sentence.
        is_spaced = getattr(stages[0].task, "is_spaced", False)
        self.stages = stages_for(stages, layers.TOKENISATION if is_spaced else [layers.WORDS])
        self.backend, self.constraints = stages[0].backend.name, Constraints(True, dictionary)
        self.dictionary, self.compounds = dictionary, compounds
        self.to_lists = for_backend(to_lists, self.backend)
        self.joiner = for_backend(Joiner, self.backend)(compounds) if compounds else None

    def cut(self, text: str) -> list[str]:
        if not isinstance(text, str):
            raise InputError(f"cut takes one text, not {text!r:.60}")
        check_length(text)
        batch = Batch.of_texts(Strings.of([text]), self.backend)
        batch.constraints = self.constraints
        for stage in self.stages:
            batch = stage.task.run(stage, batch, None)
        words = batch.words
        if self.joiner is None:
            return self.to_lists(words, np.array([0, len(words.starts)]))[0]
        if self.dictionary is None:
            return self.joiner.join(words, batch.places or words, None)
        entries = self.dictionary.plain
        is_entry = batch.forms().where(lambda word: simplified(word) in entries)
        joined = self.joiner.join(words, batch.places or words, is_entry)
        if not self.dictionary.splits:
            return joined
        return [part for word in joined for part in _divided(word, self.dictionary)]

    def with_inner_words(self, words: list[str]) -> list[str]:
        """Each word comes after the listed words inside it, as in jieba's search mode."""
        found: list[str] = []
        for word in words:
            if len(word) > INNER_LENGTHS[0] and is_unspaced(word):
                lengths = (n for n in INNER_LENGTHS if n < len(word))
                inner = (word[i : i + n] for n in lengths for i in range(len(word) - n + 1))
                found += filter(self._is_listed, inner)
            found.append(word)
        return found

    def _is_listed(self, word: str) -> bool:
        if self.dictionary and simplified(word) in self.dictionary.plain_splits:
            return False
        if self.dictionary and simplified(word) in self.dictionary.plain:
            return True
        return self.compounds is not None and word in self.compounds


def _divided(word: str, dictionary: Dictionary) -> Iterator[str]:
    """A string that the dictionary denies to be a word is no compound either."""
    parts = None if word in dictionary.tags else dictionary.plain_splits.get(simplified(word))
    for part in parts or [word]:
        yield word[: len(part)]
        word = word[len(part) :]


def compounds_of(given: StrPath | Iterable[str], encoding: str) -> Compounds | None:
    if isinstance(given, str | os.PathLike):
        entries = WordList(os.fspath(given), encoding).entries(has_phrases=False)
        place = f"{os.fspath(given)}, line"
        numbered = [(entry.number, entry.word) for entry in entries if entry.frequency != 0]
    else:
        place, numbered = "compound", list(enumerate(given, 1))
    for number, word in numbered:
        if not isinstance(word, str) or split_words(word) != [word] or len(word) > MAX_LENGTH:
            cause = f"is not a word of 1 to {MAX_LENGTH} characters without whitespace"
            raise InputError(f"{place} {number}: {word!r:.60} {cause}")
    words = [word for _, word in numbered if len(word) > 1]  # one character joins nothing
    return Compounds.of(words) if words else None
