"""Divides paragraphs into sentences and tokens, as the marks of their pieces say."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import chain

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, bounds_of, lengths, places_of, totals
from zpar_py.data.batch import Batch
from zpar_py.data.columns import Labels, Multiwords
from zpar_py.data.sentence import Sentence
from zpar_py.data.strings import Strings
from zpar_py.tasks.split.marks import EXPANDS, PART, SENTENCE


def divide(paragraphs: Batch, marks: Labels, expansions: Mapping[str, list[str]]) -> Batch:
    """A batch of the sentences, whose texts tile those of the paragraphs."""
    pieces = paragraphs.words
    opens = np.zeros(len(marks.numbers) + 1, np.bool_)
    if paragraphs.constraints.split_sentences:
        opens[:-1] = marks.where(lambda mark: mark.startswith(SENTENCE))
        opens[pieces.starts.searchsorted(_line_breaks(paragraphs.texts))] = True
    opens[paragraphs.bounds] = True
    expanded = _expanded(
        paragraphs, np.flatnonzero(marks.where(lambda m: m.endswith(EXPANDS))), expansions
    )
    words, word_bounds = _words(pieces, expanded)

    continues = marks.where(PART.__eq__) & ~opens[:-1]
    continues[1:] &= pieces.starts[1:] == pieces.stops[:-1]
    is_single = np.diff(word_bounds) == 1
    continues[1:] &= is_single[1:] & is_single[:-1]
    token_bounds = np.flatnonzero(np.append(~continues, True))
    several = np.flatnonzero(np.diff(word_bounds.take(token_bounds)) > 1)
    firsts, stops = token_bounds.take(several), token_bounds.take(several + 1)
    forms = Strings(pieces.text, pieces.starts.take(firsts), pieces.stops.take(stops - 1))

    batch, first_pieces = _sentences(paragraphs, opens[:-1])
    batch.put_words(words, word_bounds.take(np.append(first_pieces, len(pieces.starts))))
    batch.put(
        layers.MULTIWORDS, Multiwords(forms, word_bounds.take(firsts), word_bounds.take(stops))
    )
    return batch


def _line_breaks(texts: Strings) -> list[int]:
    """Where the texts themselves hold a line break, and perhaps where they end."""
    if texts.text.count("\n") <= len(texts.starts) and texts.text.endswith("\n"):
        return []
    return [match.start() for match in re.finditer("\n", texts.text)]


def _expanded(
    paragraphs: Batch, numbers: Ints, expansions: Mapping[str, list[str]]
) -> dict[int, list[str]]:
    """The words of those pieces that the table knows, unless a user's dictionary has them."""
    dictionary = paragraphs.constraints.dictionary
    return {
        number: _in_case_of(piece, expansions[piece.lower()])
        for number, piece in zip(numbers.tolist(), paragraphs.words.take(numbers).tolist())
        if expansions.get(piece.lower()) and not (dictionary and piece in dictionary.tags)
    }


def _in_case_of(token: str, words: list[str]) -> list[str]:
    if token.isupper() and len(token) > 1:
        return [word.upper() for word in words]
    return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words


def _words(pieces: Strings, expanded: dict[int, list[str]]) -> tuple[Strings, Ints]:
    """The words, and the bounds of each piece among them."""
    if not expanded:
        return pieces, np.arange(len(pieces.starts) + 1)
    counts = np.ones(len(pieces.starts), np.int64)
    counts[list(expanded)] = lengths(expanded.values())
    bounds = bounds_of(counts)
    places, _ = places_of(bounds, np.array(list(expanded)))
    repeated = pieces.take(np.repeat(np.arange(len(counts)), counts))
    return repeated.replaced(places, list(chain.from_iterable(expanded.values()))), bounds


def _sentences(paragraphs: Batch, opens: Flags) -> tuple[Batch, Ints]:
    """The sentences as texts, and the first piece of each. A blank paragraph stays as one."""
    whole, pieces = paragraphs.texts, paragraphs.words
    counts = totals(opens, paragraphs.bounds)
    input_bounds = bounds_of(np.maximum(counts, 1))
    owners = np.repeat(np.arange(len(counts)), np.maximum(counts, 1))
    first_pieces, starts = paragraphs.bounds.take(owners), whole.starts.take(owners)
    first_pieces[counts.take(owners) > 0] = np.flatnonzero(opens)
    later = np.flatnonzero(first_pieces > paragraphs.bounds.take(owners))
    starts[later] = pieces.starts.take(first_pieces.take(later))
    stops = whole.stops.take(owners)
    stops[later - 1] = starts.take(later)
    texts = Strings(whole.text, starts, stops)

    def make_sentences() -> list[Sentence]:
        parents = map(paragraphs.originals().__getitem__, owners.tolist())
        offsets = (starts - whole.starts.take(owners)).tolist()
        return [
            Sentence([], text=text, start=parent.start + offset, _source=parent._source)
            for parent, text, offset in zip(parents, texts.tolist(), offsets)
        ]

    batch = paragraphs.beside(Batch.of_texts(texts, make_sentences))
    batch.is_raw, batch.input_bounds = False, input_bounds
    return batch, first_pieces
