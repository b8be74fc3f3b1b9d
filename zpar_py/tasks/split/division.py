"""Divides paragraphs into sentences and tokens, as the marks of their pieces say."""

from __future__ import annotations

from functools import partial

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, bounds_of, sizes_of
from zpar_py.data.batch import Batch
from zpar_py.data.batch.columns import Deferred, Labels, Multiwords, Values
from zpar_py.data.text import unicode
from zpar_py.data.text.line_breaks import without_breaks
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import INNER_SPACES
from zpar_py.data.wordlists.sealed import SealedLists
from zpar_py.tasks.split.marks import EXPANDS, JOINED, PART
from zpar_py.tasks.split.multiwords import expand, in_case_of


def divide(paragraphs: Batch, marks: Labels, opens: Flags, expansions: SealedLists) -> Batch:
    """A batch of the sentences, whose texts tile those of the paragraphs.

    `opens` flags the pieces that start a sentence.
    """
    if JOINED in marks.vocabulary.names:
        starts_token = _join(paragraphs, marks.where(JOINED.__eq__))
        marks, opens = marks._replace(numbers=marks.numbers[starts_token]), opens[starts_token]
    pieces, has_wraps = _pieces(paragraphs)
    opens = _with_firsts(paragraphs, opens & paragraphs.constraints.split_sentences)
    expanded = _expanded(
        paragraphs, np.flatnonzero(marks.where(lambda m: m.endswith(EXPANDS))), expansions
    )
    batch = sentences(paragraphs, opens)
    word_bounds = expand(batch, expanded)

    continues = marks.where(PART.__eq__) & ~opens
    continues[1:] &= pieces.starts[1:] == pieces.stops[:-1]
    is_single = np.diff(word_bounds) == 1
    continues[1:] &= is_single[1:] & is_single[:-1]
    token_bounds = np.flatnonzero(np.append(~continues, True))
    several = np.flatnonzero(np.diff(word_bounds.take(token_bounds)) > 1)
    firsts, stops = token_bounds.take(several), token_bounds.take(several + 1)
    forms = Strings(pieces.text, pieces.starts.take(firsts), pieces.stops.take(stops - 1))
    if has_wraps and (mended := without_breaks(forms)).text != forms.text:
        forms, batch.places = mended, None  # the parts of such a token share its place
    batch.put(
        layers.MULTIWORDS, Multiwords(forms, word_bounds.take(firsts), word_bounds.take(stops))
    )
    return batch


def _pieces(paragraphs: Batch) -> tuple[Strings, bool]:
    """As they stand in the text, and whether a line break interrupts any."""
    pieces = paragraphs.places or paragraphs.words
    return pieces, pieces is not paragraphs.words


def _join(paragraphs: Batch, joins: Flags) -> Flags:
    """Join the flagged pieces to those before them, where just a space lies between.

    A dictionary's words stay as they are. Returns which pieces start a token.
    """
    (pieces, has_wraps), dictionary = _pieces(paragraphs), paragraphs.constraints.dictionary
    joins[1:] &= pieces.starts[1:] == pieces.stops[:-1] + 1
    joins &= np.isin(
        unicode.codes_of(pieces.text).take(pieces.starts - 1), [*map(ord, INNER_SPACES)]
    )
    if dictionary:
        is_listed = paragraphs.forms().where(dictionary.tags.__contains__)
        joins[1:] &= ~(is_listed[1:] | is_listed[:-1])
    joins[paragraphs.bounds[paragraphs.bounds < len(joins)]] = False
    firsts = np.flatnonzero(~joins)
    stops = pieces.stops.take(np.append(firsts, len(joins))[1:] - 1)
    joined = Strings(pieces.text, pieces.starts.take(firsts), stops)
    words = without_breaks(joined) if has_wraps else joined
    paragraphs.put_words(words, firsts.searchsorted(paragraphs.bounds), joined)
    return ~joins


def _expanded(paragraphs: Batch, numbers: Ints, expansions: SealedLists) -> dict[int, list[str]]:
    """The words of those pieces that the table knows, unless a user's dictionary has them."""
    dictionary = paragraphs.constraints.dictionary
    return {
        number: in_case_of(piece, expansions[piece.lower()])
        for number, piece in zip(numbers.tolist(), paragraphs.words.take(numbers).tolist())
        if expansions[piece.lower()] and not (dictionary and piece in dictionary.tags)
    }


def _with_firsts(paragraphs: Batch, opens: Flags) -> Flags:
    opens = np.concatenate((opens, [False]))
    opens[paragraphs.bounds] = True
    return opens[:-1]


def undivided(paragraphs: Batch) -> Batch:
    """What `sentences` gives where each paragraph is one, at a tenth of the cost."""
    batch = paragraphs.beside(Batch.of_texts(paragraphs.texts))
    batch.is_raw, batch.input_bounds = False, np.arange(batch.size + 1)
    batch.put_words(paragraphs.words, paragraphs.bounds, paragraphs.places)
    batch.source = paragraphs.source
    for layer in (layers.START, layers.SOURCE):
        batch.put(layer, paragraphs.columns.get(layer))
    return batch


def sentences(paragraphs: Batch, opens: Flags) -> Batch:
    """The sentences, with the pieces as their words. A blank paragraph stays as one."""
    whole, pieces, opens = paragraphs.texts, _pieces(paragraphs)[0], _with_firsts(paragraphs, opens)
    counts = sizes_of(opens.nonzero()[0].searchsorted(paragraphs.bounds))
    if counts.max(initial=0) <= 1:
        return undivided(paragraphs)
    input_bounds = bounds_of(np.maximum(counts, 1))
    owners = np.repeat(np.arange(len(counts)), np.maximum(counts, 1))
    first_pieces, starts = paragraphs.bounds.take(owners), whole.starts.take(owners)
    first_pieces[counts.take(owners) > 0] = np.flatnonzero(opens)
    later = np.flatnonzero(first_pieces > paragraphs.bounds.take(owners))
    starts[later] = pieces.starts.take(first_pieces.take(later))
    stops = whole.stops.take(owners)
    stops[later - 1] = starts.take(later)

    batch = paragraphs.beside(Batch.of_texts(Strings(whole.text, starts, stops)))
    batch.is_raw, batch.input_bounds, batch.source = False, input_bounds, paragraphs.source
    batch.put_words(paragraphs.words, np.append(first_pieces, len(opens)), paragraphs.places)
    batch.put(layers.START, Values(starts + (paragraphs.starts() - whole.starts).take(owners)))
    if sources := paragraphs.columns.get(layers.SOURCE):
        batch.put(
            layers.SOURCE, Values(Deferred(partial(sources.lists, paragraphs.bounds)).take(owners))
        )
    return batch
