"""From tagged words to a dependency tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data import trees
from zpar_py.data.arrays import Paths
from zpar_py.data.sentence import BLANK, Sentence, locate
from zpar_py.data.spelling import Words
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import Backend
from zpar_py.engine.system import System
from zpar_py.errors import InputError
from zpar_py.tasks.base import Guide, Options, WordTask, report, with_new
from zpar_py.tasks.parse import given_arcs
from zpar_py.tasks.parse import system as arc_eager
from zpar_py.tasks.tagset import TagSet, collect_tags, fill_tags, tag_columns, with_tags

# A lifted label gets an action of its own if at least one in this many words has it. The rarer
# ones would never be predicted, yet they would double the number of actions.
LIFTED_ODDS = 2_000


class Parse(WordTask):
    """`left` and `right` are the labels of arcs in each direction, and `root` that of the root."""

    name = "parse"
    can_keep = True
    metrics = ("uas", "las_full")

    def __init__(
        self,
        lexicon: Lexicon | None,
        reads: list[str],
        tags: list[list[str]],
        left: list[str],
        right: list[str],
        root: str,
    ) -> None:
        self.reads, self.left, self.right, self.root = reads, left, right, root
        self.tagset, self.tag_columns = TagSet(reads, tags), reads
        self.root_alone = None if root in (BLANK, *left, *right) else root
        self.layout = arc_eager.make_layout(left, right)
        self.label_of = [root] * arc_eager.FIRST_LEFT + left + right
        self.action_of = {
            (action < arc_eager.FIRST_LEFT + len(left), label): action
            for action, label in enumerate(self.label_of)
            if action >= arc_eager.FIRST_LEFT
        }
        self.columns = (*Words.COLUMNS, "p", "u", *(["f"] if "feats" in reads else []))

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Parse, list[Sentence]]:
        corpus = _projective(_single_rooted(with_tags(_with_trees(corpus), options.tags)))
        roots: Counter[str] = Counter()
        left: Counter[str] = Counter()
        right: Counter[str] = Counter()
        for sentence in corpus:
            for word, (head, label) in enumerate(zip(*_tree(sentence)), 1):
                (roots if head == 0 else left if head > word else right)[label] += 1
        # Each move needs a label, even if the data never made it.
        left, right = left or right or roots, right or left or roots
        tags, root = collect_tags(corpus, options.tags), roots.most_common(1)[0][0]
        task = Parse(None, list(options.tags), tags, _by_count(left), _by_count(right), root)
        return task, corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Parse:
        tags = [list(tag) for tag in with_new(self.tagset.tags, new.tagset.tags)]
        left, right = with_new(self.left, new.left), with_new(self.right, new.right)
        return Parse(None, self.reads, tags, left, right, new.root)

    def tables(self) -> dict[str, Any]:
        labels = {"left": self.left, "right": self.right, "root": self.root}
        return {"reads": self.reads, "tags": self.tagset.tags, **labels}

    def describe(self) -> dict[str, Any]:
        labels = {label.partition(trees.LIFT)[0] for label in self.label_of}
        return {"reads": self.reads, "labels": sorted(labels - {BLANK})}

    def system(self, backend: Backend) -> System:
        return backend.twin(arc_eager.ArcEager, self.layout)

    def unused_sections(self) -> set[str]:
        unused = {"feats": "feats" not in self.reads[1:], "coarse": "xpos" not in self.reads[1:]}
        return {section for section in unused if unused[section]}

    def forget(self, sentence: Sentence) -> None:
        sentence.heads = sentence.labels = None

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        given = np.zeros((len(given_arcs.COLUMNS), view.bounds[-1]), np.int64)
        for sentence, first in zip(sentences, view.bounds.tolist()):
            if sentence.heads or sentence.labels:
                heads = given_arcs.heads_of(sentence, self.root_alone)
                given[:, first : first + len(heads)] = given_arcs.columns(sentence, heads)
        return dict(zip(given_arcs.COLUMNS, given)) | tag_columns(self.tagset, sentences)

    def choices(self, sentences: list[Sentence], view: Words, guide: Guide) -> Paths | None:
        if not any(sentence.labels for sentence in sentences):
            return None
        labels = chain.from_iterable(s.labels or [BLANK] * len(s) for s in sentences)
        return Paths.of(list(map(self.actions_for, labels)))

    def actions_for(self, label: str) -> list[int]:
        """Where training never saw the label on one side, that side's rarest label stands in."""
        left, right = self.action_of.get((True, label)), self.action_of.get((False, label))
        if not (left or right):
            return []
        return [left or self.action_of[True, self.left[-1]], right or len(self.label_of) - 1]

    def as_example(self, gold: Sentence) -> Sentence:
        if not gold.heads or None in gold.heads or gold.heads.count(0) != 1:
            raise LookupError("there is no whole tree with one root")
        trees.check_tree(gold)
        heads, labels = trees.projectivize(*_tree(gold))
        known = [a if a in self.label_of else a.partition(trees.LIFT)[0] for a in labels]
        return replace(gold, heads=[*heads], labels=known)

    def oracle(self, sentence: Sentence) -> list[int]:
        heads, labels = _tree(sentence)
        made_by = [
            self.action_of[head > word, label] if head else arc_eager.POP_ROOT
            for word, (head, label) in enumerate(zip(heads, labels), 1)
        ]
        return arc_eager.oracle(heads, made_by)

    def annotate(
        self, sentences: list[Sentence], view: Words, paths: Paths, system: Any, guide: Guide
    ) -> None:
        label_of = self.label_of.__getitem__
        for sentence, path in zip(filter(None, sentences), paths.lists()):
            heads, made_by = system.arcs(path)
            labels = list(map(label_of, made_by))
            if sentence.heads or sentence.labels:
                labels = _with_given(labels, sentence)
            sentence.heads, labels = trees.deprojectivize(heads, labels)  # type: ignore[assignment]
            fill_tags(sentence, "labels", labels)


