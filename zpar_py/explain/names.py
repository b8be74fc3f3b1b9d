"""Words for people, in place of the integers of a search."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from zpar_py.data import unicode
from zpar_py.data.characters import Characters
from zpar_py.data.sentence import Sentence
from zpar_py.data.spelling import Words
from zpar_py.engine.layout import NONE
from zpar_py.engine.reference.beam import Item
from zpar_py.engine.templates import Atom, Template
from zpar_py.tasks import shift_reduce
from zpar_py.tasks.ccg import system as ccg
from zpar_py.tasks.order import system as orderer
from zpar_py.tasks.segment import system as segmenter

N_SHOWN = 4  # of the stack and of the buffer


class Names:
    """Knows each of our systems by sight. Any other is shown as moving through its words."""

    def __init__(self, task: Any, sentence: Sentence, view: Characters | Words) -> None:
        self.task, self.sentence = task, sentence
        self.tokens = sentence.words
        if isinstance(view, Characters):
            self.tokens = list(unicode.decode(view.codes))

    def action(self, item: Item) -> str:
        name: str = self.task.layout.names[item.action]
        assert item.parent is not None
        state = item.parent.state
        if self.task.name == "order" and item.action == orderer.SHIFT:
            return f"{name}({self.tokens[state[orderer.N]]})"
        if self.task.name == "ccg" and item.action == ccg.SHIFT and self.sentence.candidates:
            candidates = self.sentence.candidates[state[shift_reduce.N0]]
            return f"{name}({candidates[item.parent.branch - 1]})"
        if self.task.name == "ccg" and state[ccg.X] != NONE:
            return f"{name}({self.task.categories[state[ccg.X]]})"
        return name

    def configurations(self, path: list[Item]) -> Iterator[tuple[list[str], list[str]]]:
        """The top of the stack and the front of the buffer before each action."""
        stack: list[str] = []
        buffer = self.tokens[::-1]
        for item in path:
            yield (
                stack[-N_SHOWN:],
                buffer[::-1] if len(buffer) <= N_SHOWN else buffer[: -N_SHOWN - 1 : -1],
            )
            move, _, label = self.action(item).partition("(")
            self.act(stack, buffer, move, label[:-1], item)

    def act(self, stack: list[str], buffer: list[str], move: str, label: str, item: Item) -> None:
        name = self.task.name
        if name == "parse" and move not in ("SHIFT", "RIGHT"):
            stack.pop()
        elif name == "order" and move == "SHIFT":
            buffer.remove(label)
            stack.append(label)
        elif name == "order":
            stack.pop(-2 if move == "LEFT" else -1)
        elif name in ("constituents", "ccg") and move != "SHIFT":
            if label:
                head = self.tokens[item.state[shift_reduce.S0 + shift_reduce.WORD]]
                stack[-1 if move == "UNARY" else -2 :] = [f"{label}{'*' * ('*' in move)}({head})"]
        elif move == "APP" and name in ("segment", "segtag"):
            stack[-1] += buffer.pop()
        elif name == "tag" and label.count(" ") + 1 < len(self.task.predicts):
            pass  # the word has more columns to come
        elif buffer:
            token = buffer.pop()
            if move != "DROP":
                stack.append(f"{label}({token})" if label and name == "ccg" else token)

    def feature(self, template: Template, item: Item) -> str:
        pairs = zip(template.text.split("+"), template.atoms)
        return " ".join(f"{name}={self.value(name, atom, item.state)}" for name, atom in pairs)

    def value(self, name: str, atom: Atom, state: list[int]) -> str:
        if atom.field == len(state):
            return "*"  # each token of a span
        if state[atom.field] == NONE:
            return "∅"
        if atom.column == NONE:
            return self.field(name, state[atom.field], state)
        token, sentence = state[atom.field] + atom.offset, self.sentence
        if not 0 <= token < len(self.tokens):
            return "∅"
        column = name.partition(".")[2]
        known = {"p": sentence.tags, "u": sentence.upos or sentence.tags, "f": sentence.feats}
        known |= {"upos": sentence.upos, "xpos": sentence.xpos, "label": sentence.labels}
        if values := known.get(column):
            return values[token]
        is_itself = column in ("", "w", "simple")
        return self.tokens[token] if is_itself else f"of({self.tokens[token]})"

    def field(self, name: str, value: int, state: list[int]) -> str:
        task = self.task
        if name in ("w-1", "single(w-1)"):
            return "".join(self.tokens[state[segmenter.START] : state[segmenter.NEXT]])
        if name == "w-2":
            return "".join(self.tokens[state[segmenter.PREV_START] : state[segmenter.START]])
        if task.name == "segtag" and "t-" in name:
            return "/".join(task.tags[value])
        if task.name == "tag":
            codes = task.trie.code.tolist()
            return "/".join(task.trie.nodes[codes.index(value)]) if value in codes else "∅"
        if task.name == "parse" and name.endswith(".L"):
            return str((task.left, task.right)[value % 2][value // 2])
        if task.name == "constituents":
            return f"{task.labels[value // 2 - 1]}{'*' * (value % 2)}" if value else "word"
        if task.name == "ccg" and name != "rank":
            return str(task.categories[value] or "new")
        if task.name == "order" and name.endswith((".p", ".L")) and (value or name[-1] == "L"):
            return (
                str(task.labels[value])
                if name[-1] == "L"
                else "/".join(task.tagset.tags[value - 1])
            )
        return str(value)
