"""Beam search: the twin of `reference/beam.py`."""

cimport cython
from libc.string cimport memcpy

from zpar_py._agenda cimport Candidate
from zpar_py._features cimport NONE, sign
from zpar_py._memory cimport allocate
from zpar_py._weights cimport Table

import numpy as np


@cython.final
cdef class Beam:
    """Searches with one system and one table. `unit` is one perceptron step in that table.

    A beam serves one thread. Threads share the extractor and the table.
    """

    def __init__(self, System system, Extractor extractor, Table table, search, int unit):
        if (system.n_fields, table.n_actions) != (extractor.n_fields, extractor.n_actions):
            raise ValueError("the system, the templates and the weights do not belong together")
        cdef size_t n_items = search.beam_size + 1
        self.system, self.extractor = system, extractor
        self.beam_size, self.merge = search.beam_size, search.merge
        self.scorer = Scorer(system, extractor, table, n_items)
        self.agenda = Agenda(self.scorer, search.beam_size, search.margin * unit)
        self.memory = memory = []
        self.states = <int64_t*>allocate(memory, n_items * system.n_fields * sizeof(int64_t))
        self.next_states = <int64_t*>allocate(memory, n_items * system.n_fields * sizeof(int64_t))
        self.scores = <int64_t*>allocate(memory, n_items * sizeof(int64_t))
        self.signatures = <uint64_t*>allocate(memory, n_items * sizeof(uint64_t))
        self.runs = <Run**>allocate(memory, (n_items + 1) * sizeof(Run*))
        self.runs[0] = <Run*>allocate(memory, (n_items * extractor.n_actions + 1) * sizeof(Run))
        self.links, self.arena = Buffer(1 << 14), Buffer(1 << 14)

    cdef int begin(self, Sentence sentence) except -1 nogil:
        self.system.columns = sentence.columns
        self.system.stride = sentence.stride
        self.system.n_tokens = sentence.n_tokens
        self.system.n_kept = 0
        self.scorer.forget()
        self.n_items, self.n_steps, self.scores[0] = 1, 0, 0
        return self.start(self.states)

    cdef int start(self, int64_t* state) except -1 nogil:
        cdef int field
        for field in range(self.system.n_fields):
            state[field] = NONE
        self.make_room(1)
        self.system.start(state)
        return 0

    cdef inline int make_room(self, int n_actions) except -1 nogil:
        """Let the system keep a state in each of its next `n_actions` actions."""
        self.system.arena = <int64_t*>self.arena.reserve(
            (self.system.n_kept + n_actions) * self.system.n_fields * sizeof(int64_t)
        )
        return 0

    cdef void expand(self, int n_items) noexcept nogil:
        """Find the legal actions of the first `n_items` states, and start to score them."""
        cdef int item
        self.scorer.begin(self.states, n_items)
        self.system.next_run = self.runs[0]
        for item in range(n_items):
            self.system.legal(self.states + item * self.system.n_fields)
            self.runs[item + 1] = self.system.next_run

    cdef int advance(self) except -1 nogil:
        """Replace the expanded items by the best of their successors."""
        cdef int n_chosen = self.agenda.choose(self.scores, self.runs, self.n_items), n_items = 0, i
        cdef Py_ssize_t n_fields = self.system.n_fields
        cdef Link* links = <Link*>self.links.reserve(
            (self.n_steps + 1) * self.beam_size * sizeof(Link)
        ) + self.n_steps * self.beam_size
        cdef int64_t* state
        cdef Candidate chosen
        if n_chosen == 0:
            dead_end()
        self.make_room(n_chosen)
        for i in range(n_chosen):
            chosen = self.agenda.chosen[i]
            state = self.next_states + n_items * n_fields
            memcpy(state, self.states + chosen.parent * n_fields, n_fields * sizeof(int64_t))
            self.system.apply(state, chosen.action)
            self.scores[n_items] = chosen.score
            links[n_items] = Link(chosen.parent, chosen.action)
            n_items += not (self.merge and self.is_repeat(state, n_items))
        self.states, self.next_states = self.next_states, self.states
        self.n_items = n_items
        self.n_steps += 1
        return 0

    cdef inline bint is_repeat(self, const int64_t* state, int rank) noexcept nogil:
        """Whether templates cannot tell `state` from one of the `rank` items before it."""
        cdef uint64_t signature = sign(&self.extractor.signature, state)
        cdef bint found = False
        cdef int i
        for i in range(rank):
            found |= self.signatures[i] == signature
        self.signatures[rank] = signature
        return found

    cdef void trace(self, Py_ssize_t n_steps, int rank, int32_t* actions) noexcept nogil:
        """Write the actions of the item that had a given rank after `n_steps` steps."""
        cdef Link link = Link(rank, NONE)
        cdef Py_ssize_t step
        for step in range(n_steps - 1, -1, -1):
            link = (<Link*>self.links.data)[step * self.beam_size + link.parent]
            actions[step] = link.action


cdef int dead_end() except -1 nogil:
    raise RuntimeError("no item of the beam has a legal action")


cdef int check_batch(const int64_t[:, ::1] columns, bounds, Extractor extractor) except -1:
    if columns.shape[0] != extractor.n_columns:
        raise ValueError("the batch does not have the columns that the templates read")
    if bounds[0] != 0 or bounds[len(bounds) - 1] != columns.shape[1] or (np.diff(bounds) < 1).any():
        raise ValueError("the bounds must cut the batch into sentences of one token or more")
    return 0
