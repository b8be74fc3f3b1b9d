"""From tagged words with candidate categories to a CCG derivation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from zpar_py.data.arrays import Paths
from zpar_py.data.grammar import phrases
from zpar_py.data.sentence import LEAF, Node, Sentence, copy, locate
from zpar_py.data.spelling import Words
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import Backend
from zpar_py.engine.layout import NONE
from zpar_py.engine.system import System
from zpar_py.errors import InputError
from zpar_py.tasks.base import Guide, Options, WordTask, with_new
from zpar_py.tasks.ccg import system as ccg
from zpar_py.tasks.constituents.task import within_unary_limit
from zpar_py.tasks.tagset import TagSet, collect_tags, tag_columns, with_tags

UNKNOWN = ""  # category 0, for a candidate that training never saw, and so no rule takes
Rule = tuple[int, int, int, int]


class Ccg(WordTask):
    """`rules` were read off the training derivations; `ccg.Rules` gives their form."""

    name = "ccg"
    metrics = ("categories", "lf")

    def __init__(
        self,
        lexicon: Lexicon | None,
        reads: list[str],
        tags: list[list[str]],
        categories: list[str],
        rules: Sequence[Sequence[int]],
    ) -> None:
        self.tagset, self.tag_columns, self.categories = TagSet(reads, tags), reads, categories
        self.number = {category: number for number, category in enumerate(categories)}
        self.rules = ccg.Rules(rules, len(categories))
        self.branch_of = {rule: i for i, rule in enumerate(self.rules.rules, ccg.FIRST_RULE)}
        self.layout = ccg.LAYOUT
        self.columns = (*Words.COLUMNS, "p", "u")

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Ccg, list[Sentence]]:
        corpus = with_tags(with_tags(corpus, ["categories"]), options.tags)
        corpus = within_unary_limit(corpus, phrases.check)
        empty = Ccg(None, list(options.tags), collect_tags(corpus, options.tags), [UNKNOWN], [])
        return empty.extended(None, corpus), corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Ccg:
        seen = {category for sentence in examples for category in sentence.categories or ()}
        seen.update(node.label for sentence in examples for node in sentence.tree or ())
        categories = with_new(self.categories, sorted(seen - {phrases.FRAGMENTS}))
        number = {category: i for i, category in enumerate(categories)}
        rules = {rule for s in examples for rule in _rules_of(s, number) if rule}
        grammar = {"categories": categories, "rules": sorted(rules.union(self.rules.rules))}
        return Ccg(None, **self.tables() | grammar)

    def tables(self) -> dict[str, Any]:
        grammar = {"categories": self.categories, "rules": self.rules.rules}
        return {"reads": self.tag_columns, "tags": self.tagset.tags, **grammar}

    def describe(self) -> dict[str, Any]:
        return {"categories": len(self.categories) - 1, "rules": len(self.rules.rules)}

    def system(self, backend: Backend) -> System:
        return backend.twin(ccg.Ccg, self.rules)

    def forget(self, sentence: Sentence) -> None:
        sentence.tree = sentence.categories = None

    def question(self, example: Sentence) -> Sentence:
        """The gold category is always among the candidates, if only as the last."""
        question = copy(example)
        pairs = zip(example.candidates or [[]] * len(example), example.categories or ())
        question.candidates = [with_new(given, [gold]) for given, gold in pairs]
        self.forget(question)
        return question

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        return tag_columns(self.tagset, sentences)

    def choices(self, sentences: list[Sentence], view: Words, guide: Guide) -> Paths:
        lists = []
        for sentence in sentences:
            given = sentence.candidates or []
            if len(given) != len(sentence) or not all(
                0 < len(c) <= ccg.MAX_CANDIDATES for c in given
            ):
                cause = f"each word needs 1 to {ccg.MAX_CANDIDATES} candidate categories"
                raise InputError(f"{locate(sentence)}: {cause}")
            lists += [[self.number.get(category, 0) for category in listed] for listed in given]
        return Paths.of(lists)

    def oracle(self, sentence: Sentence) -> list[int]:
        words = zip(self.question(sentence).candidates or (), sentence.categories or ())
        steps = []
        for rule in _rules_of(sentence, self.number):
            if rule:
                steps.append(self.layout.step(rule[2], self.branch_of[rule]))
            else:
                candidates, gold = next(words)
                steps.append(self.layout.step(ccg.SHIFT, 1 + candidates.index(gold)))
        return [*steps, ccg.FINISH]

    def annotate(
        self, sentences: list[Sentence], view: Words, paths: Paths, system: Any, guide: Guide
    ) -> None:
        for sentence, path in zip(filter(None, sentences), paths.lists()):
            words, categories, tree = iter(sentence.candidates or ()), [], []
            for branch, action in (divmod(step, self.layout.n_actions) for step in path):
                if action == ccg.SHIFT:
                    categories.append(next(words)[branch - 1])
                    tree.append(LEAF)
                elif action < ccg.FINISH:
                    result = self.categories[self.rules.rules[branch - ccg.FIRST_RULE][3]]
                    tree.append(Node(result, 1 + (action != ccg.UNARY), int(action == ccg.RIGHT)))
            n_fragments = sum(1 - node.n_children for node in tree)
            sentence.tree = tree + [Node(phrases.FRAGMENTS, 2, 0)] * (n_fragments - 1)
            sentence.categories = categories


def _rules_of(sentence: Sentence, number: Mapping[str, int]) -> list[Rule | None]:
    """The rule of each node in post-order, and None for a word."""
    stack: list[int] = []
    rules: list[Rule | None] = []
    words = iter(sentence.categories or ())
    for node in sentence.tree or ():
        if node.n_children > 2:
            raise InputError(f"{locate(sentence)}: a node of a derivation has over two children")
        if not node.n_children:
            stack.append(number.get(next(words), 0))
            rules.append(None)
        elif node.label != phrases.FRAGMENTS:
            right, left = stack.pop(), stack.pop() if node.n_children == 2 else NONE
            stack.append(number[node.label])
            move = ccg.UNARY if left == NONE else ccg.LEFT + (node.head or 0)
            rules.append((right, left, move, stack[-1]))
    return rules
