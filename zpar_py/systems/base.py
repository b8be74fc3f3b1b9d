"""The base class of transition systems. Its compiled twin is `_compiled/base.pyx`."""

from __future__ import annotations

from typing import Any

from zpar_py.systems.layout import Layout

State = list[int]


class System:
    """A set of states and the actions that lead from one to the next.

    A subclass defines `start`, `legal`, `apply` and `finished`, using only integers, indexing,
    loops and the other methods here. One instance serves one search at a time.

    Search ends when the best item is finished. Where sequences differ in length, a finished state
    must allow exactly one action, an IDLE, which is scored like any other.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.n_tokens = 0
        self.allowed: list[int] = []
        self._columns: Any = None
        self._kept: list[State] = []

    def start(self, state: State) -> None:
        """Turn `state`, whose fields are all NONE, into the first state."""
        raise NotImplementedError

    def legal(self, state: State) -> None:
        """Call `allow` or `allow_range` for the actions that `state` may take, each once."""
        raise NotImplementedError

    def apply(self, state: State, action: int) -> None:
        """Change `state`, a copy of its parent, by taking `action`."""
        raise NotImplementedError

    def finished(self, state: State) -> bool:
        """Whether `state` is a whole analysis of the sentence."""
        raise NotImplementedError

    def begin(self, columns: Any) -> None:
        """Take up a new sentence: one row of `columns` for each column, one entry a token."""
        self._columns = columns.tolist()
        self.n_tokens = columns.shape[1]
        self._kept = []

    def read(self, column: int, token: int) -> int:
        """The value that one of the layout's columns has for a token."""
        assert 0 <= token < self.n_tokens
        return int(self._columns[column][token])

    def allow(self, action: int) -> None:
        self.allowed.append(action)

    def allow_range(self, first: int, stop: int) -> None:
        """Allow the actions from `first` up to `stop`, which are all labels of one move."""
        self.allowed += range(first, stop)

    def keep(self, state: State) -> int:
        """Store a copy of `state`, at most once an action, and return its number for `kept`."""
        self._kept.append(state.copy())
        return len(self._kept) - 1

    def kept(self, number: int) -> State:
        return self._kept[number]
