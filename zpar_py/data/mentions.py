"""Puts entities over words, and changes them without breaking the relations that count them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from zpar_py.data.sentence import Sentence
from zpar_py.data.text.tokens import WHITESPACE

Span = tuple[str, int, int]
Place = tuple[int, int]  # in a text


def over_pieces(
    text: str, words: Sequence[str], places: Sequence[Place], spans: Sequence[Span]
) -> tuple[list[str], list[Place], list[Span]]:
    """The words, cut wherever a span of characters has an edge; their places; the spans over them.

    Words that share a place, as those of French "du" do, are replaced together if it is cut.
    """
    edges = sorted({edge for _, start, end in spans for edge in (start, end)})
    pieces, starts, ends = [], [], [0]
    for word, (start, end) in zip(words, places):
        inner = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        if not inner:
            pieces.append(word)
            starts.append(start)
            ends.append(end)
        elif start >= ends[-1]:
            for a, b in pairwise([start, *inner, end]):
                if piece := text[a:b].strip(WHITESPACE):
                    pieces.append(piece)
                    starts.append(text.index(piece, a))
                    ends.append(starts[-1] + len(piece))
    del ends[0]
    found = {(label, bisect_left(starts, a), bisect_right(ends, b)) for label, a, b in spans}
    return pieces, list(zip(starts, ends)), sorted(found, key=lambda span: (*span[1:], span[0]))


def outermost(spans: Iterable[Span]) -> list[Span]:
    """From left to right. Of those that overlap, the leftmost and longest stays."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[1], -span[2])):
        if not kept or span[1] >= kept[-1][2]:
            kept.append(span)
    return kept


def with_entities(sentence: Sentence, spans: list[Span]) -> Sentence:
    """A copy, with the relations whose two ends are still there."""
    place = {tuple(span): number for number, span in enumerate(spans)}
    new = [place.get(tuple(span)) for span in sentence.entities or ()]
    moved = ((label, new[head], new[tail]) for label, head, tail in sentence.relations or ())
    kept = [(label, a, b) for label, a, b in moved if a is not None and b is not None]
    return replace(sentence, entities=spans, relations=sentence.relations and kept)
