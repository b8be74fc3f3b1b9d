from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from zpar_py._memory cimport Buffer

cdef enum:
    SLOTS = 5  # of a bucket, which then fills one cache line
    SHAPE_BITS = 4
    SINGLE = 14
    DENSE = 15
    ACTION_BITS = 10  # of a SINGLE row
    WEIGHT_BITS = 32 - ACTION_BITS - SHAPE_BITS

# A row is named by 32 bits: its place in the pool, in units of 4 integers, over its shape.
# Shape k holds 2 ** (k + 1) entries of (action, weight); shape DENSE, a weight for every action.
# Most features of a trained model have one weight. A SINGLE row holds it, and its action, in place
# of a place, which spares a wait for memory. Row 0 stands for a feature without weights.
ctypedef uint32_t Row


cdef struct Bucket:
    uint64_t keys[SLOTS]
    Row rows[SLOTS]
    uint32_t n_offered  # more than SLOTS once keys have spilled into the next bucket


cdef struct Entry:
    int32_t action
    int32_t weight


cdef class Table:
    cdef int n_actions
    cdef int width
    cdef Buffer bucket_memory
    cdef Bucket* buckets
    cdef uint64_t n_buckets
    cdef uint64_t n_keys
    cdef Buffer pool_memory
    cdef int32_t* pool
    cdef size_t pool_size
    cdef Buffer total_memory  # in training, a running total for each integer of the pool
    cdef int64_t* totals

    cdef int rehash(self, uint64_t n_keys) except -1 nogil
    cdef Row* insert(self, uint64_t key) noexcept nogil
    cdef int shape_for(self, int n_entries) noexcept nogil
    cdef size_t size_of(self, int shape) noexcept nogil
    cdef Row new_row(self, int shape) except 0 nogil
    cdef Row enlarge(self, Row row) except 0 nogil
    cdef Py_ssize_t place_in(self, Row row, int32_t action) noexcept nogil
    cdef int add(self, uint64_t key, int32_t action, int amount, int64_t n_seen) except -1 nogil
    cdef int list_row(self, Row row, int32_t* actions, size_t* places) noexcept nogil


cdef inline uint64_t home(uint64_t key, uint64_t n_buckets) noexcept nogil:
    """A key's first bucket. Rising keys have rising homes, so a sorted file loads in one sweep."""
    return (key >> 32) * n_buckets >> 32


cdef inline Row find(const Bucket* buckets, uint64_t n_buckets, uint64_t key) noexcept nogil:
    cdef uint64_t index = home(key, n_buckets)
    cdef Row row
    cdef int slot
    while True:
        row = 0
        for slot in range(SLOTS):  # without branches: hits and misses come in no order
            row |= buckets[index].rows[slot] & -<Row>(buckets[index].keys[slot] == key)
        if (buckets[index].n_offered <= SLOTS) | (row != 0):
            return row
        index = index + 1 if index + 1 < n_buckets else 0


cdef inline size_t start_of(Row row) noexcept nogil:
    return <size_t>(row >> SHAPE_BITS) * 4


cdef inline int shape_of(Row row) noexcept nogil:
    return row & DENSE


cdef inline Entry entry_of(Row row) noexcept nogil:
    """What a SINGLE row holds."""
    return Entry(row >> SHAPE_BITS & (1 << ACTION_BITS) - 1, <int32_t>row >> 32 - WEIGHT_BITS)
