"""Word ordering with arc-standard parsing (Liu et al. 2015).

State: a stack with S0 on top, and the set of unused words. SHIFT pushes any unused word N with one
of its tags, and a state has a branch for each such pair. LEFT(l) makes S1 a dependent of S0, and
RIGHT(l) the reverse; these are branch 0. Every order takes 2n - 1 actions.

If the tree is given, the words come in preorder, so that a subtree is a run of them. While S0 lacks
dependents, the next word is one of its descendants; after that, it lies under the head of S0.
"""

from __future__ import annotations

from collections.abc import Sequence

from zpar_py.data.arrays import NONE
from zpar_py.engine.layout import Layout
from zpar_py.engine.system import State, System
from zpar_py.engine.templates import Templates

SHIFT, LEFT, RIGHT, FIRST_LEFT = range(4)  # moves, then the labelled actions
# A word has up to so many choices, each as so many numbers: a tag, then what `outlook` reads.
MAX_CHOICES, CHOICE = 12, 3
BITS, N_MASKS = 60, 8  # the used words are the bits of a few fields
MAX_WORDS = BITS * N_MASKS

# Columns. IS_TWIN: equal to the word before. Without a given tree, the last three are NONE.
IS_TWIN, HEAD, SIZE, LABEL = 1, 2, 3, 4
IS_HEAD, IS_DEPENDENT, S0_IS_WHOLE = 1, 2, 4  # bits of RELATION: how N stands to S0 in that tree

# A subtree on the stack takes these fields: its head, its size, and its outermost dependents.
WORD, TAG, N_WORDS, L, L_TAG, L_LABEL, N_LEFT, R, R_TAG, R_LABEL, N_RIGHT, TREE = range(12)
S0, S1, BELOW = 0, TREE, 2 * TREE
N, N_TAG, RELATION, LAST, LAST_TAG, SECOND, SECOND_TAG, N_UNUSED, TO_GO, USED = range(
    BELOW + 1, BELOW + 11
)
N_FIELDS = USED + N_MASKS

# After Liu et al. (2015). O1, O2: the last words of the output; go: how many are unused, up to 4;
# rel: whether N is given as the head of S0, or as its dependent.
PAPER = Templates(
    stack="action move: S0.simple   S0.p   S0.simple+S0.p   S1.simple   S1.p   S1.simple+S1.p"
    "   S0.simple+S1.simple   S0.simple+S1.p   S0.p+S1.simple   S0.p+S1.p   S0.p+S1.p+go"
    "   S0.p+S1.p+S0.n   S0.simple+S1.p+S0.n",
    dependents="action move: S0.p+S0l.L   S0.p+S0r.L   S1.p+S1l.L   S1.p+S1r.L"
    "   S0.p+S0l.simple   S0.p+S0r.simple   S1.p+S1l.simple   S1.p+S1r.simple"
    "   S0.p+S1.p+S0l.p   S0.p+S1.p+S0r.p   S0.p+S1.p+S1l.p   S0.p+S1.p+S1r.p"
    "   S0.p+S0l.simple+S1.simple   S0.p+S0l.simple+S1.p   S0.simple+S0l.simple+S1.simple",
    valency="action move: S0.p+S0.vl   S0.p+S0.vr   S1.p+S1.vl   S1.p+S1.vr",
    word="SHIFT: N.simple+N.p   N.shape+N.p   N.end3+N.p   N.simple+go   N.p+go",
    surface="SHIFT: O1.simple+N.simple   O1.p+N.p   O1.simple+N.p   O1.p+N.simple   O1.p+N.shape"
    "   O1.shape+N.shape   O2.p+O1.p+N.p   O2.simple+O1.simple+N.simple   O2.p+O1.simple+N.p"
    "   O2.simple+O1.p+N.simple",
    attachment="SHIFT: S0.p+N.p   S0.simple+N.simple   S0.simple+N.p   S0.p+N.simple"
    "   S1.p+S0.p+N.p   S0.p+S0l.L+N.p   S0.p+S0r.L+N.p",
    given="SHIFT: N.label+rel   N.label+S0.label+rel   N.branch+S0.label+rel   N.branch+O1.label"
    "   N.simple+N.label+rel   N.branch+N.extent+rel   N.label+S0.simple+rel",
)


def make_layout(labels: Sequence[str]) -> Layout:
    if not labels:
        raise ValueError("an arc needs a label")
    values = {"N.p": N_TAG, "O1.p": LAST_TAG, "O2.p": SECOND_TAG, "go": TO_GO, "rel": RELATION}
    positions = {"N": (N, 0), "O1": (LAST, 0), "O2": (SECOND, 0)}
    for name, tree in [("S0", S0), ("S1", S1)]:
        positions[name] = (tree + WORD, 0)
        values |= {f"{name}.p": tree + TAG, f"{name}.n": tree + N_WORDS}
        for letter, side in [("l", tree + L), ("r", tree + R)]:
            positions[name + letter] = (side, 0)
            values |= {f"{name}{letter}.p": side + 1, f"{name}{letter}.L": side + 2}
            values[f"{name}.v{letter}"] = side + 3
    return Layout(
        moves={"SHIFT": (), "LEFT": labels, "RIGHT": labels},
        n_fields=N_FIELDS,
        values=values,
        positions=positions,
        columns=("w", "is_twin", "head", "size", "given_label"),
        cache_groups=[
            (N, N_TAG, TO_GO),
            (N, N_TAG, LAST, LAST_TAG, SECOND, SECOND_TAG),
            (*range(BELOW), TO_GO),
            (N, N_TAG, RELATION, S0 + WORD, S0 + TAG, S0 + L_LABEL, S0 + R_LABEL, S1 + TAG),
        ],
        branches=True,
    )


