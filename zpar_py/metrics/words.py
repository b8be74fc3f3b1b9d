"""Scores for words, tags and arcs, which on CoNLL-U equal those of the official UD scorer."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count

from zpar_py.data.layers import TAG_COLUMNS
from zpar_py.data.sentence import BLANK, Sentence
from zpar_py.metrics.alignment import align, passages, same_tokens
from zpar_py.metrics.other_layers import OtherLayers
from zpar_py.metrics.scorer import Counts, Passage, Scorer, length_bin, percent, precision_recall_f1

ANY_ROOT_LABEL = "-ROOT-"  # ZPar's name for the root, whatever the treebank calls it
# Universal Dependencies; Penn Treebank; Chinese Treebank; Peking University.
PUNCTUATION_TAGS = frozenset(["PUNCT", "``", "''", ",", ".", ":", "PU", "w"])
# The features that the CoNLL 2018 shared task scored.
UNIVERSAL_FEATURES = frozenset(
    {"Abbr", "Foreign", "NumType", "Poss", "PronType", "Reflex"}
    | {"Animacy", "Case", "Definite", "Degree", "Gender", "Number"}
    | {"Aspect", "Evident", "Mood", "Person", "Polarity", "Polite", "Tense", "VerbForm", "Voice"}
)


class _Columns:
    """One side of a passage, with words and heads numbered as if it were one sentence."""

    def __init__(self, passage: Passage, seen: set[str]) -> None:
        """Join the columns, and add to `seen` the kinds of annotation found."""
        self.words: list[str] = []
        self.heads: list[int | None] = []
        self.strings: dict[str, list[str]] = {name: [] for name in (*TAG_COLUMNS, "labels")}
        self.n_tokens = 0
        for sentence in passage:
            offset, n_words = len(self.words), len(sentence.words)
            self.words += sentence.words
            self.n_tokens += n_words - sum(b - a - 1 for a, b, _ in sentence.multiwords or ())
            self.heads += [head and head + offset for head in sentence.heads or [None] * n_words]
            if sentence.heads:
                seen.add("heads")
            for name, joined in self.strings.items():
                column = getattr(sentence, name)
                joined += column or [BLANK] * n_words
                if column:
                    seen.add(name)
            if sentence._source and sentence._source.has_lone_tags:
                seen.add("one tag")


@dataclass
class _Total:
    """How many items of one kind each side has."""

    gold: int = 0
    predicted: int = 0

    def add(self, gold: int, predicted: int) -> None:
        self.gold += gold
        self.predicted += predicted

    def f1(self, correct: int) -> tuple[int, int]:
        return 2 * correct, self.gold + self.predicted


class _Attachments:
    """Attachment scores over the words that have a gold head and that `counts` selects."""

    def __init__(self, counts: Callable[[_Columns], list[bool]]) -> None:
        self.counts = counts
        self.total = _Total()
        self.unlabelled = self.labelled = self.fully_labelled = 0
        # Of the last passage: which words count on each side, and the gold words that are right.
        self.counted: list[list[bool]] = []
        self.right: list[int] = []

    def add(self, gold: _Columns, predicted: _Columns, pairs: Sequence[tuple[int, int]]) -> None:
        ours = [counts and head is not None for counts, head in zip(self.counts(gold), gold.heads)]
        theirs = self.counts(predicted)  # stands only for words without a gold counterpart
        in_gold: dict[int | None, int] = {p + 1: g + 1 for g, p in pairs}
        in_gold[0] = 0
        self.counted, self.right = [ours, theirs], []
        our_labels, their_labels = gold.strings["labels"], predicted.strings["labels"]
        for g, p in pairs:
            theirs[p] = ours[g]
            if ours[g] and gold.heads[g] == in_gold.get(predicted.heads[p]):
                self.unlabelled += 1
                a, b = our_labels[g], their_labels[p]
                if a == b or (gold.heads[g] == 0 and ANY_ROOT_LABEL in (a, b)):
                    self.labelled += 1
                    self.fully_labelled += 1
                    self.right.append(g)
                elif a.partition(":")[0] == b.partition(":")[0]:
                    self.labelled += 1
        self.total.add(sum(ours), sum(theirs))


def _all_words(side: _Columns) -> list[bool]:
    return [True] * len(side.words)


def _words_by_form(side: _Columns) -> list[bool]:
    return [not _is_punctuation(word) for word in side.words]


def _words_by_tag(side: _Columns) -> list[bool]:
    return [
        not _is_punctuation(word) if tag == BLANK else tag not in PUNCTUATION_TAGS
        for word, tag in zip(side.words, _coarse_tags(side))
    ]


def _coarse_tags(side: _Columns) -> list[str]:
    return [x if u == BLANK else u for u, x in zip(side.strings["upos"], side.strings["xpos"])]


def _is_punctuation(word: str) -> bool:
    return not word.isalnum() and all(unicodedata.category(c)[0] == "P" for c in word)


@lru_cache(maxsize=4096)
def _scored_features(feats: str) -> list[str]:
    """Features in a fixed order, less those of UD's ``Name=Value`` form that are not universal."""
    kept = []
    for feature in feats.split("|"):
        name, equals, _ = feature.partition("=")
        if name in UNIVERSAL_FEATURES or not (name == BLANK or (equals and name[:1].isupper())):
            kept.append(feature)
    return sorted(kept)


