"""Sentence compression, one action per word (Andor et al. 2016).

State: the decisions so far and the next word, w[0]. KEEP and DROP decide on it.
"""

from __future__ import annotations

from zpar_py.data.arrays import NONE
from zpar_py.engine.layout import Layout
from zpar_py.engine.system import State, System
from zpar_py.engine.templates import Templates

KEEP, DROP = 0, 1  # actions
NEXT, HISTORY, PREV, PREV_TWO, HEAD, LAST_KEPT, N_KEPT = range(7)  # state
TO_HEAD = 1  # column
MEMORY = 60  # decisions, which HISTORY holds as bits, the latest lowest
UNDECIDED = 2  # for HEAD, besides the two actions

LAYOUT = Layout(
    moves={"KEEP": (), "DROP": ()},
    n_fields=7,
    values={"a-1": PREV, "aa": PREV_TWO, "a(head)": HEAD, "kept": N_KEPT},
    positions={"w": (NEXT, 0), "k": (LAST_KEPT, 0)},
    columns=("w", "to_head"),
    cache_groups=[(NEXT,), range(7)],
)

# The paper's inputs: a window of words, tags and labels, parent words, and earlier decisions.
PAPER = Templates(
    words="w[-2].simple   w[-1].simple   w.simple   w[1].simple   w[2].simple   w.head_word",
    tags="w[-2].xpos   w[-1].xpos   w.xpos   w[1].xpos   w[2].xpos",
    labels="w[-2].label   w[-1].label   w.label   w[1].label   w[2].label",
    decisions="a-1   aa   a-1+w.simple   a-1+w.label   a-1+w.xpos   a(head)+w.label",
)


class Compressor(System):
    def start(self, state: State) -> None:
        state[NEXT] = state[HISTORY] = state[N_KEPT] = 0
        state[HEAD] = UNDECIDED

    def legal(self, state: State) -> None:
        self.allow(KEEP)
        self.allow(DROP)

    def apply(self, state: State, action: int) -> None:
        if action == KEEP:
            state[LAST_KEPT] = state[NEXT]
            state[N_KEPT] = min(state[N_KEPT] + 1, 20)
        one = 1
        state[HISTORY] = (state[HISTORY] << 1 | action) & (one << MEMORY) - 1
        state[PREV] = action
        state[PREV_TWO] = state[HISTORY] & 3 if state[NEXT] else NONE
        state[NEXT] += 1
        back = -self.read(TO_HEAD, state[NEXT]) if state[NEXT] < self.n_tokens else 0
        state[HEAD] = state[HISTORY] >> back - 1 & 1 if 0 < back <= MEMORY else UNDECIDED

    def finished(self, state: State) -> bool:
        return state[NEXT] == self.n_tokens
