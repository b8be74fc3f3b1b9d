"""CCGbank's derivations: a line with an ID, then ``(<T S 1 2> (<L NP NN NN word NP>) ... )``."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from zpar_py.data import layers
from zpar_py.data.sentence import BLANK, Sentence, Source, checked_tree
from zpar_py.data.text.tokens import split_words
from zpar_py.data.trees import phrases
from zpar_py.data.trees.phrases import LEAF, Node
from zpar_py.formats.cells import (
    as_blocks,
    categories_fault,
    check_words,
    given,
    lacks,
    underscored,
)
from zpar_py.formats.format import DETAILS, Format
from zpar_py.formats.io.streams import Lines

_SHAPES: dict[tuple[str, ...], tuple[int, int]] = {
    ("0", "1>"): (1, 0),
    ("1", "1>"): (1, 0),
    ("0", "2>"): (2, 0),
    ("1", "2>"): (2, 1),
}


def read(file: Lines) -> Iterator[Sentence]:
    header = None
    for number, line in file.numbered():
        tokens = split_words(line)
        if tokens and tokens[0].startswith("ID="):
            if header:
                yield file.refuse(header[0], "no derivation follows this line")
            header = number, " ".join(tokens)
        elif tokens:
            source = Source(file.name, number, "auto", header and header[1], has_lone_tags=True)
            yield _sentence(file, tokens, source)
            header = None
    if header:
        yield file.refuse(header[0], "no derivation follows this line")


def _sentence(file: Lines, tokens: list[str], source: Source) -> Sentence:
    words, tags, categories = [], [], []
    tree: list[Node] = []
    waiting: list[tuple[Node, int]] = []  # open nodes, and the depth of the stack at each
    i = depth = 0
    while i < len(tokens) and (waiting or not tree):
        token, *fields = tokens[i : i + 6]
        if token == ")" and waiting and depth == waiting[-1][1] + waiting[-1][0].n_children:
            node, below = waiting.pop()
            tree.append(node)
            i, depth = i + 1, below + 1
        elif token == "(<T" and (shape := _SHAPES.get(tuple(fields[1:3]))):
            waiting.append((Node(fields[0], *shape), depth))
            i += 4
        elif token == "(<L" and len(fields) == 5 and fields[4].endswith(">)"):
            categories.append(fields[0])
            tags.append(fields[1])
            words.append(fields[3])
            tree.append(LEAF)
            i, depth = i + 6, depth + 1
        else:
            break
    if waiting or i < len(tokens):
        found = repr(" ".join(tokens[i : i + 4])[:60]) if i < len(tokens) else "its end"
        return file.refuse(source.line, f"the derivation is malformed at {found}")
    sentence = Sentence(words, xpos=given(tags), tree=tree, categories=categories, _source=source)
    return file.refuse(source.line, cause) if (cause := categories_fault(sentence)) else sentence


class Writer:
    """Numbers the derivations that were read with no line of identifiers."""

    def __init__(self) -> None:
        self.numbers = count(1)

    def __call__(self, sentences: list[Sentence]) -> str:
        return "".join(map(self.derivation, as_blocks(sentences, "auto")))

    def derivation(self, sentence: Sentence) -> str:
        if sentence.tree is None or not (sentence.categories or sentence.error):
            raise lacks(sentence, "auto", "derivations")
        words, tags = [*map(underscored, sentence.words)], sentence.tags or [BLANK] * len(sentence)
        categories, source = sentence.categories or tags, sentence._source
        check_words(sentence, "auto", [*words, *tags, *categories])
        header = f"ID={next(self.numbers)} PARSER=zpar_py NUMPARSE=1"
        text = phrases.brackets(
            checked_tree(sentence),
            lambda i: f"(<L {categories[i]} {tags[i]} {tags[i]} {words[i]} {categories[i]}>)",
            lambda node: f"(<T {node.label} {node.head or 0} {node.n_children}>",
            " )",
        )
        return f"{(source and source.format == 'auto' and source.pass_through) or header}\n{text}\n"


FORMAT = Format(
    "auto",
    (".auto",),
    read,
    Writer,
    holds=(layers.TREE, layers.CATEGORIES),
    has_one_tag=True,
    omits=(*DETAILS, *layers.ARCS),
)
