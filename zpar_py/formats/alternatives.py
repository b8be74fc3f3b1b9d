"""The n-best analyses of an input, from those of its sentences."""

from __future__ import annotations

from heapq import nlargest

from zpar_py.data.sentence import Sentence

Scored = tuple[float, list[Sentence]]


def of_input(sentences: list[Sentence]) -> list[Scored]:
    """The best combinations of one analysis for each sentence, with their summed scores."""
    n_best = max((len(sentence.nbest or ()) for sentence in sentences), default=0)
    # A combination lists only where it departs from the best, so long inputs cost no more each.
    found: list[tuple[float, dict[int, Sentence]]] = [(0, {})]
    for i, sentence in enumerate(sentences):
        first, *others = sentence.nbest or [sentence]
        changed = [
            (loss + (other.score or 0) - (first.score or 0), changes | {i: other})
            for rank, (loss, changes) in enumerate(found, 1)
            for other in others[: n_best // rank]
        ]
        found = nlargest(n_best, found + changed, key=lambda pair: pair[0])
    best = sum(sentence.score or 0 for sentence in sentences)
    return [
        (best + loss, [changes.get(i, sentence) for i, sentence in enumerate(sentences)])
        for loss, changes in found[:n_best]
    ]
