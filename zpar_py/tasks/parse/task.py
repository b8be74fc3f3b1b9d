"""From tagged words to a dependency tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zpar_py.data import layers, trees
from zpar_py.data.arrays import Flags, Ints, Paths
from zpar_py.data.batch import Batch
from zpar_py.data.columns import Labels, Numbers, Vocabulary
from zpar_py.data.sentence import BLANK, Sentence
from zpar_py.engine.backends import twin
from zpar_py.tasks.examples import with_new
from zpar_py.tasks.narrator import Narrator
from zpar_py.tasks.parse import given_arcs
from zpar_py.tasks.parse import system as arc_eager
from zpar_py.tasks.parse.narrator import ParseNarrator
from zpar_py.tasks.parse.presets import PRESETS
from zpar_py.tasks.parse.treebank import arcs_of, projective, single_rooted, with_trees
from zpar_py.tasks.recipe import Formats, Recipe
from zpar_py.tasks.tagged import TaggedTask
from zpar_py.tasks.tagset import collect_tags, with_tags
from zpar_py.tasks.task import Options


class Parse(TaggedTask):
    """`left` and `right` are the labels of arcs in each direction, and `root` that of the root."""

    name, presets, can_keep, network_weight = "parse", PRESETS, True, 32

    def __init__(
        self,
        reads: list[str],
        tags: list[list[str]],
        left: list[str],
        right: list[str],
        root: str,
    ) -> None:
        super().__init__(reads, tags)
        self.left, self.right, self.root, self.writes = left, right, root, layers.ARCS
        self.root_alone = None if root in (BLANK, *left, *right) else root
        self.layout = arc_eager.make_layout(left, right)
        self.label_of = [root] * arc_eager.FIRST_LEFT + left + right
        self.action_of = {
            (action < arc_eager.FIRST_LEFT + len(left), label): action
            for action, label in enumerate(self.label_of)
            if action >= arc_eager.FIRST_LEFT
        }
        self.vocabulary = Vocabulary([label.partition(trees.LIFT)[0] for label in self.label_of])
        self.is_lifted = np.array([trees.LIFT in label for label in self.label_of])

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Parse, list[Sentence]]:
        corpus = projective(single_rooted(with_tags(with_trees(corpus), options.tags)))
        roots: Counter[str] = Counter()
        left: Counter[str] = Counter()
        right: Counter[str] = Counter()
        for sentence in corpus:
            for word, (head, label) in enumerate(zip(*arcs_of(sentence)), 1):
                (roots if head == 0 else left if head > word else right)[label] += 1
        # Each move needs a label, even if the data never made it.
        left, right = left or right or roots, right or left or roots
        tags, root = collect_tags(corpus, options.tags), roots.most_common(1)[0][0]
        task = Parse(list(options.tags), tags, _by_count(left), _by_count(right), root)
        return task, corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Parse:
        tags = [list(tag) for tag in with_new(self.tagset.tags, new.tagset.tags)]
        left, right = with_new(self.left, new.left), with_new(self.right, new.right)
        return Parse(self.tagset.names, tags, left, right, new.root)

    def tables(self) -> dict[str, Any]:
        labels = {"left": self.left, "right": self.right, "root": self.root}
        return super().tables() | labels

    def describe(self) -> dict[str, Any]:
        return {"reads": self.tagset.names, "labels": sorted({*self.vocabulary.names} - {BLANK})}

    def system(self, backend: str) -> arc_eager.ArcEager:
        return twin(arc_eager.ArcEager, backend)(self.layout)

    def unused_sections(self) -> set[str]:
        later = self.tagset.names[1:]
        unused = {"feats": "feats" not in later, "coarse": "xpos" not in later}
        return {section for section in unused if unused[section]}

    def lacking(self, batch: Batch, keep: bool) -> Flags | bool:
        if not batch.has(layers.HEADS):
            return True
        for sentence in (sentences := batch.sentences()):
            trees.check_tree(sentence)
        return np.array([not (s.heads and s.labels) or None in s.heads for s in sentences])

    def own_columns(self, batch: Batch, names: Sequence[str]) -> Mapping[str, ArrayLike]:
        given = np.zeros((len(given_arcs.COLUMNS), batch.bounds[-1]), np.int64)
        if any(map(batch.has, layers.ARCS)):
            for sentence, first in zip(batch.sentences(), batch.bounds.tolist()):
                if sentence.heads or sentence.labels:
                    heads = given_arcs.heads_of(sentence, self.root_alone)
                    given[:, first : first + len(heads)] = given_arcs.columns(sentence, heads)
        return {**dict(zip(given_arcs.COLUMNS, given)), **super().own_columns(batch, names)}

    def choices(self, batch: Batch) -> Paths | None:
        given = batch.labels(layers.LABELS)
        if given is None:
            return None
        actions = Paths.of(list(map(self.actions_for, given.vocabulary.names)))
        return actions.take(given.numbers.astype(np.int64))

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
        heads, labels = trees.projectivize(*arcs_of(gold))
        known = [a if a in self.label_of else a.partition(trees.LIFT)[0] for a in labels]
        return replace(gold, heads=[*heads], labels=known)

    def oracle(self, example: Sentence) -> list[int]:
        heads, labels = arcs_of(example)
        made_by = [
            self.action_of[head > word, label] if head else arc_eager.POP_ROOT
            for word, (head, label) in enumerate(zip(heads, labels), 1)
        ]
        return arc_eager.oracle(heads, made_by)

    def decode(self, paths: Paths, batch: Batch) -> None:
        heads, made_by, stack = np.empty((3, batch.bounds[-1]), np.int32)
        self.system(batch.backend).arcs(paths.actions.data, heads.data, made_by.data, stack.data)
        if len(lifted := np.flatnonzero(self.is_lifted.take(made_by))):
            self.lower(batch, heads, made_by, lifted)
        batch.put(layers.HEADS, Numbers(heads))
        batch.fill(layers.LABELS, Labels(self.vocabulary, made_by))

    def lower(self, batch: Batch, heads: NDArray[Any], made_by: NDArray[Any], lifted: Ints) -> None:
        """Restore the crossing arcs of the `lifted` words, unless their heads were given."""
        sentences = batch.sentences() if batch.has(layers.HEADS) else None
        for number in set((batch.bounds.searchsorted(lifted, "right") - 1).tolist()):
            words = slice(*batch.bounds[number : number + 2])
            labels = [self.label_of[action] for action in made_by[words].tolist()]
            for i, head in enumerate(sentences[number].heads or () if sentences else ()):
                if head is not None:
                    labels[i] = labels[i].partition(trees.LIFT)[0]
            heads[words] = trees.deprojectivize(heads[words].tolist(), labels)[0]

    def narrator(self, batch: Batch) -> Narrator:
        return ParseNarrator(self.layout, batch.words.tolist())


def _by_count(labels: Counter[str]) -> list[str]:
    return [label for label, _ in labels.most_common()]


RECIPE = Recipe("parse", (Parse,), Formats("zpar-dep", "tagged", "zpar-dep"))
