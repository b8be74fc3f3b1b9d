"""Scores for compression and for word order."""

from __future__ import annotations

from collections import Counter
from importlib.util import find_spec
from itertools import pairwise

from zpar_py.data import compression
from zpar_py.data.sentence import Sentence, lemmas_of, locate
from zpar_py.data.text.tokens import split_words
from zpar_py.errors import InputError
from zpar_py.metrics.scorer import Counts, Passage, Scorer, precision_recall_f1


class CompressionScorer(Scorer):
    """Kept tokens, by their place in the original. One that has no place there is never right."""

    def __init__(self) -> None:
        super().__init__()
        self.n: Counter[str] = Counter()

    def text_of(self, sentence: Sentence) -> object:
        return "".join(split_words(compression.original_of(sentence)))

    def add(self, gold: Passage, predicted: Passage) -> None:
        original = compression.original_of(gold[0])
        (ours, n_ours), (theirs, n_theirs) = (
            _kept(original, side[0]) for side in (gold, predicted)
        )
        self.n_words += len(compression.align(original, original)[0])
        self.n.update(
            gold=len(ours) + n_ours, found=len(theirs) + n_theirs, right=len(ours & theirs)
        )
        self.n.update(pairs=1, exact=ours == theirs and not n_ours + n_theirs, unaligned=n_ours > 0)

    def counts(self) -> Counts:
        names, n = ["token_precision", "token_recall", "token_f1"], self.n
        return {
            "kept": (n["found"], self.n_words),
            "exact_match": (n["exact"], n["pairs"]),
            **precision_recall_f1(names, n["gold"], n["found"], n["right"]),
        }

    def scores(self) -> dict[str, float]:
        return super().scores() | {"n_unaligned": self.n["unaligned"]}


def _kept(original: str, sentence: Sentence) -> tuple[set[tuple[int, int]], int]:
    text = sentence.compressed if sentence.compressed is not None else compression.text_of(sentence)
    if text is None:
        raise InputError(f"{locate(sentence)}: there is no compression to score")
    spans, n_stranded = compression.align(original, text)
    return set(spans), n_stranded


def is_same_bag(ours: Sentence, theirs: Sentence) -> bool:
    """Whether the two have the same words in some order, or else the same lemmas."""
    return sorted(ours.words) == sorted(theirs.words) or (
        bool(ours.lemmas and theirs.lemmas) and sorted(lemmas_of(ours)) == sorted(lemmas_of(theirs))
    )


class OrderScorer(Scorer):
    """Neighbouring words, with both ends of the sentence; and BLEU, if sacrebleu is installed."""

    def __init__(self) -> None:
        super().__init__()
        self.n: Counter[str] = Counter()
        self.lines: tuple[list[str], list[str]] = [], []

    def match(self, ours: Sentence, theirs: Sentence) -> bool:
        return is_same_bag(ours, theirs)

    def add(self, gold: Passage, predicted: Passage) -> None:
        ours, theirs = (Counter(pairwise(["", *side[0].words, ""])) for side in (gold, predicted))
        self.n_words += len(gold[0])
        self.n.update(bigrams=ours.total(), right=(ours & theirs).total())
        self.n.update(sentences=1, exact=gold[0].words == predicted[0].words)
        for lines, side in zip(self.lines, (gold, predicted)):
            lines.append(" ".join(side[0].words))

    def counts(self) -> Counts:
        n = self.n
        return {"exact_match": (n["exact"], n["sentences"]), "bigrams": (n["right"], n["bigrams"])}

    def scores(self) -> dict[str, float]:
        scores = super().scores()
        if not find_spec("sacrebleu"):
            return scores
        from sacrebleu.metrics.bleu import BLEU

        references, hypotheses = self.lines
        bleu = BLEU(tokenize="none", force=True).corpus_score(hypotheses, [references])
        return {"bleu": bleu.score, **scores}
