"""The template language.

A table of templates maps the name of a section to its text. Templates stand between spaces, and
each is a few atoms joined by ``+``. An atom is a value of the state (``d``, ``S0.vl``), or a
position with an optional offset and column (``S0.w``, ``c[-1]``, ``w[1].shape``). A template
fires unless all its atoms are absent.

A section may open with words and a colon, as in ``"SEP move: w-1"``. Names of moves restrict it to
those moves. ``action`` (the default) gives each labelled action its own weight, ``move`` gives one
weight to all labels of a move, and the two together give both. A value after ``+``, such as a
branch's argument, acts like a label: it joins each template, but never makes one fire.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from zpar_py.data.arrays import NONE
from zpar_py.data.hashing import hash_text
from zpar_py.engine.layout import Layout
from zpar_py.errors import InputError

Templates = dict[str, str]

MAX_ATOMS = 6  # in one template
MAX_SPAN = 16  # a template over a span reads only this many of its last tokens
_POSITION = re.compile(r"(?P<name>[^.\[]+)(?:\[(?P<offset>-?\d{1,3})\])?(?:\.(?P<column>\w+))?")


class Atom(NamedTuple):
    """One integer that templates read."""

    field: int  # of the state; one past the last stands for each token of the span
    offset: int
    column: int  # NONE for the field's own value
    factor: int  # what the value is multiplied by in a feature's hash


class Template(NamedTuple):
    text: str
    atoms: tuple[Atom, ...]
    span: tuple[int, int] | None
    moves: int  # a bit for each move that it fires on
    by_action: bool
    by_move: bool
    seed: int
    joined: Atom | None


class Parser:
    """Resolves templates against a layout. `columns` gathers those that they read."""

    def __init__(self, layout: Layout, known_columns: Collection[str]) -> None:
        self.layout = layout
        self.known_columns = known_columns
        self.columns = list(layout.columns)

    def section(self, text: str) -> Iterator[Template]:
        head, _, body = text.rpartition(":")
        words = sorted(word for word in head.split() if word[0] != "+")
        values = [word[1:] for word in head.split() if word[0] == "+"]
        if len(values) > 1 or not set(values) <= set(self.layout.values):
            raise InputError(f"a section can join one of the values {' '.join(self.layout.values)}")
        joined = self.atom(values[0]) if values else None
        moves = list(self.layout.moves)
        for word in words:
            if word not in (*moves, "action", "move"):
                raise InputError(f"{word!r} is not 'action', 'move' or one of {' '.join(moves)}")
        chosen = [word for word in words if word in moves] or moves
        mask = sum(1 << moves.index(move) for move in set(chosen))
        by_move = "move" in words
        by_action = "action" in words or not by_move
        for template in body.split():
            names = template.split("+")
            spans = {
                span
                for prefix, span in self.layout.spans.items()
                if any(name.startswith(prefix) for name in names)
            }
            if len(names) > MAX_ATOMS or len(spans) > 1:
                raise InputError(f"{template!r} has over {MAX_ATOMS} atoms, or several spans")
            atoms = tuple(map(self.atom, names))
            seed = hash_text(" ".join([*words, template]))
            span = min(spans, default=None)
            yield Template(template, atoms, span, mask, by_action, by_move, seed, joined)

    def atom(self, text: str) -> Atom:
        layout = self.layout
        if text in layout.values:
            return Atom(layout.values[text], 0, NONE, hash_text(text))
        positions = {**layout.positions, **dict.fromkeys(layout.spans, (layout.n_fields, 0))}
        match = _POSITION.fullmatch(text)
        column = (match and match["column"]) or layout.columns[0]
        if not match or match["name"] not in positions or column not in self.known_columns:
            raise InputError(
                f"{text!r} is not an atom. Values: {' '.join(layout.values)}. "
                f"Positions: {' '.join(positions)}. Columns: {' '.join(self.known_columns)}."
            )
        if column not in self.columns:
            self.columns.append(column)
        field, offset = positions[match["name"]]
        offset += int(match["offset"] or 0)
        return Atom(field, offset, self.columns.index(column), hash_text(text))