class Orderer(System):
    def __init__(self, layout: Layout) -> None:
        System.__init__(self, layout)
        self.n_labels = len(layout.moves["LEFT"])

    def start(self, state: State) -> None:
        state[N_UNUSED] = self.n_tokens
        state[TO_GO] = min(self.n_tokens, 4)
        state[LAST_TAG] = 0  # no tag has this number, so features see the start of the output
        for mask in range(N_MASKS):
            state[USED + mask] = 0

    def branch(self, state: State) -> None:
        s0, s1, first, stop = state[S0 + WORD], state[S1 + WORD], 0, self.n_tokens
        if s0 != NONE and self.read(SIZE, s0) != NONE:
            is_whole = state[S0 + N_WORDS] == self.read(SIZE, s0)
            if s1 != NONE and (self.read(HEAD, s0) == s1 if is_whole else self.is_ready(state)):
                self.offer(0)
                return
            first = self.read(HEAD, s0) if is_whole else s0
            stop = first + self.read(SIZE, first)
        elif s1 != NONE:
            self.offer(0)
        for word in range(first, stop):
            if not self.is_used(state, word) and (
                not self.read(IS_TWIN, word) or self.is_used(state, word - 1)
            ):
                for number in range(self.n_choices(word) // CHOICE):
                    self.offer(1 + word * MAX_CHOICES + number)

    def is_ready(self, state: State) -> bool:
        """Whether S1 is a given dependent of S0."""
        return self.read(HEAD, state[S1 + WORD]) == state[S0 + WORD]

    def is_used(self, state: State, word: int) -> bool:
        return state[USED + word // BITS] >> word % BITS & 1 == 1

    def enter(self, state: State, branch: int) -> None:
        if branch:
            state[N] = word = (branch - 1) // MAX_CHOICES
            state[N_TAG] = self.choice(word, (branch - 1) % MAX_CHOICES * CHOICE)
            s0 = state[S0 + WORD]
            if s0 != NONE and self.read(SIZE, s0) != NONE:
                state[RELATION] = S0_IS_WHOLE if state[S0 + N_WORDS] == self.read(SIZE, s0) else 0
                if self.read(HEAD, s0) == word:
                    state[RELATION] += IS_HEAD
                elif self.read(HEAD, word) == s0:
                    state[RELATION] += IS_DEPENDENT

    def legal(self, state: State) -> None:
        if state[N] != NONE:
            self.allow(SHIFT)
        elif self.read(SIZE, 0) == NONE:
            self.allow_labels(FIRST_LEFT, NONE)
            self.allow_labels(FIRST_LEFT + self.n_labels, NONE)
        elif self.is_ready(state):
            self.allow_labels(FIRST_LEFT, self.read(LABEL, state[S1 + WORD]))
        else:
            self.allow_labels(FIRST_LEFT + self.n_labels, self.read(LABEL, state[S0 + WORD]))

    def allow_labels(self, first: int, given: int) -> None:
        if given == NONE:
            self.allow_range(first, first + self.n_labels)
        else:
            self.allow(first + given)

    def apply(self, state: State, action: int) -> None:
        if action == SHIFT:
            self.push(state)
            return
        n_words = state[S0 + N_WORDS] + state[S1 + N_WORDS]
        word, tag, side = state[S1 + WORD], state[S1 + TAG], L
        if action >= FIRST_LEFT + self.n_labels:
            word, tag, side = state[S0 + WORD], state[S0 + TAG], R
            for field in range(TREE):
                state[S0 + field] = state[S1 + field]
        state[S0 + N_WORDS] = n_words
        state[S0 + side] = word
        state[S0 + side + 1] = tag
        state[S0 + side + 2] = (action - FIRST_LEFT) % self.n_labels
        state[S0 + side + 3] += 1
        below = self.kept(state[BELOW])
        for field in range(S1, BELOW + 1):
            state[field] = below[field]

    def push(self, state: State) -> None:
        state[BELOW] = self.keep(state)
        for field in range(TREE):
            state[S1 + field] = state[S0 + field]
            state[S0 + field] = NONE
        state[SECOND] = state[LAST]
        state[SECOND_TAG] = state[LAST_TAG]
        state[S0 + WORD] = state[LAST] = state[N]
        state[S0 + TAG] = state[LAST_TAG] = state[N_TAG]
        state[S0 + N_WORDS] = 1
        state[S0 + N_LEFT] = state[S0 + N_RIGHT] = 0
        bit = 1
        state[USED + state[N] // BITS] |= bit << state[N] % BITS
        state[N_UNUSED] -= 1
        state[TO_GO] = min(state[N_UNUSED], 4)
        state[N] = state[N_TAG] = state[RELATION] = NONE

    def finished(self, state: State) -> bool:
        return state[N_UNUSED] == 0 and state[S1 + WORD] == NONE


def oracle(
    heads: Sequence[int], shifts: Sequence[int], labels: Sequence[int], n_labels: int
) -> list[int]:
    """Arc-standard on the reference order, given the step that shifts each word, and its label."""
    steps: list[int] = []
    stack: list[int] = []
    lacking = [0] * (len(heads) + 1)
    for head in heads:
        lacking[head] += 1
    for word in range(1, len(heads) + 1):
        steps.append(shifts[word - 1])
        stack.append(word)
        while len(stack) > 1:
            s1, s0 = stack[len(stack) - 2], stack[len(stack) - 1]
            if heads[s1 - 1] != s0 and (heads[s0 - 1] != s1 or lacking[s0]):
                break
            dependent = s1 if heads[s1 - 1] == s0 else s0
            first = FIRST_LEFT + n_labels if dependent == s0 else FIRST_LEFT
            steps.append(first + labels[dependent - 1])
            lacking[heads[dependent - 1]] -= 1
            stack.remove(dependent)
    return steps
