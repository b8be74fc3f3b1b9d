"""Reads plain CoNLL-U a batch at a time. `reader` defines the result, and reads all the rest."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, bounds_of, sizes_of
from zpar_py.data.batch import Batch
from zpar_py.data.batch.columns import NO_HEAD, Deferred, Labels, Numbers, Objects, Values
from zpar_py.data.sentence import Sentence, Source
from zpar_py.data.text import unicode
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import Token
from zpar_py.errors import InputError
from zpar_py.formats.conll import entities, plus, reader
from zpar_py.formats.conll.remainder import Remainder
from zpar_py.formats.io.streams import SPOILED, TRAILING_SPACES, Lines, Part

MIN_LINES = 6_000  # of a batch, unless the file ends or pauses
_LAYERS = (layers.LEMMAS, *layers.TAGS, *layers.ARCS)  # in the columns from LEMMA to DEPREL
_TRAILING_CODES = unicode.codes_of(TRAILING_SPACES)
_read = partial(reader.read, format="conllu")


def read_batches(file: Lines, backend: str) -> Iterator[Batch | list[Sentence]]:
    names = plus.STANDARD
    for part in _whole_sentences(file):
        text = part.text()
        headers = [*filter(plus.is_header, part.lines)] if plus.KEY in text else []
        layouts = {names, *(plus.names_after([line], names) for line in headers)}
        batch = _batch(part, text, backend) if layouts == {plus.STANDARD} else None
        yield batch or list(_read(part, names=names))
        names = plus.names_after(headers, names)


def _whole_sentences(file: Lines) -> Iterator[Part]:
    first, stop = 1, 0
    held: list[str] = []
    try:
        for lines in file.batches():
            held += lines
            stop = _last_end(held, len(held) - len(lines)) or stop
            if stop >= MIN_LINES or (stop and file.pauses_after(file.n_lines)):
                yield Part(file, first, held[:stop])
                first, held, stop = first + stop, held[stop:], 0
    except InputError:  # an error in the lines before it must come first
        if stop:
            yield Part(file, first, held[:stop])
        raise
    if held:
        yield Part(file, first, held)


def _last_end(lines: list[str], first: int) -> int:
    """The place after the last blank line from `first` on that ends a sentence, or else 0."""
    for i in reversed(range(max(first, 1), len(lines))):
        if not lines[i].rstrip(TRAILING_SPACES):
            before = lines[i - 1].rstrip(TRAILING_SPACES)
            if before and before[0] != "#":
                return i + 1
    return 0


def _batch(part: Part, text: str, backend: str) -> Batch | None:
    """None unless the lines are well formed, and spaced just as the writer would space them."""
    text += "\n" if part.lines[-1] else ""
    table = None if SPOILED in text else _rows(text)
    if table is None:
        return None
    edges, row_bounds, lines = table
    rows = Strings(text, edges[0] + 1, edges[-1])

    def cells(column: int) -> Strings:
        return Strings(text, edges[column] + 1, edges[column + 1])

    ids = _numbers(Labels.of_strings(cells(reader.ID), backend))
    is_word = ids > 0
    bounds = bounds_of(is_word).take(row_bounds)
    if not sizes_of(bounds).all() or not np.array_equal(ids[is_word], word_ids(bounds)):
        return None
    if (multiwords := _multiwords(rows, is_word, bounds, row_bounds)) is None:
        return None
    edges = edges.compress(is_word, axis=1)
    columns = {
        layer: Labels.of_strings(cells(column), backend)
        for column, layer in enumerate(_LAYERS, reader.LEMMA)
    }
    numerals = columns.pop(layers.HEADS)
    numbers, lacks_head, sizes = _numbers(numerals), numerals.is_blank(), sizes_of(bounds)
    if not (lacks_head | (numbers >= 0) & (numbers <= sizes.repeat(sizes))).all():
        return None
    heads = Numbers(np.where(lacks_head, NO_HEAD, numbers), bool(lacks_head.any()))
    deps, misc = cells(reader.DEPS), Labels.of_strings(cells(reader.MISC), backend)
    arcs = (heads, columns[layers.LABELS]) if (deps.stops - deps.starts > 1).any() else None
    others = _other_lines(rows, is_word, bounds, row_bounds)
    rest = Remainder(np.ones(len(sizes), np.bool_), *others, deps, misc, arcs)

    batch = Batch.of_words(cells(reader.FORM), bounds, columns, backend)
    batch.put(layers.HEADS, None if lacks_head.all() else heads)
    batch.put(layers.MULTIWORDS, Objects(multiwords) if any(multiwords) else None)
    batch.put(layers.ENTITIES, entities.read(misc, batch))
    batch.source = Source(part.name, part.first, "conllu", rest)
    _defer(batch, rest, part.name, lines + part.first)
    return batch


def _other_lines(
    rows: Strings, is_word: Flags, bounds: Ints, row_bounds: Ints
) -> tuple[Strings, Strings, Strings]:
    """The `comments`, `before` and `after` of a `Remainder`."""
    text, words = rows.text, rows.take(is_word)
    starts, stops = rows.starts.take(row_bounds[:-1]), rows.stops.take(row_bounds[1:] - 1) + 1
    after_previous = np.append(0, words.stops[:-1] + 1)
    after_previous[bounds[:-1]] = starts
    return (
        Strings(text, np.append(0, stops[:-1] + 1), starts),
        Strings(text, after_previous, words.starts),
        Strings(text, words.stops.take(bounds[1:] - 1) + 1, stops),
    )


def _defer(batch: Batch, rest: Remainder, path: str, lines: Ints) -> None:
    """Give the batch the texts and the sources, which writing CoNLL-U does without."""
    words, bounds, multiwords = batch.words, batch.bounds, batch.objects(layers.MULTIWORDS)
    blocks = Deferred(lambda: rest.blocks(bounds))

    def texts() -> list[str | None]:
        return list(map(reader.text_of, blocks.tolist(), words.lists(bounds), multiwords))

    def sources() -> list[Source]:
        return [Source(path, n, "conllu", kept) for n, kept in zip(lines.tolist(), blocks.tolist())]

    batch.put(layers.TEXT, Values(Deferred(texts)))
    batch.put(layers.SOURCE, Values(Deferred(sources)))


def _rows(text: str) -> tuple[Ints, Ints, Ints] | None:
    """The rows' edges, the sentences' bounds in rows, and the line that each starts at, from 0.

    A row's edges are the places just before each cell, and the place after the last.
    """
    codes = unicode.codes_of(text)
    marks = np.flatnonzero(codes <= ord("\n"))  # tabs, line breaks and rare control characters
    kinds = codes.take(marks)
    ends = np.flatnonzero(kinds == ord("\n"))
    stops = marks.take(ends)
    starts = np.append(0, stops[:-1] + 1)
    is_blank, is_comment = starts == stops, codes.take(starts) == ord("#")
    is_row = ~(is_blank | is_comment)
    follows_row = np.append(False, is_row[:-1])
    if (
        kinds.min() < ord("\t")
        or (is_blank & ~follows_row | is_comment & follows_row).any()
        or np.isin(codes.take(stops - 1), _TRAILING_CODES).any()
        or (np.diff(ends, prepend=-1)[is_row] != reader.N_COLUMNS).any()
    ):
        return None
    edges = marks.take(ends[is_row] + np.arange(-reader.N_COLUMNS, 1)[:, None])
    edges[0] = starts[is_row] - 1
    if (sizes_of(edges) == 1).any():  # an empty cell
        return None
    blanks = np.flatnonzero(is_blank)
    return edges, np.append(0, is_row.cumsum().take(blanks)), np.append(0, blanks[:-1] + 1)


def _numbers(cells: Labels) -> Ints:
    """The numbers that the cells spell in the plainest way, and -1 for all other cells."""
    values = [
        int(name) if name.isdecimal() and len(name) < 10 and name == str(int(name)) else -1
        for name in cells.vocabulary.names
    ]
    return np.array(values, np.int64).take(cells.numbers)


def word_ids(bounds: Ints) -> Ints:
    return np.arange(1, bounds[-1] + 1) - bounds[:-1].repeat(sizes_of(bounds))


def _multiwords(
    rows: Strings, is_word: Flags, bounds: Ints, row_bounds: Ints
) -> list[list[Token] | None] | None:
    """Those of each sentence, if the rows that are not words are all good ranges or empty nodes."""
    others = np.flatnonzero(~is_word)
    owners = row_bounds.searchsorted(others, "right") - 1
    places = (others - np.arange(len(others)) - bounds.take(owners)).tolist()
    sizes = sizes_of(bounds).tolist()
    found: list[list[Token] | None] = [None] * len(sizes)
    for n_before, row, owner in zip(places, rows.take(others).tolist(), owners.tolist()):
        if reader.extra_fault(n_before, row, sizes[owner], tokens := found[owner] or []):
            return None
        found[owner] = tokens or None
    return found
