"""From tagged words to a phrase-structure tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from zpar_py.data.arrays import Paths
from zpar_py.data.grammar import heads, phrases
from zpar_py.data.sentence import LEAF, Node, Sentence, copy, locate
from zpar_py.data.spelling import Words
from zpar_py.data.unicode import is_unspaced
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import Backend
from zpar_py.engine.system import System
from zpar_py.errors import InputError
from zpar_py.tasks.base import Guide, Options, WordTask, report, with_new
from zpar_py.tasks.constituents import system as constituents
from zpar_py.tasks.shift_reduce import MAX_UNARIES
from zpar_py.tasks.tagset import TagSet, collect_tags, tag_columns, with_tags


class Constituents(WordTask):
    """`root` labels the bracket that the treebank puts around each tree, if it has one."""

    name = "constituents"
    metrics = ("bracket_f1",)

    def __init__(
        self,
        lexicon: Lexicon | None,
        reads: list[str],
        tags: list[list[str]],
        labels: list[str],
        root: str | None,
        head_rules: heads.Rules,
    ) -> None:
        self.tagset, self.tag_columns = TagSet(reads, tags), reads
        self.labels, self.root, self.head_rules = labels, root, head_rules
        self.layout = constituents.make_layout(labels)
        self.columns = (*Words.COLUMNS, "p", "u")
        kinds = [
            ("", 1, 0),
            ("", 2, 0),
            ("", 2, 1),
            (phrases.TEMPORARY, 2, 0),
            (phrases.TEMPORARY, 2, 1),
        ]
        made = [Node(label + mark, *shape) for mark, *shape in kinds for label in labels]
        self.node_of = {constituents.SHIFT: LEAF} | dict(
            enumerate(made, constituents.FIRST_LABELLED)
        )
        self.action_of = {node: action for action, node in self.node_of.items()}

    @classmethod
    def prepare(
        cls, corpus: list[Sentence], options: Options
    ) -> tuple[Constituents, list[Sentence]]:
        corpus = within_unary_limit(with_tags(corpus, options.tags), lambda s: _plain(s)[0])
        trees, roots = zip(*map(_plain, corpus))
        counts = Counter(node.label for tree in trees for node in tree if node.n_children)
        labels = [label for label, _ in counts.most_common()] or ["X"]
        n_chinese = sum(is_unspaced("".join(sentence.words)) for sentence in corpus)
        rules = (
            heads.CHINESE if 2 * n_chinese > len(corpus) else heads.ENGLISH
        ) | options.head_rules
        tags, root = collect_tags(corpus, options.tags), Counter(roots).most_common(1)[0][0]
        return Constituents(None, list(options.tags), tags, labels, root, rules), corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Constituents:
        tables = self.tables()
        tables["labels"] = with_new(self.labels, new.labels)
        return Constituents(None, **tables)

    def tables(self) -> dict[str, Any]:
        grammar = {"labels": self.labels, "root": self.root, "head_rules": self.head_rules}
        return {"reads": self.tag_columns, "tags": self.tagset.tags, **grammar}

    def describe(self) -> dict[str, Any]:
        return {"reads": self.tag_columns, "labels": sorted(self.labels)}

    def system(self, backend: Backend) -> System:
        return backend.twin(constituents.Constituents, self.layout)

    def forget(self, sentence: Sentence) -> None:
        sentence.tree = sentence.categories = None

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        return tag_columns(self.tagset, sentences)

    def with_heads(self, sentence: Sentence) -> Sentence:
        """A copy whose tree is plain, and has a head for each phrase."""
        found = copy(sentence)
        found.tree = heads.with_heads(
            _plain(sentence)[0], sentence.tags or sentence.words, self.head_rules
        )
        return found

    def oracle(self, sentence: Sentence) -> list[int]:
        tree = phrases.binarise(self.with_heads(sentence).tree or [])
        return [*map(self.action_of.__getitem__, tree), constituents.FINISH]

    def annotate(
        self, sentences: list[Sentence], view: Words, paths: Paths, system: Any, guide: Guide
    ) -> None:
        for sentence, path in zip(filter(None, sentences), paths.lists()):
            tree = phrases.unbinarise([self.node_of[a] for a in path if a in self.node_of])
            if self.root is not None and not (tree[-1].n_children and tree[-1].label == self.root):
                tree.append(Node(self.root, 1, 0))
            sentence.tree = tree


def _plain(sentence: Sentence) -> tuple[list[Node], str | None]:
    return phrases.plain(phrases.check(sentence))


def within_unary_limit(corpus: list[Sentence], tree_of: Any) -> list[Sentence]:
    chain = "1" * (MAX_UNARIES + 1)
    fits = [chain not in "".join("01"[n.n_children == 1] for n in tree_of(s)) for s in corpus]
    if not any(fits):
        raise InputError(
            f"{locate(corpus[0])}: every tree has over {MAX_UNARIES} unary nodes in a row"
        )
    too_deep = [sentence for sentence, fit in zip(corpus, fits) if not fit]
    report(too_deep, f"with over {MAX_UNARIES} unary nodes in a row", "left out")
    return [sentence for sentence, fit in zip(corpus, fits) if fit]
