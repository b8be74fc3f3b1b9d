"""ZPar's binarised trees and derivations, one a line: ``( S r ( NN t Cats ) ( VBP t sleep ) )``.

A letter follows each label: ``l`` or ``r`` for the side of the head, with ``*`` if the node is
temporary; ``s`` for one child; ``e`` for fragments; ``t`` for a word; ``c`` for a CCG word.
Trees over characters also have ``t``, ``x``, ``y``, ``z``, ``b`` and ``i``, which join the label
as `data/grammar/word_structures.py` describes.
"""

from __future__ import annotations

from zpar_py.data.grammar import heads
from zpar_py.data.sentence import BLANK, Sentence, Source, checked_tree
from zpar_py.data.text.tokens import split_words
from zpar_py.data.trees import phrases
from zpar_py.data.trees.phrases import FRAGMENTS, LEAF, TEMPORARY, Node
from zpar_py.formats.cells import (
    as_blocks,
    categories_fault,
    check_words,
    given,
    lacks,
    underscored,
)
from zpar_py.formats.io.streams import Lines
from zpar_py.lazy import lazy_pattern

_OPENING = lazy_pattern(r"\s*\( \S+ (?:[lr]\*? +\(|[sexyz] +\(|[tcbi] \S+ \S)")
_SHAPES = {"l": (2, 0), "r": (2, 1), "l*": (2, 0), "r*": (2, 1), "s": (1, 0), "e": (2, 0)}
_IN_WORDS = {"t": (1, 0), "x": (2, 0), "y": (2, 1), "z": (2, 0)}


def is_tree(line: str) -> bool:
    return bool(_OPENING.match(line))


def read_line(file: Lines, number: int, line: str) -> Sentence:
    """A word may be a bare bracket, so the kind of each node says how many tokens it takes."""
    tokens, words, tags, categories = split_words(line), [], [], []
    tree: list[Node] = []
    waiting: list[tuple[Node, int]] = []  # open nodes, and the depth of the stack at each
    i = depth = 0
    while i < len(tokens) and (waiting or not tree):
        label, kind, *rest = [*tokens[i + 1 : i + 6], "", ""]
        size = {"t": 1, "c": 2, "b": 1, "i": 1}.get(kind, 0)
        if tokens[i] == ")" and waiting and depth == waiting[-1][1] + waiting[-1][0].n_children:
            node, below = waiting.pop()
            tree.append(node)
            i, depth = i + 1, below + 1
        elif tokens[i] == "(" and kind in _SHAPES:
            if kind == "e":
                label = FRAGMENTS
            elif kind.endswith("*"):
                label += TEMPORARY
            waiting.append((Node(label, *_SHAPES[kind]), depth))
            i += 3
        elif tokens[i] == "(" and size and rest[size : size + 1] == [")"]:
            if kind == "c":
                categories.append(label)
            tags.append({"t": label, "c": rest[0]}.get(kind, f"{label}#{kind}"))
            words.append(rest[size - 1])
            tree.append(LEAF)
            i, depth = i + 4 + size, depth + 1
        elif tokens[i] == "(" and kind in _IN_WORDS:
            waiting.append((Node(f"{label}#{kind}", *_IN_WORDS[kind]), depth))
            i += 3
        else:
            break
    if waiting or i < len(tokens) or tree[-1].label.endswith(TEMPORARY):
        found = repr(" ".join(tokens[i : i + 4])[:60]) if i < len(tokens) else "its end"
        return file.refuse(number, f"the binarised tree is malformed at {found}")
    source = Source(file.name, number, "zpar-tree", has_lone_tags=True)
    sentence = Sentence(words, xpos=given(tags), tree=phrases.unbinarise(tree), _source=source)
    sentence.categories = categories or None
    return file.refuse(number, cause) if (cause := categories_fault(sentence)) else sentence


def write(sentences: list[Sentence]) -> str:
    return " ".join(map(_tree, as_blocks(sentences, "zpar-tree"))) + "\n"


def _tree(sentence: Sentence) -> str:
    if sentence.tree is None:
        raise lacks(sentence, "zpar-tree", "phrases")
    words, tags = [*map(underscored, sentence.words)], sentence.tags or [BLANK] * len(sentence)
    check_words(sentence, "zpar-tree", [*words, *tags])
    tree, leaves = checked_tree(sentence), [f"{tag} t" for tag in tags]
    if sentence.categories:
        leaves = [f"{category} c {tag}" for category, tag in zip(sentence.categories, tags)]
    else:
        tree = phrases.binarise(heads.with_heads(phrases.plain(tree)[0], tags, heads.ENGLISH))
    return phrases.brackets(tree, lambda i: f"( {leaves[i]} {words[i]} )", _opening, " )")


def _opening(node: Node) -> str:
    if node.label == FRAGMENTS:
        return "( -NONE- e"
    label = node.label.removesuffix(TEMPORARY)
    kind = "s" if node.n_children == 1 else "lr"[node.head or 0]
    return f"( {label or 'ROOT'} {kind}{node.label[len(label) :]}"
