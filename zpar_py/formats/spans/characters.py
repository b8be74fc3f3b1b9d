"""Entities that are marked on a text's characters, with no word boundaries given.

Such a sentence gets stand-ins for words, just fine enough to carry the spans, and its `Source` says
so. Training and models then go back to the text.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from zpar_py.data.mentions import Span, over_pieces
from zpar_py.data.sentence import Sentence
from zpar_py.data.text.tokens import WHITESPACE, split_words
from zpar_py.data.text.unicode import is_unspaced
from zpar_py.lazy import lazy_pattern

MIN_CHARACTERS = 6  # without a longer word among them, to show that a file has no words
_RUN = lazy_pattern(f"[^{WHITESPACE}]+")
Counting = Callable[[str], Iterable[int]]  # how far each character moves a tool's offsets


class Mark(NamedTuple):
    """A span as a tool wrote it, with the text that it covers if the tool repeats that."""

    label: str
    start: int
    end: int
    quote: str | None = None


class BadMark(Exception):
    """Its arguments are the number of the mark, and what is wrong."""


def code_points(text: str) -> Iterable[int]:
    return [1] * len(text)


def utf16_units(text: str) -> Iterable[int]:
    """As JavaScript counts, and so the tools that run in a browser."""
    return [1 + (character > "\uffff") for character in text]


def crlf_as_one(text: str) -> Iterable[int]:
    return [int(pair != ("\r", "\n")) for pair in pairwise(text + " ")]


def marked_text(text: str, marks: Sequence[Mark], countings: Sequence[Counting]) -> Sentence:
    """`countings` are those that the tool is known to have used, the likeliest first.

    The one that fits the marks is taken, and of several, the one that breaks the fewest words.
    """
    readings, faults = [], []
    for counting in countings:
        try:
            readings.append(_spans(text, marks, counting))
        except BadMark as fault:
            faults.append(fault)
    if not readings:
        raise faults[0]
    spans = min(readings, key=lambda spans: sum(_n_odd_edges(text, a, b) for _, a, b in spans))
    places = [run.span() for run in _RUN.finditer(text)]
    words, _, entities = over_pieces(text, [text[a:b] for a, b in places], places, spans)
    return Sentence(words, text=text, entities=entities)


def _spans(text: str, marks: Sequence[Mark], counting: Counting) -> list[Span]:
    offsets = list(accumulate(counting(text), initial=0))
    place_of = {offset: place for place, offset in enumerate(offsets)}
    spans = []
    for number, (label, start, end, quote) in enumerate(marks):
        what = f"the span {start}-{end} ({label})"
        if not (start < end and start in place_of and end in place_of):
            raise BadMark(number, f"{what} does not lie in the text of {len(text)} characters")
        covered = text[place_of[start] : place_of[end]]
        if quote is not None and _letters(quote) != _letters(covered):
            cause = f"covers {covered[:60]!r}, and not {quote[:60]!r}; was the text changed?"
            raise BadMark(number, f"{what} {cause}")
        if not split_words(covered):
            raise BadMark(number, f"{what} covers only whitespace")
        spans.append((label, place_of[start], place_of[end]))
    return spans


def _letters(text: str) -> str:
    """Label Studio quotes a line break as a backslash and an n."""
    return "".join(split_words(text.replace("\\n", "")))


def _n_odd_edges(text: str, start: int, end: int) -> int:
    pairs = (text[edge - 1 : edge + 1] for edge in (start, end) if 0 < edge < len(text))
    n_inside_words = sum(pair.isalnum() and not is_unspaced(pair) for pair in pairs)
    return n_inside_words + text[start].isspace() + text[end - 1].isspace()


def are_characters(words: Sequence[str]) -> bool:
    """Whether a file's first words show that it has a character where a word should be."""
    unspaced = [word for word in words if is_unspaced(word)]
    is_enough = len(unspaced) >= MIN_CHARACTERS and 4 * len(unspaced) > len(words)
    return is_enough and all(len(word) == 1 for word in unspaced)


def drop_spaces(sentence: Sentence) -> bool:
    """Take out the words that are only whitespace. False if an entity has no others."""
    is_kept = [bool(split_words(word)) for word in sentence.words]
    new = list(accumulate(is_kept, initial=0))
    sentence.words = [word for word, kept in zip(sentence.words, is_kept) if kept]
    if sentence.entities:
        sentence.entities = [(label, new[a], new[b]) for label, a, b in sentence.entities]
    return all(first < stop for _, first, stop in sentence.entities or ())
