"""Puts the words of multi-word tokens in the place of those tokens."""

from __future__ import annotations

from itertools import chain

import numpy as np

from zpar_py.data.arrays import Ints, bounds_of, lengths, places_of
from zpar_py.data.batch import Batch
from zpar_py.data.text.tokens import places_in_token


def in_case_of(token: str, words: list[str]) -> list[str]:
    if token.isupper() and len(token) > 1:
        return [word.upper() for word in words]
    return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words


def expand(batch: Batch, expanded: dict[int, list[str]]) -> Ints:
    """Replace the tokens with these numbers. Returns the bounds of each token among the words."""
    tokens, places = batch.words, batch.places
    if not expanded:
        return np.arange(len(tokens.starts) + 1)
    numbers, counts = np.array(list(expanded)), np.ones(len(tokens.starts), np.int64)
    counts[numbers] = lengths(expanded.values())
    bounds, owners = bounds_of(counts), np.arange(len(counts)).repeat(counts)
    new, _ = places_of(bounds, numbers)
    words = tokens.take(owners).replaced(new, list(chain.from_iterable(expanded.values())))
    if places:
        _, starts, stops = places.take(numbers)
        forms = tokens.take(numbers).tolist()
        spans = map(places_in_token, expanded.values(), forms, starts.tolist(), stops.tolist())
        places = places.take(owners)
        places.starts[new], places.stops[new] = zip(*chain.from_iterable(spans))
    batch.put_words(words, bounds.take(batch.bounds), places)
    return bounds
