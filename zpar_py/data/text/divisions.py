"""Divides strings into words, and works out each different string only once."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zpar_py.data.arrays import Ints, Paths, bounds_of, lengths
from zpar_py.data.text import unicode
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import places_in_token
from zpar_py.data.twins import for_backend

MAX_CODES = 600_000  # of strings and their words; a cache that has more is dropped, at about 5 MB
TAB = ord("\t")

# From strings to the code points of their words, with a tab after each word. A string's words
# must depend on that string alone, and then no result depends on what a cache holds.
FindWords = Callable[[Strings], Paths]


class Divided(NamedTuple):
    """`bounds` are those of the strings among the words."""

    words: Strings
    places: Strings
    bounds: Ints


class DivisionCache:
    """One thread at a time may use it, and none after `find_words` has raised an error."""

    def __init__(self) -> None:
        self.words: dict[str, list[str]] = {}
        self.n_codes = 0

    def divide(
        self, strings: Strings, places: Strings, numbers: Ints, find_words: FindWords
    ) -> Divided:
        """Divide the strings with these numbers, in rising order, and leave the others whole.

        `places` has where each string stands. Words that do not spell it share its place.
        """
        keys = dict(zip(numbers.tolist(), strings.take(numbers).tolist()))
        if new := [key for key in dict.fromkeys(keys.values()) if key not in self.words]:
            for key, codes in zip(new, find_words(Strings.of(new)).lists()):
                self.words[key] = "".join(map(chr, codes)).split("\t")[:-1]
                self.n_codes += len(key) + 1 + len(codes)

        text, spans, spots, counts = strings.text, [], [], []
        for number, (start, stop, *place) in enumerate(np.c_[(*strings[1:], *places[1:])].tolist()):
            key = strings.text[start:stop]
            words = self.words[key] if number in keys else [key]
            spots += places_in_token(words, key, *place)
            counts.append(len(words))
            if "".join(words) == key:
                spans += places_in_token(words, key, start, stop)
                continue
            for word in words:
                spans.append((len(text), len(text) + len(word)))
                text += word + "\t"
        found = _strings(text, spans)
        is_in_place = places is strings and len(text) == len(strings.text)
        places = found if is_in_place else _strings(places.text, spots)
        return Divided(found, places, bounds_of(np.array(counts, np.int64)))


def _strings(text: str, spans: list[tuple[int, int]]) -> Strings:
    return Strings(text, *np.array(spans, np.int64).reshape(-1, 2).T.copy())


def as_codes(divisions: list[list[str]]) -> Paths:
    """What a `FindWords` returns for these lists of words."""
    texts = ["\t".join([*words, ""]) for words in divisions]
    return Paths(unicode.codes_of("".join(texts)).view(np.int32), bounds_of(lengths(texts)))


def divide(
    idle: list[DivisionCache],
    backend: str,
    strings: Strings,
    places: Strings,
    numbers: Ints,
    find_words: FindWords,
) -> Divided:
    """With one of the `idle` caches, or a new one, so that threads need no lock."""
    try:
        cache = idle.pop()
    except IndexError:
        cache = for_backend(DivisionCache, backend)()
    divided = cache.divide(strings, places, numbers, find_words)
    if cache.n_codes <= MAX_CODES:
        idle.append(cache)
    return divided
