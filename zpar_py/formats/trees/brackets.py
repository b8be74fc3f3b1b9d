"""Phrase-structure trees in the Penn Treebank's brackets, on one line or on many.

Traces, and the phrases that hold nothing else, are dropped. The reader also takes ZPar's trees,
and passes over the SGML that the Chinese Treebank has between its trees.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from zpar_py.data import layers
from zpar_py.data.sentence import BLANK, Sentence, Source, checked_tree
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.data.trees import phrases
from zpar_py.data.trees.phrases import LEAF, Node
from zpar_py.formats.cells import as_blocks, check_words, given, lacks, underscored
from zpar_py.formats.format import DETAILS, Format
from zpar_py.formats.io.streams import SPOILED, Lines
from zpar_py.formats.trees import zpar_tree
from zpar_py.lazy import lazy_pattern

TRACE = "-NONE-"
MAX_OPENINGS = 5_000  # lines in one tree that are not indented, before it is taken to be unclosed
Line = tuple[int, str]  # with its number
_TOKEN = lazy_pattern(f"[()]|[^(){WHITESPACE}]+")
SGML = lazy_pattern(r"\s*<[/!?]?[A-Za-z][^()<>]*>[^()]*")  # a line


def read(file: Lines) -> Iterator[Sentence]:
    held: list[Line] = []  # of a tree that is still open
    depth = n_openings = 0
    is_sgml = False
    for number, line in file.numbered():
        if (is_sgml or not held) and SGML.fullmatch(line):
            yield from _one_by_one(file, held)
            held, depth, n_openings, is_sgml = [], 0, 0, True
            continue
        if is_sgml and not held and line is not SPOILED and line.strip() and _is_prose(line):
            file.warn_once(number, "text between the trees is passed over")
            continue
        if not held and zpar_tree.is_tree(line):
            yield zpar_tree.read_line(file, number, line)
            continue
        if held and _could_open_a_tree(line, held[0][1]):
            n_openings += 1
        if n_openings > MAX_OPENINGS:
            yield from _one_by_one(file, held)
            held, depth, n_openings = [], 0, 0
        held.append((number, line))
        depth += line.count("(") - line.count(")")
        if depth <= 0:
            yield from _trees(file, held)
            held, depth, n_openings = [], 0, 0
    yield from _one_by_one(file, held)


def _is_prose(line: str) -> bool:
    return "(" not in line and ")" not in line


def _could_open_a_tree(line: str, first: str) -> bool:
    """Whether a line starts with a bracket, and no further right than the `first` of a tree."""
    return line[: len(first) - len(first.lstrip()) + 1].lstrip().startswith("(")


def _one_by_one(file: Lines, lines: list[Line]) -> Iterator[Sentence]:
    """The first tree is never closed. The layout shows where those after it begin."""
    firsts = [i for i, (_, line) in enumerate(lines) if _could_open_a_tree(line, lines[0][1])]
    for first, stop in pairwise(sorted({0, *firsts, len(lines)})):
        yield from _trees(file, lines[first:stop])


def _trees(file: Lines, lines: list[Line]) -> Iterator[Sentence]:
    tokens: list[str] = []
    first = depth = spoiled = 0
    for number, line in lines:
        for token in _TOKEN.findall(line):
            first = first if tokens else number
            spoiled = number if line is SPOILED else spoiled
            tokens.append(token)
            depth += (token == "(") - (token == ")")
            if depth <= 0:
                yield _sentence(file, first, tokens) if not spoiled else file.refuse(spoiled)
                was_stray, tokens, depth, spoiled = len(tokens) == 1, [], 0, 0
                if was_stray:
                    break
    if tokens:
        yield file.refuse(first, f"the tree that starts here lacks {depth} closing bracket(s)")


def _sentence(file: Lines, line: int, tokens: list[str]) -> Sentence:
    """`tokens` are one balanced tree, or else one stray token."""
    if tokens[0] != "(":
        return file.refuse(line, f"expected a tree, found {tokens[0][:60]!r}")
    source = Source(file.name, line, "brackets", has_lone_tags=True)
    if len(tokens) <= 4 and set(tokens) == {"(", ")"}:  # how parsers write that they failed
        return Sentence([], tree=[], _source=source)
    words, tags, tree = [], [], []
    frames: list[tuple[list[str], list[bool]]] = [([], [])]  # names, and which children were kept
    for token in tokens:
        names, children = frames[-1]
        if token == "(":
            frames.append(([], []))
        elif token != ")":
            names.append(token)
        if len(names) > (1 if children else 2) or (children and token not in "()"):
            return file.refuse(line, f"{token[:60]!r} has no tag of its own in this tree")
        if token == ")":
            frames.pop()
            if len(names) == 2 and not children and names[0] != TRACE:
                tags.append(names[0])
                words.append(names[1])
                tree.append(LEAF)
            elif any(children):
                tree.append(Node("".join(names), sum(children)))
            if len(names) == 2 if children else len(names) < 2:
                return file.refuse(line, "a bracket needs a tag and a word, or a label and phrases")
            frames[-1][1].append(any(children) or (not children and names[0] != TRACE))
    return Sentence(words, xpos=given(tags), tree=tree or None, _source=source)


def write(sentences: list[Sentence]) -> str:
    """One line, which is empty for a blank input."""
    return " ".join(map(_tree, as_blocks(sentences, "brackets"))) + "\n"


def _tree(sentence: Sentence) -> str:
    if sentence.tree is None:
        raise lacks(sentence, "brackets", "phrases")
    tree, words = checked_tree(sentence), sentence.words
    tags = sentence.categories or sentence.tags or [BLANK] * len(words)
    check_words(sentence, "brackets", [*words, *tags, *(node.label for node in tree if node.label)])
    return phrases.brackets(
        tree,
        lambda i: f"({_escaped(tags[i])} {_escaped(words[i])})",
        lambda node: f"({_escaped(node.label)}",
        ")",
    )


def _escaped(text: str) -> str:
    return underscored(text).replace("(", "-LRB-").replace(")", "-RRB-")


_OMITS = (*DETAILS, *layers.ARCS, layers.CATEGORIES)  # categories take the place of the tags
FORMAT = Format(
    "brackets",
    (".mrg", ".ptb", ".brackets", ".fid"),
    read,
    lambda: write,
    holds=[layers.TREE],
    has_one_tag=True,
    omits=_OMITS,
)
ZPAR_TREE = Format(
    "zpar-tree",
    (".zpar",),
    read,
    lambda: zpar_tree.write,
    holds=(layers.TREE, layers.CATEGORIES),
    has_one_tag=True,
    omits=_OMITS,
)