class WordScorer(Scorer):
    """Which scores to report is known only at the end."""

    def __init__(self, punctuation: bool, vocabulary: Container[str] | None) -> None:
        super().__init__()
        self.punctuation, self.vocabulary = punctuation, vocabulary
        self.gold_has: set[str] = set()
        self.predicted_has: set[str] = set()
        self.totals: defaultdict[str, _Total] = defaultdict(_Total)
        self.correct: Counter[str] = Counter()
        rules = [_all_words] if punctuation else [_words_by_tag, _words_by_form]
        self.attachments = [_Attachments(rule) for rule in rules]
        self.others = OtherLayers()

    def passages(
        self, gold: Iterator[Sentence], predicted: Iterator[Sentence]
    ) -> Iterator[tuple[Passage, Passage]]:
        return passages(gold, predicted)

    def add(self, gold: Passage, predicted: Passage) -> None:
        ours, theirs = _Columns(gold, self.gold_has), _Columns(predicted, self.predicted_has)
        if same_tokens(gold, predicted):
            pairs = list(enumerate(range(len(ours.words))))
            n_tokens, n_sentences = ours.n_tokens, len(gold)
        else:
            pairs, n_tokens, n_sentences = align(gold, predicted)
        self.n_words += len(ours.words)
        self._count("word", len(ours.words), len(theirs.words), len(pairs))
        self._count("token", ours.n_tokens, theirs.n_tokens, n_tokens)
        self._count("sentence", len(gold), len(predicted), n_sentences)

        if self.vocabulary is not None:
            unknown = [word not in self.vocabulary for word in ours.words]
            self._count("oov", sum(unknown), 0, sum(unknown[g] for g, _ in pairs))
        self._add_tags(ours.strings, theirs.strings, pairs)
        self.others.add(gold, predicted, pairs)
        if "heads" in self.gold_has:
            for attachments in self.attachments:
                attachments.add(ours, theirs, pairs)
        if not self.punctuation and not PUNCTUATION_TAGS.isdisjoint(_coarse_tags(ours)):
            self.gold_has.add("punctuation tags")
        if self.detailed:
            self._break_down(ours, theirs, pairs)

    def _break_down(
        self, gold: _Columns, predicted: _Columns, pairs: list[tuple[int, int]]
    ) -> None:
        """Arcs by label and by length; or else tags; or else words by their length."""
        both, sides = self.gold_has & self.predicted_has, (gold, predicted)
        column = next((name for name in ("xpos", "upos", "feats") if name in both), None)
        if "heads" in both:
            arcs = self._arcs()
            keys = {"label": [side.strings["labels"] for side in sides]}
            keys["arc_length"] = [list(map(_arc_length, side.heads, count(1))) for side in sides]
            counted, right = arcs.counted, arcs.right
        else:
            keys = {"label": [side.strings[column] for side in sides]} if column else {}
            keys["word_length"] = [[length_bin(len(word)) for word in side.words] for side in sides]
            counted = [[True] * len(side.words) for side in sides]
            right = [
                g for g, p in pairs if not column or keys["label"][0][g] == keys["label"][1][p]
            ]
        for kind, of_sides in keys.items():
            ours, theirs = map(compress, of_sides, counted)
            self.break_down(kind, ours, theirs, (of_sides[0][g] for g in right))

    def _count(self, kind: str, n_gold: int, n_predicted: int, n_correct: int) -> None:
        self.totals[kind].add(n_gold, n_predicted)
        self.correct[kind] += n_correct

    def _add_tags(
        self,
        gold: dict[str, list[str]],
        predicted: dict[str, list[str]],
        pairs: Sequence[tuple[int, int]],
    ) -> None:
        compared = {"upos": ("upos", "upos"), "xpos": ("xpos", "xpos")}
        if "one tag" in self.gold_has:
            compared["gold tag"] = ("xpos", "upos")
        if "one tag" in self.predicted_has:
            compared["predicted tag"] = ("upos", "xpos")
        for kind, (ours, theirs) in compared.items():
            a, b = gold[ours], predicted[theirs]
            self.correct[kind] += sum([a[g] == b[p] for g, p in pairs])
        a, b = gold["feats"], predicted["feats"]
        self.correct["feats"] += sum(
            [a[g] == b[p] or _scored_features(a[g]) == _scored_features(b[p]) for g, p in pairs]
        )

    def counts(self) -> Counts:
        words, correct = self.totals["word"], self.correct
        counts = {
            f"{kind}_f1": self.totals[kind].f1(correct[kind]) for kind in ("sentence", "token")
        }
        if self.vocabulary is not None:
            counts["oov_rate"] = self.totals["oov"].gold, words.gold
            if self.totals["oov"].gold:
                counts["oov_recall"] = correct["oov"], self.totals["oov"].gold
        names = ("word_precision", "word_recall", "word_f1")
        counts |= precision_recall_f1(names, words.gold, words.predicted, correct["word"])
        others = self.others.counts(correct["word"], words.gold + words.predicted)
        return {**counts, **self._tag_scores(), **self._arc_scores(), **others}

    def scores(self) -> dict[str, float]:
        scores = super().scores()
        for spans in self.others.span_counts():
            scores |= {name: percent(*counts) for name, counts in spans.counts_by_label().items()}
            self.by.clear()  # the main score is of these spans, and so is its breakdown
            self.by["label"] = spans.by_label
        return scores

    def _tag_scores(self) -> Counts:
        both = self.gold_has & self.predicted_has
        kinds = {name: name for name in TAG_COLUMNS if name in both}
        if "upos" not in both and "xpos" not in both:
            if {"one tag", "xpos"} <= self.gold_has and "upos" in self.predicted_has:
                kinds["upos"] = "gold tag"
            elif {"one tag", "xpos"} <= self.predicted_has and "upos" in self.gold_has:
                kinds["upos"] = "predicted tag"
        return {name: self.totals["word"].f1(self.correct[kind]) for name, kind in kinds.items()}

    def _arcs(self) -> _Attachments:
        """In a tag set that we do not know, only the forms can tell what is punctuation."""
        return self.attachments[0 if "punctuation tags" in self.gold_has else -1]

    def _arc_scores(self) -> Counts:
        both = self.gold_has & self.predicted_has
        if "heads" not in both:
            return {}
        arcs = self._arcs()
        correct = {"uas": arcs.unlabelled}
        if "labels" in both:
            correct |= {"las": arcs.labelled, "las_full": arcs.fully_labelled}
        return {name: arcs.total.f1(n) for name, n in correct.items()}


def _arc_length(head: int | None, word: int) -> str:
    return length_bin(abs(head - word)) if head else "root"
