"""Two systems on the same gold: whether they really differ, and where."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zpar_py.data.sentence import Result, Sentence
from zpar_py.metrics.evaluation import scorer_for
from zpar_py.metrics.scorer import Counts, Scorer, percent, with_content

N_RESAMPLES = 10_000
SENTENCE_LENGTHS = (0, 10, 20, 30, 40)


def compare(
    gold: Iterable[Result], a: Iterable[Result], b: Iterable[Result], *, punctuation: bool = True
) -> dict[str, Any]:
    """Score two systems, with a paired bootstrap over sentences and a breakdown of the main score.

    Parameters
    ----------
    gold, a, b : iterable of Sentence or of lists of Sentence
    punctuation : bool
        As for `evaluate`.

    Returns
    -------
    dict
        Under ``scores``, each score has ``a``, ``b``, their ``difference`` (b - a), its 95%
        interval from ``low`` to ``high``, and a two-sided ``p_value``. Under ``by_label``,
        ``by_arc_length`` and ``by_sentence_length``, where they apply, each class has the number
        ``n`` of its gold items, and the scores of ``a`` and ``b``.
    """
    sentences = list(with_content(gold))
    (first, of_a), (second, of_b) = (_running(sentences, side, punctuation) for side in (a, b))
    # Where the systems split sentences differently, a unit runs to the next end that all share.
    ends = sorted(of_a.keys() & of_b.keys())
    names = [name for name in first.counts() if name in second.counts()]

    def per_unit(name: str) -> NDArray[np.int64]:
        totals = [[*of_a[end].get(name, (0, 0)), *of_b[end].get(name, (0, 0))] for end in ends]
        return np.diff(totals, axis=0).T

    found: dict[str, Any] = {"scores": {name: _bootstrap(per_unit(name)) for name in names}}
    for kind in filter(second.by.__contains__, first.by):
        keys = first.by[kind][0]
        order = sorted(keys, key=lambda key: (-keys[key] if kind == "label" else 0, key))
        found[f"by_{kind}"] = {
            key: {"n": keys[key], "a": _f1(first, kind, key), "b": _f1(second, kind, key)}
            for key in order
        }
    sizes = [
        sum(len(s) or len((s.text or "").split()) for s in sentences[i:j])
        for i, j in pairwise(ends)
    ]
    found["by_sentence_length"] = _by_length(np.array(sizes), per_unit(names[-1]))
    return found


def _running(
    gold: list[Sentence], predicted: Iterable[Result], punctuation: bool
) -> tuple[Scorer, dict[int, Counts]]:
    """The counts so far, by the number of gold sentences that they cover."""
    scorer, passages = scorer_for(gold, predicted, punctuation, None)
    scorer.detailed = True
    n_sentences, totals = 0, {0: Counts()}
    for ours, theirs in passages:
        scorer.add(ours, theirs)
        n_sentences += len(ours)
        totals[n_sentences] = scorer.counts()
    scorer.scores()  # refuses an empty comparison
    return scorer, totals


def _bootstrap(counts: NDArray[np.int64]) -> dict[str, float]:
    """`counts` has the two parts of each system's fraction in its rows, and a column a unit."""
    from scipy.stats import bootstrap

    def difference(units: NDArray[np.int64], axis: int = -1) -> Any:
        right_a, all_a, right_b, all_b = (row[units].sum(axis) for row in counts)
        return 100 * (right_b / np.maximum(all_b, 1) - right_a / np.maximum(all_a, 1))

    units = np.arange(counts.shape[1])
    observed = float(difference(units))
    samples = np.full(N_RESAMPLES, observed)
    if len(units) > 1 and not np.array_equal(counts[:2], counts[2:]):
        options: Any = {
            "n_resamples": N_RESAMPLES,
            "batch": 1 + 10**6 // len(units),
            "random_state": 0,
        }
        samples = bootstrap(
            (units,), difference, method="percentile", **options
        ).bootstrap_distribution
    # Shifted to a mean difference of none, how often is the difference as large as ours?
    n_as_large = int((abs(samples - observed) >= abs(observed)).sum())
    low, high = np.percentile(samples, [2.5, 97.5]).tolist()
    totals = counts.sum(axis=1).tolist()
    return {
        "a": percent(*totals[:2]),
        "b": percent(*totals[2:]),
        "difference": observed,
        "low": low,
        "high": high,
        "p_value": (1 + n_as_large) / (1 + N_RESAMPLES) if len(units) > 1 else 1.0,
    }


def _f1(scorer: Scorer, kind: str, key: str) -> float:
    gold, predicted, right = (counter[key] for counter in scorer.by[kind])
    return percent(2 * right, gold + predicted)


def _by_length(sizes: NDArray[np.int64], counts: NDArray[np.int64]) -> dict[str, dict[str, float]]:
    found = {}
    for low, high in pairwise([*SENTENCE_LENGTHS, np.inf]):
        if (inside := (low < sizes) & (sizes <= high)).any():
            totals = counts[:, inside].sum(axis=1).tolist()
            name = f"{low + 1}+" if high == np.inf else f"{low + 1}-{high}"
            found[name] = {
                "n": int(inside.sum()),
                "a": percent(*totals[:2]),
                "b": percent(*totals[2:]),
            }
    return found
