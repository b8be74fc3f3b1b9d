"""Hashed weights in one open-addressing table: the twin of `reference/weights.py`."""

from libc.stdint cimport INT16_MIN, int64_t

from zpar_py.data.native.arrays cimport address_of
from zpar_py.engine.native.kernels cimport (
    DENSE, LIST, SINGLE, SLOTS, SPILLED, Bucket, Entry, padded
)
from zpar_py.engine.native.rows cimport Row, entry_of, place_of, shape_of, size_for


cdef class Table:
    """Reads packed weights where they lie, once they have been shown to be safe to read."""

    def __init__(self, Py_ssize_t n_actions, packed, Py_ssize_t max_features):
        n_homes, buckets, pool = self.owner = packed
        self.n_actions, self.is_fixed, self.n_buckets = n_actions, True, len(buckets)
        if not 1 <= n_homes <= min(len(buckets), 2**32):
            raise ValueError("the table of weights has too few buckets")
        self.rows = Rows(
            <Bucket*>address_of(buckets, 8, 8 * len(buckets)), n_homes, NULL, padded(n_actions)
        )
        if len(pool):
            self.rows.pool = <uint64_t*>address_of(pool, 8, len(pool))
        cdef int64_t largest = largest_weight(&self.rows, self.n_buckets, len(pool), n_actions)
        if largest < 0:
            raise ValueError("a size or an action is out of range")
        if largest * max_features >= 2**31:
            raise ValueError("the weights are too large to sum in 32 bits")


cdef int64_t largest_weight(
    const Rows* rows, Py_ssize_t n_buckets, Py_ssize_t pool_size, Py_ssize_t n_actions
) noexcept nogil:
    """The size of the largest weight, with any of 16 bits as their largest; -1 for damage."""
    cdef Py_ssize_t n_used = 0, number, slot, room, length, i
    cdef int64_t largest = -INT16_MIN
    cdef const Bucket* bucket
    cdef Entry entry
    cdef Row row
    for number in range(n_buckets):
        bucket = rows.buckets + number
        row = bucket.rows[<int>SLOTS]
        if row and (row != SPILLED or number == n_buckets - 1):
            return -1
        for slot in range(SLOTS):
            row, length = bucket.rows[slot], 1 << shape_of(bucket.rows[slot])
            if shape_of(row) != SINGLE:
                room = pool_size - (place_of(rows, row) - rows.pool)
                if shape_of(row) > LIST or room < 1:
                    return -1
                if shape_of(row) >= DENSE:
                    length = (<Entry*>place_of(rows, row)).action if shape_of(row) == LIST else 0
                n_used += size_for(shape_of(row), length, rows.width)
                if length < 0 or size_for(shape_of(row), length, rows.width) > room:
                    return -1
                if n_used > pool_size:  # rows overlap, and could keep this loop going for long
                    return -1
            for i in range(length):
                entry = entry_of(rows, row, i)
                if not 0 <= entry.action < n_actions:
                    return -1
                largest = max(largest, entry.weight, -<int64_t>entry.weight)
    return largest
