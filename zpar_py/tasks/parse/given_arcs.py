"""Heads that the input gives: whether a tree can hold them, and the columns that honour them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from zpar_py.data import trees
from zpar_py.data.arrays import Ints
from zpar_py.data.sentence import Sentence, locate
from zpar_py.errors import InputError

COLUMNS = ("to_head", "left_reach", "right_reach")


def heads_of(sentence: Sentence, root_label: str | None) -> list[int | None]:
    """The given heads. A word with the root's label and no head is given the root."""
    heads = sentence.heads or [None] * len(sentence)
    if sentence.labels and root_label in sentence.labels:
        pairs = zip(heads, sentence.labels)
        return [0 if head is None and label == root_label else head for head, label in pairs]
    return heads


def columns(sentence: Sentence, heads: list[int | None]) -> Ints:
    """The rows that `COLUMNS` names; `arc_eager` says what they mean."""
    trees.check_tree(sentence)
    if cause := _obstacle(heads):
        raise InputError(f"{locate(sentence)}: the given heads cannot be kept: {cause}")
    n_words = len(heads)
    to_head, left, right = [0] * n_words, [0] * n_words, [0] * n_words
    for word, head in enumerate(heads):
        if head == 0:
            to_head[word], left[word] = n_words, word
        elif head is not None:
            to_head[word] = head - 1 - word
            left[head - 1] = max(left[head - 1], to_head[word])
    for word in reversed(range(n_words)):  # a word reaches as far as its last dependent does
        if to_head[word] < 0:
            head = word + to_head[word]
            right[head] = max(right[head], right[word] - to_head[word])
    return np.array([to_head, left, right], np.int64)


def _obstacle(heads: Sequence[int | None]) -> str | None:
    """Why no projective tree with one root has these arcs, which make no cycle."""
    roots = [word for word, head in enumerate(heads, 1) if head == 0]
    if len(roots) > 1:
        return f"words {roots[0]} and {roots[1]} are both the root"
    if words := trees.crossing(heads):
        return f"the arcs into words {min(words)} and {max(words)} cross"
    for word, head in enumerate(heads, 1):
        above = heads[head - 1] if head else None
        if head and above and min(word, head) < above < max(word, head):
            return f"the arc into word {word} passes over word {above}, the head of its own head"
    return None
