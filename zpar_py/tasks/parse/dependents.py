"""What the dependency parsers share: the record of a word's dependents on one side."""

from __future__ import annotations

from collections.abc import Iterable

from zpar_py.data.arrays import NONE
from zpar_py.engine.system import State, System

# Such a record takes six fields of the state. The labels of LEFT have even numbers there and those
# of RIGHT odd ones, so that new labels leave the old features as they are.
OUTER, OUTER_LABEL, SECOND, SECOND_LABEL, VALENCY, LABEL_SET, SIDE = range(7)

# Columns, which are 0 unless heads are given: how far a word is from its given head, and from the
# first and the last word that it is given to hold. A given root's head lies beyond the last word.
TO_HEAD, LEFT_REACH, RIGHT_REACH = 1, 2, 3


def atoms_of(
    sides: Iterable[tuple[str, str, int]],
) -> tuple[dict[str, int], dict[str, tuple[int, int]]]:
    """A layout's values and positions, for sides such as ``("S0", "l", first_field)``."""
    values: dict[str, int] = {}
    positions: dict[str, tuple[int, int]] = {}
    for word, letter, side in sides:
        outer, second = word + letter, word + letter + "2"
        positions |= {outer: (side + OUTER, 0), second: (side + SECOND, 0)}
        values |= {f"{outer}.L": side + OUTER_LABEL, f"{second}.L": side + SECOND_LABEL}
        values |= {f"{word}.v{letter}": side + VALENCY, f"{word}.s{letter}": side + LABEL_SET}
    return values, positions


class Attaching(System):
    def attach(self, state: State, side: int, dependent: int, label: int) -> None:
        state[side + SECOND] = state[side + OUTER]
        state[side + SECOND_LABEL] = state[side + OUTER_LABEL]
        state[side + OUTER] = dependent
        state[side + OUTER_LABEL] = label
        state[side + VALENCY] += 1
        # Each of the 59 commonest labels has a bit to itself; rarer ones have a pair of bits.
        bit = 1
        state[side + LABEL_SET] |= bit << label // 2 % 59 | bit << label // 2 % 61

    def clear(self, state: State, side: int) -> None:
        for field in range(side + OUTER, side + VALENCY):
            state[field] = NONE
        state[side + VALENCY] = state[side + LABEL_SET] = 0
