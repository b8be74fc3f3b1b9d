"""A segmenter's data as a tag for each character, which tells its place in a word. Only read.

A block has a character and its tag on each line, or a line has ``character/TAG`` between spaces.
"""

from __future__ import annotations

from collections.abc import Iterator

from zpar_py.data.sentence import Sentence, Source
from zpar_py.data.text.tokens import split_words
from zpar_py.formats.cells import given
from zpar_py.formats.format import Format
from zpar_py.formats.io.streams import Lines
from zpar_py.formats.spans import span_tags

Row = tuple[int, list[str]]  # a line's number, and a character with its tag


def read(file: Lines) -> Iterator[Sentence]:
    """A part of speech, as in ``B-NN``, goes to `xpos`."""
    for first, lines in file.blocks():
        rows = [(n, cells) for n, cells in enumerate(map(split_words, lines), first) if cells]
        if not rows:
            continue
        if not is_inline(rows[0][1]):
            yield _sentence(file, rows)
            continue
        for number, tokens in rows:
            yield _sentence(file, [(number, [token[:1], token[2:]]) for token in tokens])


def is_inline(tokens: list[str]) -> bool:
    return bool(tokens) and all(t[1:2] in ("/", "_") and is_row([t[0], t[2:]]) for t in tokens)


def is_row(cells: list[str]) -> bool:
    parsed = span_tags.parse(cells[-1].capitalize()) if len(cells) > 1 else None
    return parsed is not None and parsed[0] != span_tags.OUTSIDE


def _sentence(file: Lines, rows: list[Row]) -> Sentence:
    for number, cells in rows:
        if not is_row(cells):
            found = " ".join(cells)[:60]
            return file.refuse(number, f"expected a character and B, M, I, E or S, found {found!r}")
    spans = span_tags.spans_of(cells[-1][0].upper() + cells[-1][1:] for _, cells in rows) or []
    words = ["".join(cells[0] for _, cells in rows[first:stop]) for _, first, stop in spans]
    source = Source(file.name, rows[0][0], "bmes", has_lone_tags=True)
    return Sentence(words, xpos=given([label for label, _, _ in spans]), _source=source)


FORMAT = Format("bmes", (), read)
