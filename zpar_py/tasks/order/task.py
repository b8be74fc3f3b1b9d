"""From a bag of words, with any tags and any whole tree that it has, to a sentence."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data import annotation, trees
from zpar_py.data.arrays import Paths
from zpar_py.data.sentence import BLANK, TAG_COLUMNS, Sentence, copy, locate
from zpar_py.data.spelling import Words
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import Backend
from zpar_py.engine.layout import NONE
from zpar_py.engine.system import System
from zpar_py.errors import InputError
from zpar_py.tasks.base import Guide, Options, WordTask, report, with_new
from zpar_py.tasks.order import system as orderer
from zpar_py.tasks.order.system import FIRST_LEFT, MAX_TAGS, MAX_WORDS
from zpar_py.tasks.tagset import TagSet, collect_tags, fill_tags, tags_of


class _WithTree(Sentence):
    """An example whose tags and tree are given. Training has each sentence with and without."""


class Order(WordTask):
    """`known` gives the commonest tags of each word in lower case, and of each kind of rare word.
    `root` is None if the training data had no trees."""

    name = "order"
    metrics = ("bigrams",)

    def __init__(
        self,
        lexicon: Lexicon | None,
        predicts: list[str],
        tags: list[list[str]],
        known: dict[str, list[int]],
        labels: list[str],
        root: str | None,
    ) -> None:
        self.tagset, self.tag_columns = TagSet(predicts, tags), predicts
        self.known, self.labels, self.root = known, labels, root
        self.number = {label: number for number, label in enumerate(labels)}
        self.layout = orderer.make_layout(labels)
        self.columns = (*Words.COLUMNS, *annotation.COLUMNS)
        if not all(0 <= tag < len(tags) for seen in known.values() for tag in seen):
            raise ValueError("a word has an unknown tag")

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Order, list[Sentence]]:
        report(
            [s for s in corpus if len(s) > MAX_WORDS], f"with over {MAX_WORDS} words", "left out"
        )
        corpus = [_projective(sentence) for sentence in corpus if len(sentence) <= MAX_WORDS]
        if not corpus:
            raise InputError(f"no sentence has {MAX_WORDS} words or fewer")
        columns = list(options.tags) or ["xpos"]
        tags = collect_tags(corpus, columns)
        arcs = Counter(
            (h == 0, label) for s in corpus for h, label in zip(s.heads or (), s.labels or ())
        )
        labels = [label for (is_root, label), _ in arcs.most_common() if not is_root] or [BLANK]
        root = next((label for (is_root, label), _ in arcs.most_common() if is_root), None)
        task = Order(None, columns, tags, _known_tags(corpus, columns, tags), labels, root)
        given = [_WithTree(s.words, s.upos, s.xpos, s.feats, s.heads, s.labels) for s in corpus]
        return task, corpus + [sentence for sentence in given if sentence.heads]

    def extended(self, new: Any, examples: list[Sentence]) -> Order:
        tags = [list(tag) for tag in with_new(self.tagset.tags, new.tagset.tags)]
        known = self.known | _known_tags(examples, self.tag_columns, tags)
        labels, root = with_new(self.labels, new.labels), new.root or self.root
        return Order(None, list(self.tag_columns), tags, known, labels, root)

    def tables(self) -> dict[str, Any]:
        tags = {"predicts": self.tag_columns, "tags": self.tagset.tags, "known": self.known}
        return {**tags, "labels": self.labels, "root": self.root}

    def system(self, backend: Backend) -> System:
        return backend.twin(orderer.Orderer, self.layout)

    def forget(self, sentence: Sentence) -> None:
        """Put the words in an order that does not depend on the one that they came in."""
        if len(sentence) > MAX_WORDS:
            raise InputError(f"{locate(sentence)}: a bag can hold at most {MAX_WORDS} words")
        self.tagset.name_lone_tags(sentence)
        trees.check_tree(sentence)
        if not _has_tree(sentence):
            sentence.heads = sentence.labels = None
        _permute(sentence, _canonical(sentence))

    def question(self, example: Sentence) -> Sentence:
        bag = copy(example) if isinstance(example, _WithTree) else Sentence(example.words)
        self.forget(bag)
        return bag

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        rows = []
        for bag in sentences:
            tokens = list(zip(bag.words, tags_of(bag, TAG_COLUMNS)))
            heads, sizes = [cast(int, head) - 1 for head in bag.heads or ()], [1] * len(bag)
            for word in reversed(range(1, len(heads))):
                sizes[heads[word]] += sizes[word]
            for i, label in enumerate(bag.labels or [BLANK] * len(bag)):
                plain = (i > 0 and tokens[i] == tokens[i - 1], NONE, NONE, NONE)
                rows.append(
                    (False, heads[i], sizes[i], self.number.get(label, NONE)) if heads else plain
                )
        own = dict(zip(self.layout.columns[1:], np.array(rows, np.int64).reshape(-1, 4).T))
        return own | annotation.columns(sentences, view, names)

    def choices(self, sentences: list[Sentence], view: Words, guide: Guide) -> Paths:
        return Paths.of(
            [[tag + 1 for tag in tags] for s in sentences for tags in self.candidates(s)]
        )

    def candidates(self, bag: Sentence) -> list[list[int]]:
        """The tags that each word may take."""
        found = []
        for word, given in zip(bag.words, tags_of(bag, self.tag_columns)):
            seen = self.known.get(word.lower()) or self.known.get(_kind(word)) or [0]
            if fitting := self.tagset.limits(given):
                seen = [tag for tag in seen if tag in fitting] or fitting
            found.append(seen[:MAX_TAGS])
        return found

    def oracle(self, sentence: Sentence) -> list[int]:
        is_given, gold = isinstance(sentence, _WithTree), _projective(sentence)
        order = _canonical(gold if is_given else Sentence(gold.words))
        bag = self.question(sentence if is_given else gold)
        tags, shifts = tags_of(gold, self.tag_columns), [0] * len(gold)
        for place, (word, candidates) in enumerate(zip(order, self.candidates(bag))):
            fits = [self.tagset.tags[tag] == tags[word] for tag in candidates]
            branch = 1 + place * MAX_TAGS + (fits.index(True) if any(fits) else 0)
            shifts[word] = self.layout.step(orderer.SHIFT, branch)
        heads = cast("list[int]", gold.heads) or list(range(len(gold)))  # each under the one before
        labels = [self.number.get(label, 0) for label in gold.labels or [BLANK] * len(gold)]
        return orderer.oracle(heads, shifts, labels, len(self.labels))

    def annotate(
        self, sentences: list[Sentence], view: Words, paths: Paths, system: Any, guide: Guide
    ) -> None:
        for bag, path in zip(filter(None, sentences), paths.lists()):
            candidates, order, stack = self.candidates(bag), [], []
            tags: list[tuple[str, ...]] = [()] * len(bag)
            heads, labels = [0] * len(bag), [self.root or BLANK] * len(bag)
            for branch, action in (divmod(step, self.layout.n_actions) for step in path):
                if action == orderer.SHIFT:
                    word, number = divmod(branch - 1, MAX_TAGS)
                    tags[word] = self.tagset.tags[candidates[word][number]]
                    order.append(word)
                    stack.append(word)
                else:
                    is_right, label = divmod(action - FIRST_LEFT, len(self.labels))
                    word = stack.pop(-1 if is_right else -2)
                    heads[word], labels[word] = stack[-1] + 1, self.labels[label]
            for column, values in zip(self.tag_columns, zip(*tags)):
                fill_tags(bag, column, list(values))
            if bag.heads or self.root:
                bag.heads = [*heads]
                fill_tags(bag, "labels", labels)
            _permute(bag, order)


def _has_tree(sentence: Sentence) -> bool:
    return bool(sentence.heads and None not in sentence.heads and sentence.heads.count(0) == 1)


def _projective(sentence: Sentence) -> Sentence:
    trees.check_tree(sentence)
    lifted = copy(sentence)
    lifted.heads = lifted.labels = None
    if _has_tree(sentence):
        lifted.labels = sentence.labels or [BLANK] * len(sentence)
        lifted.heads = [*trees.projectivize(cast("list[int]", sentence.heads), lifted.labels)[0]]
    return lifted


def _kind(word: str) -> str:
    """A key that is no word's."""
    return f" {'X' if word[:1].isupper() else '0' if word[:1].isdigit() else word[-2:]}"


