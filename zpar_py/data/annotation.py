"""The tags and arcs that a batch of words comes with, as columns. What is missing is NONE."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from zpar_py.data.arrays import Ints
from zpar_py.data.sentence import BLANK, Sentence
from zpar_py.data.spelling import Words, hash_words
from zpar_py.engine.layout import NONE

# to_head: the signed distance to the head; depth, extent: from the root, and the size of the
# subtree in binary digits; branch: the label of the word's highest ancestor under the root.
_OWN = ("upos", "xpos", "feats", "label", "to_head", "depth", "extent", "branch")
_OF_HEAD = {"head_word": "simple", "head_upos": "upos", "head_xpos": "xpos", "head_label": "label"}
COLUMNS = (*_OWN, *_OF_HEAD)


def columns(sentences: Sequence[Sentence], view: Words, names: Iterable[str]) -> dict[str, Ints]:
    """Those of `names` that are in COLUMNS. Heads must make no cycle."""
    heads = np.fromiter(
        chain(*(_heads(s, first) for s, first in zip(sentences, view.bounds))), np.int64
    )
    places, has_head = np.arange(len(heads)), heads != NONE
    depths, tops, sizes = _climb(heads)
    has_tree = np.repeat([bool(s.heads) for s in sentences], np.diff(view.bounds))

    def column(name: str) -> Ints:
        if name in _OF_HEAD:
            return np.where(has_head, column(_OF_HEAD[name])[heads], NONE)
        if name == "simple":
            return view.hashes(view.simple).view(np.int64)
        if name == "to_head":
            return np.where(has_head, heads - places, 0)
        if name == "depth":
            return np.where(has_tree, np.minimum(depths, 8), NONE)
        if name == "extent":
            return np.where(has_tree, np.frexp(sizes)[1], NONE)
        if name == "branch":
            return column("label")[tops]
        field = "labels" if name == "label" else name
        values = list(chain(*(getattr(s, field) or [BLANK] * len(s) for s in sentences)))
        hashes = hash_words([*values, BLANK]).view(np.int64)
        return np.where(hashes[:-1] == hashes[-1], NONE, hashes[:-1])

    return {name: column(name) for name in names if name in COLUMNS}


def _heads(sentence: Sentence, first: int) -> list[int]:
    return [first + head - 1 if head else NONE for head in sentence.heads or [0] * len(sentence)]


def _climb(heads: Ints) -> tuple[Ints, Ints, Ints]:
    """Each word's depth, its highest ancestor under the root, and the size of its subtree."""
    n_below = np.bincount(heads[heads != NONE], minlength=len(heads)).tolist()
    above, sizes = heads.tolist(), [1] * len(heads)
    upwards = [word for word, n in enumerate(n_below) if n == 0]
    for word in upwards:
        if (head := above[word]) != NONE:
            sizes[head] += sizes[word]
            n_below[head] -= 1
            if n_below[head] == 0:
                upwards.append(head)
    depths, tops = [0] * len(heads), list(range(len(heads)))
    for word in reversed(upwards):
        if (head := above[word]) != NONE:
            depths[word], tops[word] = depths[head] + 1, tops[head] if depths[head] else word
    return np.array(depths, np.int64), np.array(tops, np.int64), np.array(sizes, np.int64)
