"""Hashed weights in one open-addressing table: the twin of `reference/weights.py`."""

cimport cython
from libc.string cimport memcpy

from zpar_py.engine.native.kernels cimport padded, prefetch
from zpar_py.engine.native.memory cimport allocate

import numpy as np

from zpar_py.engine.weights import Weights

cdef size_t MAX_POOL_SIZE = <size_t>4 << (32 - PLACE_SHIFT)

cdef enum:
    AHEAD = 16  # rows between a prefetch and its use


@cython.final
cdef class Table:
    """The weights of features for each action: fixed `weights`, or none yet and ready to learn."""

    def __init__(self, int n_actions, weights=None):
        self.n_actions = n_actions
        self.width = padded(n_actions)
        self.pool_size = POOL_START
        if weights is None:
            self.pool_memory = Buffer()
            self.total_memory = Buffer()
            self.rehash(1000)
        else:
            self.rehash(len(weights.keys))
            self.fill(*weights)

    def fill(
        self,
        const uint64_t[::1] keys,
        const int32_t[::1] sizes,
        const int32_t[::1] actions,
        const int32_t[::1] values,
    ):
        """Lay out weights that the model file's reader has checked."""
        cdef Py_ssize_t i, j, first = 0
        cdef size_t size = self.pool_size
        cdef Row row
        cdef int32_t* weights
        for i in range(keys.shape[0]):
            if not single_row(sizes[i], actions[first], values[first]):
                size += self.size_of(self.shape_for(sizes[i]))
            first += sizes[i]
        self.pool_memory = Buffer(size * sizeof(int32_t))
        self.pool, first = <int32_t*>self.pool_memory.data, 0
        with nogil:
            for i in range(keys.shape[0]):
                row = single_row(sizes[i], actions[first], values[first])
                if not row:
                    row = self.new_row(self.shape_for(sizes[i]))
                    weights = self.pool + start_of(row)
                    for j in range(first, first + sizes[i]):
                        if shape_of(row) == DENSE:
                            weights[actions[j]] = values[j]
                        else:
                            (<Entry*>weights)[j - first] = Entry(actions[j], values[j])
                self.insert(keys[i])[0] = row
                first += sizes[i]

    def restore(
        self,
        const uint64_t[::1] keys,
        const int32_t[::1] sizes,
        const int32_t[::1] actions,
        const int32_t[::1] values,
        const int64_t[::1] totals,
    ):
        """Add checked weights to a table that learns."""
        cdef Py_ssize_t i, j, first = 0
        self.rehash(self.n_keys + keys.shape[0] + 1000)  # rising keys would crowd a growing table
        for i in range(keys.shape[0]):
            for j in range(first, first + sizes[i]):
                self.add(keys[i], actions[j], values[j], totals[j])
            first += sizes[i]

    cdef int rehash(self, uint64_t n_keys) except -1 nogil:
        """Move to two keys a bucket at `n_keys`, where under 2% of the buckets spill."""
        cdef Bucket* old = self.buckets
        cdef uint64_t n_old = self.n_buckets, index
        cdef int slot
        self.n_keys, self.n_buckets = 0, n_keys // 2 + 1
        with gil:
            memory = Buffer(self.n_buckets * sizeof(Bucket))
            self.buckets = <Bucket*>memory.data
            for index in range(n_old):
                for slot in range(SLOTS):
                    if old[index].keys[slot]:
                        self.insert(old[index].keys[slot])[0] = old[index].rows[slot]
            self.bucket_memory = memory
        return 0

    cdef Row* insert(self, uint64_t key) noexcept nogil:
        """Where the row of `key` is named. For a new key, that is a new slot which holds 0."""
        cdef uint64_t index = home(key, self.n_buckets)
        cdef Bucket* bucket
        cdef int slot
        while True:
            bucket = &self.buckets[index]
            for slot in range(SLOTS):
                if bucket.keys[slot] == key or bucket.keys[slot] == 0:
                    self.n_keys += bucket.keys[slot] == 0
                    bucket.keys[slot] = key
                    return &bucket.rows[slot]
            bucket.rows[SLOTS] = SPILLED
            index = index + 1 if index + 1 < self.n_buckets else 0

    cdef int shape_for(self, int n_entries) noexcept nogil:
        """Sparse, until adding the entries one by one would cost more than adding a whole row."""
        cdef int shape = 0
        while 2 << shape < n_entries:
            shape += 1
        return shape if shape == 0 or (shape < DENSE and 16 << shape <= self.width) else DENSE

    cdef size_t size_of(self, int shape) noexcept nogil:
        return self.width if shape == DENSE else 4 << shape

    cdef Row new_row(self, int shape) except 0 nogil:
        cdef size_t start = self.pool_size
        self.pool_size += self.size_of(shape)
        if self.pool_size > MAX_POOL_SIZE:
            raise MemoryError("a model can hold at most 4 GB of weights")
        self.pool = <int32_t*>self.pool_memory.reserve(self.pool_size * sizeof(int32_t))
        if self.total_memory is not None:
            self.totals = <int64_t*>self.total_memory.reserve(self.pool_size * sizeof(int64_t))
        return <Row>(start // 4 << PLACE_SHIFT | shape << 1 | 1)

    cdef Row enlarge(self, Row row) except 0 nogil:
        """A copy of a full sparse row, with room for more entries."""
        cdef int n_entries = 2 << shape_of(row), i
        cdef Row larger = self.new_row(self.shape_for(n_entries + 1))
        cdef size_t old = start_of(row), new = start_of(larger)
        if shape_of(larger) == DENSE:
            for i in range(0, 2 * n_entries, 2):
                self.pool[new + self.pool[old + i]] = self.pool[old + i + 1]
                self.totals[new + self.pool[old + i]] = self.totals[old + i + 1]
        else:
            memcpy(self.pool + new, self.pool + old, 2 * n_entries * sizeof(int32_t))
            memcpy(self.totals + new, self.totals + old, 2 * n_entries * sizeof(int64_t))
        return larger

    cdef Py_ssize_t place_in(self, Row row, int32_t action) noexcept nogil:
        """Where in the pool the row keeps its weight for `action`, or 0 if it has no room."""
        cdef size_t start = start_of(row), stop = start + self.size_of(shape_of(row)), i
        if shape_of(row) == DENSE:
            return start + action
        for i in range(start, stop, 2):
            if self.pool[i] == action:
                return i + 1
        for i in range(start, stop, 2):
            if self.pool[i + 1] == 0 and self.totals[i + 1] == 0:
                self.pool[i] = action
                return i + 1
        return 0

    cdef int add(self, uint64_t key, int32_t action, int amount, int64_t total) except -1 nogil:
        """Change one weight and its running total."""
        if self.n_keys >= 2 * self.n_buckets:
            self.rehash(2 * self.n_keys)
        cdef Row* row = self.insert(key)
        if row[0] == 0:
            row[0] = self.new_row(0)
        cdef Py_ssize_t place = self.place_in(row[0], action)
        if place == 0:
            row[0] = self.enlarge(row[0])
            place = self.place_in(row[0], action)
        self.pool[place] += amount
        self.totals[place] += total
        return 0

    cdef int list_row(self, Row row, int32_t* actions, size_t* places) noexcept nogil:
        """Write the row's actions in use, rising, and their places; return the count."""
        cdef bint dense = shape_of(row) == DENSE
        cdef size_t start = start_of(row), place
        cdef int n_used = 0, i, j, action
        for i in range(self.n_actions if dense else 2 << shape_of(row)):
            place = start + i if dense else start + 2 * i + 1
            if self.pool[place] or self.totals[place]:
                action = i if dense else self.pool[place - 1]
                j = n_used
                while j > 0 and actions[j - 1] > action:
                    actions[j], places[j] = actions[j - 1], places[j - 1]
                    j -= 1
                actions[j], places[j] = action, place
                n_used += 1
        return n_used

    def export(self):
        """The weights learned so far, and the total of each; an entry is left out if both are 0."""
        cdef list scratch = []
        cdef size_t* places = <size_t*>allocate(scratch, self.width * sizeof(size_t))
        cdef uint64_t[::1] keys = np.empty(self.n_keys, np.uint64)
        cdef Py_ssize_t n_keys = 0, n_entries = 0, i, j
        for i in range(<Py_ssize_t>self.n_buckets):
            for j in range(SLOTS):
                if self.buckets[i].keys[j]:
                    keys[n_keys] = self.buckets[i].keys[j]
                    n_keys += 1
        np.asarray(keys).sort()

        # The pool's size is only a bound. Pages that are never touched cost nothing.
        cdef int32_t[::1] sizes = np.empty(n_keys, np.int32)
        cdef int32_t[::1] actions = np.empty(self.pool_size, np.int32)
        cdef int32_t[::1] values = np.empty(self.pool_size, np.int32)
        cdef int64_t[::1] totals = np.empty(self.pool_size, np.int64)
        for i in range(n_keys):
            if i + AHEAD < n_keys:
                j = start_of(self.find(keys[i + AHEAD]))
                prefetch(self.pool + j)
                prefetch(self.totals + j)
            sizes[i] = self.list_row(self.find(keys[i]), &actions[n_entries], places)
            for j in range(sizes[i]):
                values[n_entries], totals[n_entries] = self.pool[places[j]], self.totals[places[j]]
                n_entries += 1
        used = np.asarray(sizes) > 0
        rows = np.asarray(keys)[used], np.asarray(sizes)[used]
        entries = np.asarray(actions)[:n_entries], np.asarray(values)[:n_entries]
        return Weights(*rows, *entries), np.asarray(totals)[:n_entries]


cdef inline Row single_row(int n_entries, int32_t action, int32_t weight) noexcept nogil:
    """The even row for a feature's entries, or 0 if they do not fit one."""
    cdef Row row = <Row>weight << WEIGHT_SHIFT | <Row>action << 1
    cdef Entry entry = entry_of(row)
    return row if n_entries == 1 and entry.action == action and entry.weight == weight else 0
