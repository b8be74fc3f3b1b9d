"""Sentences as SVG, for notebooks and for the page that `explain` writes."""

from __future__ import annotations

import math
from collections.abc import Iterable
from html import escape
from itertools import accumulate

from zpar_py.data.grammar import phrases
from zpar_py.data.sentence import BLANK, Node, Sentence
from zpar_py.formats.tree import width_of

CELL, GAP, LINE, LEVEL = 8, 26, 18, 34  # pixels: of a character, between words, of text, of a tree
COLOUR = "#1a63b7"


def svg(width: float, height: float, parts: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        'font-family="sans-serif" font-size="14" text-anchor="middle" fill="currentColor">'
        f"{''.join(parts)}</svg>"
    )


def draw(sentence: Sentence) -> str:
    """The words with their tags, under their phrases or their arcs."""
    tags = sentence.categories or sentence.upos or sentence.tags or [""] * len(sentence)
    widths = [CELL * max(width_of(w), width_of(t), 3) + GAP for w, t in zip(sentence.words, tags)]
    centres = [end - width / 2 for end, width in zip(accumulate(widths), widths)]
    parts, top = _phrases(sentence, centres) if sentence.tree else _arcs(sentence, centres)
    for x, word, tag, is_kept in zip(
        centres, sentence.words, tags, sentence.kept or [True] * len(tags)
    ):
        struck = ' text-decoration="line-through" opacity=".5"' * (not is_kept)
        parts += [_text(x, LINE, word, struck), _label(x, 2 * LINE, tag)]
    shifted = [f'<g transform="translate({GAP} {LINE - top:.0f})">', *parts, "</g>"]
    return svg(sum(widths) + 2 * GAP, 3.5 * LINE - top, shifted)


def _arcs(sentence: Sentence, centres: list[float]) -> tuple[list[str], float]:
    """The parts above the words, where y is 0, and the y of the highest."""
    heads, labels = sentence.heads or [], sentence.labels or [""] * len(sentence)
    heights = [
        22 * math.sqrt(2 * abs(head - word) - 1) if head and head != word else 0
        for word, head in enumerate(heads, 1)
    ]
    top, parts = -max(heights, default=-LINE) - LINE, []
    for x, head, label, height in zip(centres, heads, labels, heights):
        if head is not None and 0 <= head <= len(centres):
            start = centres[head - 1] + math.copysign(5, x - centres[head - 1]) if head else x
            bend = -height * 4 / 3
            path = f"M{start:.0f} 0C{start:.0f} {bend:.0f} {x:.0f} {bend:.0f} {x:.0f} 0"
            parts.append(_line(path if head else f"M{x:.0f} {top:.0f}V0"))
            parts.append(f'<path d="M{x:.0f} 2l-3 -7h6z" fill="{COLOUR}"/>')
            parts.append(_label((start + x) / 2, (-height if head else top) - 3, label))
    return parts, top


def _phrases(sentence: Sentence, centres: list[float]) -> tuple[list[str], float]:
    parts: list[str] = []

    def place(node: Node, children: list[tuple[float, float]]) -> tuple[float, float]:
        x, y = (children[0][0] + children[-1][0]) / 2, min(top for _, top in children) - LEVEL / 2
        parts.extend(_line(f"M{x:.0f} {y:.0f}L{a:.0f} {b:.0f}") for a, b in children)
        parts.append(_label(x, y - 4, node.label))
        return x, y - LEVEL / 2

    _, top = phrases.fold(phrases.check(sentence), lambda word: (centres[word], 2.0), place)
    return parts, top


def _line(path: str) -> str:
    return f'<path d="{path}" fill="none" stroke="currentColor" stroke-opacity=".5"/>'


def _label(x: float, y: float, text: str) -> str:
    return _text(x, y, "" if text == BLANK else text, f' font-size="11" fill="{COLOUR}"')


def _text(x: float, y: float, text: str, attributes: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(text)}</text>'
