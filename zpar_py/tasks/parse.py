"""From tagged words to a dependency tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, cast

from numpy.typing import ArrayLike

from zpar_py import trees
from zpar_py.arrays import cut
from zpar_py.backends import Backend
from zpar_py.columns.lexicon import Lexicon
from zpar_py.columns.words import Words, combine, hash_words
from zpar_py.errors import InputError
from zpar_py.sentence import BLANK, Sentence, copy, locate
from zpar_py.systems import arc_eager
from zpar_py.systems.base import System
from zpar_py.tasks.base import Actions, Options, Task, report
from zpar_py.tasks.tagset import TagSet, collect_tags, with_tags

# A lifted label gets an action of its own if at least one in this many words has it. The rarer
# ones would never be predicted, yet they would double the number of actions.
LIFTED_ODDS = 10_000


class Parse(Task[Words]):
    """Templates read the tag columns as `p` (all but FEATS), `u` (the first) and `f` (FEATS)."""

    name = "parse"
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
        self.tagset = TagSet(reads, tags)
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
        return Parse(
            None, list(options.tags), tags, _by_count(left), _by_count(right), root
        ), corpus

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

    def view(self, sentences: list[Sentence], rules: bool) -> Words:
        return Words([sentence.words for sentence in sentences])

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        tagged = list(map(self.tagged, sentences))
        hashes = {
            name: hash_words(chain(*[getattr(s, name) or [BLANK] * len(s) for s in tagged]))
            for name in self.reads
        }
        fine = [hashes[name] for name in self.reads if name != "feats"] or [hashes["feats"]]
        return {"p": combine(fine), "u": fine[0], "f": hashes.get("feats", fine[0])}

    def tagged(self, sentence: Sentence) -> Sentence:
        """The sentence, or a stand-in for it whose missing columns follow from the others."""
        if not sentence.words or self.tagset.is_complete(sentence):
            return sentence
        sentence = copy(sentence)
        self.tagset.name_lone_tags(sentence)
        if self.reads != ["feats"] and not any(getattr(sentence, name) for name in self.reads):
            raise InputError(
                f"{locate(sentence)}: the parser needs {' or '.join(self.reads)} tags, and these "
                "words have none. Tag them first, or use a pipeline model."
            )
        self.tagset.complete(sentence)
        return sentence

    def oracle(self, sentence: Sentence) -> list[int]:
        heads, labels = _tree(sentence)
        made_by = [
            self.action_of[head > word, label] if head else arc_eager.POP_ROOT
            for word, (head, label) in enumerate(zip(heads, labels), 1)
        ]
        return arc_eager.oracle(heads, made_by)

    def annotate(
        self, sentences: list[Sentence], view: Words, actions: Actions, system: Any
    ) -> None:
        label_of = self.label_of.__getitem__
        for sentence, path in zip(sentences, cut(actions.tolist(), 2 * view.bounds)):
            if path:
                heads, made_by = system.arcs(path)
                heads, labels = trees.deprojectivize(heads, list(map(label_of, made_by)))
                sentence.heads, sentence.labels = heads, None if self.root == BLANK else labels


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