def _with_given(labels: list[str], sentence: Sentence) -> list[str]:
    """The labels, of which none asks to move a word away from its given head."""
    heads = sentence.heads or [None] * len(labels)
    return [a if head is None else a.partition(trees.LIFT)[0] for a, head in zip(labels, heads)]


def _by_count(labels: Counter[str]) -> list[str]:
    return [label for label, _ in labels.most_common()]


def _tree(sentence: Sentence) -> tuple[list[int], list[str]]:
    return cast("list[int]", sentence.heads), sentence.labels or [BLANK] * len(sentence)


def _with_trees(corpus: list[Sentence]) -> list[Sentence]:
    """The sentences with all their heads, and all their labels unless the corpus has none."""
    labelled = any(sentence.labels for sentence in corpus)
    whole, headless, unlabelled = [], [], []
    for sentence in corpus:
        trees.check_tree(sentence)
        if sentence.heads is None or None in sentence.heads:
            headless.append(sentence)
        elif labelled and BLANK in _tree(sentence)[1]:
            unlabelled.append(sentence)
        else:
            whole.append(sentence)
    if not whole:
        raise InputError(f"{locate(corpus[0])}: no sentence has a whole tree to learn from")
    report(headless, "with missing heads", "left out")
    report(unlabelled, "with missing labels", "left out")
    return whole


def _single_rooted(corpus: list[Sentence]) -> list[Sentence]:
    mended, several = [], []
    for sentence in corpus:
        heads, _ = _tree(sentence)
        if heads.count(0) > 1:
            several.append(sentence)
            root = heads.index(0) + 1
            attached = [0 if word == root else head or root for word, head in enumerate(heads, 1)]
            sentence = replace(sentence, heads=[*attached])
        mended.append(sentence)
    report(several, "with several roots", "the later roots were attached to the first")
    return mended


def _projective(corpus: list[Sentence]) -> list[Sentence]:
    lifted = [trees.projectivize(*_tree(sentence)) for sentence in corpus]
    counts = Counter(chain.from_iterable(labels for _, labels in lifted))
    n_words = counts.total()
    kept = {
        label: label if count * LIFTED_ODDS >= n_words else label.partition(trees.LIFT)[0]
        for label, count in counts.items()
    }
    crossing = [sentence for sentence, tree in zip(corpus, lifted) if tree[0] != sentence.heads]
    report(crossing, "with crossing arcs", "these are lifted for training and restored on output")
    return [
        replace(sentence, heads=[*heads], labels=[kept[label] for label in labels])
        for sentence, (heads, labels) in zip(corpus, lifted)
    ]
