"""Scores. The annotation that the two sides have decides which."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from itertools import chain, islice

from zpar_py.data.sentence import Sentence, check_lengths, flatten, tokens
from zpar_py.data.trees import check_tree
from zpar_py.formats.columns import Result
from zpar_py.metrics.generation import CompressionScorer, OrderScorer
from zpar_py.metrics.phrases import BracketScorer, DerivationScorer
from zpar_py.metrics.scorer import Passage, Scorer
from zpar_py.metrics.words import WordScorer

LOOK_AHEAD = 1000  # sentences, to see whether the words have been reordered


def evaluate(
    gold: Iterable[Result],
    predicted: Iterable[Result],
    *,
    punctuation: bool = True,
    vocabulary: Container[str] | None = None,
) -> dict[str, float]:
    """Score `predicted` against `gold`. The two may split the text differently.

    Parameters
    ----------
    gold, predicted : iterable of Sentence or of lists of Sentence
        Read once, side by side. Sentences without words are ignored.
    punctuation : bool
        Whether punctuation counts in the attachment scores.
    vocabulary : set of str, optional
        The words seen in training, for the out-of-vocabulary scores.

    Returns
    -------
    dict
        ``n_words`` (in `gold`) and the percentages ``word_precision``, ``word_recall``,
        ``word_f1``, ``token_f1`` and ``sentence_f1``. With a vocabulary, ``oov_rate`` and, unless
        that is zero, ``oov_recall``. Where both sides have the annotation, the F1 scores
        ``upos``, ``xpos``, ``feats``, ``uas``, ``las`` (without subtypes) and ``las_full``.
        Trees, derivations, compressions and reordered words have scores of their own; see
        docs/evaluation.md.

    Raises
    ------
    InputError
        If the texts differ or are empty, or if heads form a cycle.
    """
    return score_with(*scorer_for(gold, predicted, punctuation, vocabulary))


def score_with(scorer: Scorer, passages: Iterable[tuple[Passage, Passage]]) -> dict[str, float]:
    for ours, theirs in passages:
        scorer.add(ours, theirs)
    return scorer.scores()


def scorer_for(
    gold: Iterable[Result],
    predicted: Iterable[Result],
    punctuation: bool,
    vocabulary: Container[str] | None,
) -> tuple[Scorer, Iterator[tuple[Passage, Passage]]]:
    """The scorer that suits the first sentences, and the passages to give it."""
    sides = with_content(gold), with_content(predicted)
    ours, theirs = (list(islice(side, LOOK_AHEAD)) for side in sides)
    pairs = list(zip(ours, theirs))
    scorer: Scorer = WordScorer(punctuation, vocabulary)
    if pairs and (ours[0].kept or ours[0].compressed is not None):
        scorer = CompressionScorer()
    elif pairs and ours[0].tree and theirs[0].tree:
        scorer = DerivationScorer() if ours[0].categories else BracketScorer()
    elif all(sorted(a.words) == sorted(b.words) for a, b in pairs) and any(
        _spelling(a) != _spelling(b) for a, b in pairs
    ):
        scorer = OrderScorer()
    return scorer, scorer.passages(chain(ours, sides[0]), chain(theirs, sides[1]))


def _spelling(sentence: Sentence) -> str:
    return "".join(form for _, _, form in tokens(sentence))


def with_content(results: Iterable[Result]) -> Iterator[Sentence]:
    for sentence in flatten(results):
        if sentence.words or sentence.compressed is not None:
            check_lengths(sentence)
            check_tree(sentence)
            yield sentence
