"""Labelled arc-eager dependency parsing (Zhang and Clark 2008; Zhang and Nivre 2011).

State: a stack with S0 on top, and a queue of words that starts at N0. SHIFT pushes N0. RIGHT(l)
adds the arc S0 -> N0 and pushes N0. LEFT(l) adds N0 -> S0 and pops. REDUCE pops a word that has
its head. POP-ROOT pops the last word, the root, so that every parse takes 2n actions.

The last word is pushed only when just one word is left without a head, so every path ends in a
tree. Given arcs are honoured by never burying or popping a word that one of them still needs.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from zpar_py.data.arrays import NONE
from zpar_py.engine.layout import Layout
from zpar_py.engine.system import State
from zpar_py.engine.templates import Templates
from zpar_py.tasks.parse.dependents import (
    LEFT_REACH,
    OUTER,
    RIGHT_REACH,
    SECOND,
    SIDE,
    TO_HEAD,
    VALENCY,
    Attaching,
    atoms_of,
)

SHIFT, REDUCE, POP_ROOT, LEFT, RIGHT, FIRST_LEFT = range(6)  # moves, then the labelled actions

# The state opens with what a pop restores: S0, its heads, the stack below it, its dependents.
S0, S0_LABEL, S0H, S0H_LABEL, S0H2, S1, BELOW, S0_LEFT = range(8)
S0_RIGHT, N0_LEFT, N0 = S0_LEFT + SIDE, S0_LEFT + 2 * SIDE, S0_LEFT + 3 * SIDE
DISTANCE, N_HEADLESS, JUST_REDUCED, N_FIELDS = range(N0 + 1, N0 + 5)

# Zhang and Nivre (2011), Tables 1 and 2. w: word; p: tag; L: label; h: head; l, r: outermost left,
# right dependent; d: distance from S0 to N0; vl, vr: number of dependents; sl, sr: their labels.
PAPER = Templates(
    single="S0.w+S0.p   S0.w   S0.p   N0.w+N0.p   N0.w   N0.p"
    "   N1.w+N1.p   N1.w   N1.p   N2.w+N2.p   N2.w   N2.p",
    pairs="S0.w+S0.p+N0.w+N0.p   S0.w+S0.p+N0.w   S0.w+N0.w+N0.p   S0.w+S0.p+N0.p"
    "   S0.p+N0.w+N0.p   S0.w+N0.w   S0.p+N0.p   N0.p+N1.p",
    triples="N0.p+N1.p+N2.p   S0.p+N0.p+N1.p   S0h.p+S0.p+N0.p"
    "   S0.p+S0l.p+N0.p   S0.p+S0r.p+N0.p   S0.p+N0.p+N0l.p",
    distance="S0.w+d   S0.p+d   N0.w+d   N0.p+d   S0.w+N0.w+d   S0.p+N0.p+d",
    valency="S0.w+S0.vr   S0.p+S0.vr   S0.w+S0.vl   S0.p+S0.vl   N0.w+N0.vl   N0.p+N0.vl",
    unigrams="S0h.w   S0h.p   S0.L   S0l.w   S0l.p   S0l.L"
    "   S0r.w   S0r.p   S0r.L   N0l.w   N0l.p   N0l.L",
    third_order="S0h2.w   S0h2.p   S0h.L   S0l2.w   S0l2.p   S0l2.L   S0r2.w   S0r2.p   S0r2.L"
    "   N0l2.w   N0l2.p   N0l2.L"
    "   S0.p+S0l.p+S0l2.p   S0.p+S0r.p+S0r2.p   S0.p+S0h.p+S0h2.p   N0.p+N0l.p+N0l2.p",
    label_sets="S0.w+S0.sr   S0.p+S0.sr   S0.w+S0.sl   S0.p+S0.sl   N0.w+N0.sl   N0.p+N0.sl",
)


def make_layout(left_labels: Sequence[str], right_labels: Sequence[str]) -> Layout:
    values = {"d": DISTANCE, "S0.L": S0_LABEL, "S0h.L": S0H_LABEL}
    positions = {"N0": (N0, 0), "N1": (N0, 1), "N2": (N0, 2), "S0": (S0, 0), "S1": (S1, 0)}
    positions |= {"S0h": (S0H, 0), "S0h2": (S0H2, 0)}
    sides = [(S0, "l", S0_LEFT), (S0, "r", S0_RIGHT), (N0, "l", N0_LEFT)]
    more_values, more_positions = atoms_of(
        ("S0" if word == S0 else "N0", letter, side) for word, letter, side in sides
    )
    return Layout(
        moves={
            "SHIFT": (),
            "REDUCE": (),
            "POP-ROOT": (),
            "LEFT": left_labels,
            "RIGHT": right_labels,
        },
        n_fields=N_FIELDS,
        values=values | more_values,
        positions=positions | more_positions,
        columns=("w", "to_head", "left_reach", "right_reach"),
        cache_groups=[
            (N0,),
            (S0, N0),
            (S0H, S0H2),
            (S0_LABEL, S0H, S0H_LABEL, S0H2),
            *((word, side + OUTER, side + SECOND, side + VALENCY) for word, _, side in sides),
            *((word, *range(side, side + SIDE)) for word, _, side in sides),
            (S0, N0, S1, S0H, S0H2, *(side + OUTER for _, _, side in sides)),
            range(N_FIELDS),
        ],
        implied={DISTANCE: (S0, N0)},
    )


class ArcEager(Attaching):
    def __init__(self, layout: Layout) -> None:
        Attaching.__init__(self, layout)
        self.first_right = FIRST_LEFT + len(layout.moves["LEFT"])
        self.n_actions = self.first_right + len(layout.moves["RIGHT"])

    def start(self, state: State) -> None:
        state[N0] = state[N_HEADLESS] = state[JUST_REDUCED] = 0
        self.clear(state, N0_LEFT)

    def legal(self, state: State) -> None:
        if state[S0] == NONE:
            self.allow(SHIFT)
        elif state[N0] == self.n_tokens:
            self.allow(POP_ROOT if state[S0H] == NONE else REDUCE)
        else:
            self.allow_pops(state, state[S0], state[N0])
            self.allow_pushes(state, state[S0], state[N0])

    def allow_pops(self, state: State, s0: int, n0: int) -> None:
        if s0 + self.read(RIGHT_REACH, s0) >= n0:
            return
        to_head = self.read(TO_HEAD, s0)
        if state[S0H] != NONE:
            self.allow(REDUCE)
        elif to_head == 0 or s0 + to_head == n0:
            self.allow_for(s0, FIRST_LEFT, self.first_right)

    def allow_pushes(self, state: State, s0: int, n0: int) -> None:
        if n0 - self.read(LEFT_REACH, n0) <= s0:
            return
        to_head = self.read(TO_HEAD, n0)
        is_last = n0 + self.read(RIGHT_REACH, n0) == self.n_tokens - 1  # or is given it to hold
        # The oracle reduces as late as it can, so REDUCE SHIFT only repeats another path. But a
        # word that waits for its given head has no other way on.
        if not is_last and (to_head > 0 or (to_head == 0 and not state[JUST_REDUCED])):
            self.allow(SHIFT)
        if (to_head == 0 or n0 + to_head == s0) and (not is_last or state[N_HEADLESS] == 1):
            self.allow_for(n0, self.first_right, self.n_actions)

    def apply(self, state: State, action: int) -> None:
        if action == SHIFT:
            self.push(state, NONE)
            state[N_HEADLESS] += 1
        elif action >= self.first_right:
            label = 2 * (action - self.first_right) + 1
            self.attach(state, S0_RIGHT, state[N0], label)
            self.push(state, label)
        else:
            if action >= FIRST_LEFT:
                self.attach(state, N0_LEFT, state[S0], 2 * (action - FIRST_LEFT))
                state[N_HEADLESS] -= 1
            self.pop(state)
        state[JUST_REDUCED] = action == REDUCE

        distance = state[N0] - state[S0]  # binned: 1, 2, 3, 4, 5 to 10, above 10
        distance = 6 if distance > 10 else min(distance, 5)
        state[DISTANCE] = NONE if state[S0] == NONE or state[N0] == self.n_tokens else distance

    def finished(self, state: State) -> bool:
        return state[N0] == self.n_tokens and state[S0] == NONE

    def push(self, state: State, label: int) -> None:
        """Move N0 on to the stack, as a dependent of S0 unless `label` is NONE."""
        state[BELOW] = self.keep(state)
        if label == NONE:
            state[S0H2] = state[S0H] = state[S0H_LABEL] = NONE
        else:
            state[S0H2] = state[S0H]
            state[S0H] = state[S0]
            state[S0H_LABEL] = state[S0_LABEL]
        state[S0_LABEL] = label
        state[S1] = state[S0]
        state[S0] = state[N0]
        state[N0] += 1
        for field in range(SIDE):
            state[S0_LEFT + field] = state[N0_LEFT + field]
        self.clear(state, S0_RIGHT)
        self.clear(state, N0_LEFT)

    def pop(self, state: State) -> None:
        below = self.kept(state[BELOW])
        for field in range(N0_LEFT):
            state[field] = below[field]

    def arcs(self, actions: Any, heads: Any, made_by: Any, stack: Any) -> None:
        """Replay the paths of several sentences, laid end to end. `stack` is scratch space.

        Each word gets its head, from 1 in its sentence and 0 for the root, and the action that
        attached it.
        """
        first = n0 = depth = 0
        for i in range(len(actions)):
            action = actions[i]
            if action == SHIFT or action >= self.first_right:
                heads[n0] = 0 if action == SHIFT else stack[depth - 1] - first + 1
                made_by[n0] = POP_ROOT if action == SHIFT else action
                stack[depth] = n0
                depth += 1
                n0 += 1
            else:
                depth -= 1
                if action >= FIRST_LEFT:
                    heads[stack[depth]] = n0 - first + 1
                    made_by[stack[depth]] = action
                elif action == POP_ROOT:
                    first = n0


def oracle(heads: Sequence[int], action_for: Callable[[int, bool], int]) -> list[int]:
    """The actions that build a projective tree.

    ``action_for(word, is_left)`` attaches a word, counted from 1, by LEFT or by RIGHT.
    """
    actions: list[int] = []
    stack: list[int] = []
    # The leftmost word that each word has an arc with: everything above it has to leave the stack.
    leftmost = [min(word, head - 1) if head else word for word, head in enumerate(heads)]
    for word, head in enumerate(heads):
        if head:
            leftmost[head - 1] = min(leftmost[head - 1], word)
    for n0, head in enumerate(heads):
        while stack and stack[len(stack) - 1] >= max(leftmost[n0], head if head <= n0 else 0):
            s0 = stack.pop()
            actions.append(action_for(s0 + 1, True) if heads[s0] == n0 + 1 else REDUCE)
        actions.append(action_for(n0 + 1, False) if 0 < head <= n0 else SHIFT)
        stack.append(n0)
    return actions + [REDUCE] * (len(stack) - 1) + [POP_ROOT]
