"""The full stop after an abbreviation, which may end the sentence too.

A tokeniser that reads one run cannot tell, so it always leaves the stop on such a word. Once the
sentences are known, a last word loses its stop again, unless it is one of those that keep it there.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from zpar_py.data.arrays import Ints
from zpar_py.data.batch import Batch
from zpar_py.data.sentence import Sentence
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import word_places
from zpar_py.tasks.base.options import Option
from zpar_py.tasks.split.marks import EXPANSIONS, MARKS, SENTENCE

READS_RUNS = Option("reads_runs", "in fine-tuning, the old rules, or false for another tokeniser")
MIN_INSIDE = 0.2  # uses inside sentences for each at an end, for the stop to stay on the word
_INITIALS = re.compile(r"(?:[^\W\d_]\.)+")
_DIGIT = re.compile(r"\d")


class Stops:
    """How some passages from `marked` treat the full stop after each word."""

    def __init__(self, passages: list[Sentence], listed: Sequence[str]) -> None:
        self.listed = {each for word in listed for each in (word, word[0].upper() + word[1:])}
        self.n_words = Counter(word for passage in passages for word in passage.words)
        # By the word with its stop, whether the two are cut apart, and whether they are last.
        self.counts: Counter[tuple[str, bool, bool]] = Counter()
        for passage in passages:
            for _, word, is_cut, is_last in _dotted(passage):
                self.counts[_DIGIT.sub("0", word), is_cut, is_last] += 1

    def stays_on(self, word: str) -> bool:
        """Whether the tokeniser is to leave this word its stop."""
        if word in self.listed or _INITIALS.fullmatch(word):
            return True
        word, counts = _DIGIT.sub("0", word), self.counts
        n_last = counts[word, True, True]
        return counts[word, False, False] > max(counts[word, True, False], MIN_INSIDE * n_last, 1)

    def attached(self, passage: Sentence) -> Sentence:
        """The passage as the tokeniser is to cut it."""
        numbers = [i for i, word, is_cut, _ in _dotted(passage) if is_cut and self.stays_on(word)]
        if not numbers:
            return passage
        words, layers = list(passage.words), {k: list(passage.get(k)) for k in (MARKS, EXPANSIONS)}
        for i in reversed(numbers):
            words[i] += words.pop(i + 1)
            for values in layers.values():
                del values[i + 1]
        return replace(passage, words=words, layers=layers)

    def kept_at_ends(self) -> list[str]:
        """Abbreviations, but for one initial, ordinary words, and most that the corpus cuts."""
        counts, seen = self.counts, {word for word, is_cut, _ in self.counts if not is_cut}
        return sorted(
            word
            for word in seen | self.listed
            if len(word) > 2 and word[0].isalpha() and self.stays_on(word)
            if _INITIALS.fullmatch(word)
            or counts[word, True, True] <= counts[word, False, True] + 2
            if self.n_words[word[:-1].lower()]
            <= self.n_words[word] + self.n_words[word.lower()] + 2
        )


def _dotted(passage: Sentence) -> Iterator[tuple[int, str, bool, bool]]:
    """Each word that starts a run and has a full stop: its number, and the keys of `counts`."""
    words, marks = passage.words, passage.get(MARKS)
    if not marks or passage.text is None:
        return
    places = word_places(words, None, passage.text, 0)
    for i, word in enumerate(words):
        is_cut = words[i + 1 : i + 2] == ["."] and places[i][1] == places[i + 1][0]
        if not word[0].isalnum() or is_cut == word.endswith("."):
            continue
        if passage.text[: places[i][0]][-1:].strip() in "([\"“‘'":
            after = i + 1 + is_cut
            while after < len(words) and marks[after] != SENTENCE and words[after] in ")]\"”’'":
                after += 1
            yield i, word + "." * is_cut, is_cut, marks[after : after + 1] in ([], [SENTENCE])


def cut_off(batch: Batch, numbers: Ints) -> None:
    """Make a word of the last character of each of these words, but for a dictionary's."""
    if dictionary := batch.constraints.dictionary:
        numbers = numbers[[w not in dictionary.tags for w in batch.words.take(numbers).tolist()]]
    owners = np.sort(np.concatenate((np.arange(batch.bounds[-1]), numbers)))
    new = numbers + np.arange(1, len(numbers) + 1)

    def cut(strings: Strings) -> Strings:
        strings = strings.take(owners)
        strings.starts[new] = strings.stops[new - 1] = strings.stops[new] - 1
        return strings

    words, places = cut(batch.words), batch.places
    places = words if places is batch.words else places and cut(places)
    batch.put_words(words, owners.searchsorted(batch.bounds), places)