def _known_tags(
    corpus: list[Sentence], columns: Sequence[str], tags: list[list[str]]
) -> dict[str, list[int]]:
    number = {tuple(tag): i for i, tag in enumerate(tags)}
    pairs = Counter(pair for s in corpus for pair in zip(s.words, tags_of(s, columns)))
    seen: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for (word, tag), count in pairs.items():
        seen[word.lower()][number[tag]] += count
        if count == 1:
            seen[_kind(word)][number[tag]] += 1
    return {
        key: [tag for tag, n in counts.most_common(MAX_TAGS) if 20 * n >= counts.total()]
        for key, counts in sorted(seen.items())
    }


def _canonical(sentence: Sentence) -> list[int]:
    """The words sorted, with equal ones as they stand; or with a tree, its sorted preorder."""
    labels = sentence.labels or [BLANK] * len(sentence)
    keys: list[Any] = list(zip(sentence.words, tags_of(sentence, TAG_COLUMNS), labels))
    if not sentence.heads:
        return sorted(range(len(keys)), key=keys.__getitem__)
    dependents = trees.dependents_of(cast("list[int]", sentence.heads))
    top_down = list(dependents[0])
    for word in top_down:
        top_down += dependents[word]
    preorder: dict[int, list[tuple[Any, int, int]]] = {}  # of each subtree: key, valency, word
    for word in reversed(top_down):
        parts = sorted(map(preorder.pop, dependents[word]), key=lambda p: [node[:2] for node in p])
        preorder[word] = [(keys[word - 1], len(parts), word - 1), *(n for p in parts for n in p)]
    return [word for _, _, word in preorder[top_down[0]]]


def _permute(sentence: Sentence, order: list[int]) -> None:
    """Reorder the words and their annotation, and drop what held only in the old order."""
    place = {word + 1: i for i, word in enumerate(order, 1)} | {0: 0}
    new = Sentence([], score=sentence.score, error=sentence.error)
    for name in ("words", *TAG_COLUMNS, "labels"):
        if column := getattr(sentence, name):
            setattr(new, name, [column[word] for word in order])
    if sentence.heads:
        new.heads = [place[sentence.heads[word] or 0] for word in order]
    new._source = sentence._source and sentence._source._replace(kept=None)
    for field in fields(sentence):
        setattr(sentence, field.name, getattr(new, field.name))
