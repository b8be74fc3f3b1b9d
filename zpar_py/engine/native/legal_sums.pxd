"""Sums for the moves and the legal actions alone, for a system with more than NARROW actions.

A row of sums still has a place for every action, but the others are never cleared or read.
"""

from libc.stdint cimport int16_t, int32_t, uint64_t
from libc.string cimport memset

from zpar_py.engine.native.kernels cimport DENSE, Entry, Rows, Run, padded
from zpar_py.engine.native.rows cimport Row, first_from, place_of, shape_of


cdef struct Legal:  # the actions that one item may take
    const Run* first
    const Run* stop
    Py_ssize_t n_moves
    uint64_t signature


cdef inline void clear_legal(int32_t* sums, Py_ssize_t width, const Legal* legal) noexcept nogil:
    cdef const Run* run = legal.first
    memset(sums, 0, padded(legal.n_moves) * sizeof(int32_t))
    while run < legal.stop:
        if run.stop <= width:
            memset(sums + run.first, 0, (run.stop - run.first) * sizeof(int32_t))
        run += 1


cdef inline void add_legal_sums(
    int32_t* total, const int32_t* part, Py_ssize_t width, const Legal* legal
) noexcept nogil:
    cdef const Run* run = legal.first
    cdef Py_ssize_t i
    for i in range(legal.n_moves):
        total[i] += part[i]
    while run < legal.stop:
        for i in range(max(run.first, legal.n_moves), min(run.stop, width)):
            total[i] += part[i]
        run += 1


cdef inline void add_legal_weights(
    int32_t* sums, const Rows* rows, Row row, const Legal* legal
) noexcept nogil:
    """Add from a dense row or a list."""
    cdef const Run* run = legal.first
    add_run(sums, rows, row, 0, legal.n_moves)
    while run < legal.stop:
        add_run(sums, rows, row, max(run.first, legal.n_moves), run.stop)
        run += 1


cdef inline void add_run(
    int32_t* sums, const Rows* rows, Row row, Py_ssize_t first, Py_ssize_t stop
) noexcept nogil:
    cdef const int16_t* weights = <const int16_t*>place_of(rows, row)
    cdef const Entry* entries = <const Entry*>weights + 1
    cdef Py_ssize_t n, i
    if shape_of(row) == DENSE:
        for i in range(first, stop):
            sums[i] += weights[i]
        return
    n = (<const Entry*>weights).action
    i = first_from(entries, n, first) if first else 0
    while i < n and entries[i].action < stop:
        sums[entries[i].action] += entries[i].weight
        i += 1
