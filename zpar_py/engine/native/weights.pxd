from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from zpar_py.engine.native.memory cimport Buffer

# A feature's row of weights is named by 32 bits. Most features of a trained model have one weight,
# and an even Row holds that and its action, which spares a wait for memory. So Row 0 adds nothing.
# An odd Row holds a place in the pool, in units of 4 integers, over a shape. Shape k has room for
# 2 ** (k + 1) entries of (action, weight); shape DENSE, for the weight of every action.
ctypedef uint32_t Row

cdef enum:
    PLACE_SHIFT = 4
    DENSE = 7
    WEIGHT_SHIFT = 11
    POOL_START = 16  # no row starts at 0, so none is named SPILLED


cdef extern from "buckets.h" nogil:
    enum:
        SLOTS "ZP_SLOTS"
        SPILLED "ZP_SPILLED"

    ctypedef struct Bucket "zp_bucket":
        uint64_t keys[SLOTS]
        Row rows[SLOTS + 1]

    uint64_t home "zp_home"(uint64_t key, uint64_t n_buckets)
    void find_rows "zp_find_rows"(
        Row* rows, const Bucket* buckets, uint64_t n_buckets, const uint64_t* keys, Py_ssize_t n
    )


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
    cdef int add(self, uint64_t key, int32_t action, int amount, int64_t total) except -1 nogil
    cdef int list_row(self, Row row, int32_t* actions, size_t* places) noexcept nogil

    cdef inline bint has_pooled_rows(self) noexcept nogil:
        return self.pool_size > POOL_START

    cdef inline Row find(self, uint64_t key) noexcept nogil:
        cdef Row row
        find_rows(&row, self.buckets, self.n_buckets, &key, 1)
        return row


cdef inline size_t start_of(Row row) noexcept nogil:
    return <size_t>(row >> PLACE_SHIFT) * 4


cdef inline int shape_of(Row row) noexcept nogil:
    return row >> 1 & DENSE


cdef inline Entry entry_of(Row row) noexcept nogil:
    """What an even row holds."""
    return Entry((row & (1 << WEIGHT_SHIFT) - 1) >> 1, <int32_t>row >> WEIGHT_SHIFT)
