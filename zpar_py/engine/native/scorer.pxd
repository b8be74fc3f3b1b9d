from libc.stdint cimport int32_t, int64_t, uint64_t

from zpar_py.engine.native.system cimport System
from zpar_py.engine.native.features cimport Dropout, Extractor, Group
from zpar_py.engine.native.weights cimport Row, Table


cdef struct Cached:
    uint64_t signature
    int32_t* sums


cdef struct Miss:
    const int64_t* state
    int32_t* sums


cdef struct Part:  # a group's sums, which are still to be added to its parent's
    int32_t* sums
    int32_t* whole
    int width


cdef struct Hit:
    Row row
    int32_t* sums


cdef class Scorer:
    cdef System system
    cdef Extractor extractor
    cdef Table table
    cdef Dropout dropout
    cdef list memory

    # The result. Each item has a row of summed weights for each root group, after `penalties`.
    cdef int32_t** rows
    cdef int n_rows
    cdef int n_labelled  # how many of those, from the first on, have weights for labels
    cdef int32_t* penalties

    cdef Cached* cache
    cdef int cache_shift
    cdef uint64_t generation
    cdef int32_t* sums
    cdef int32_t* next_sums
    cdef int32_t* last_sums

    # Features on their way to the table.
    cdef Miss* misses
    cdef Miss** first_miss  # of each group, and then where the last group's stop
    cdef Part* parts
    cdef Part* last_part
    cdef int64_t* states_ahead
    cdef uint64_t* terms
    cdef uint64_t* keys
    cdef int32_t** targets
    cdef Py_ssize_t n_keys
    cdef Row* found
    cdef Hit* sparse_hits
    cdef Hit* dense_hits
    cdef Py_ssize_t n_sparse, n_dense

    cdef void forget(self) noexcept nogil
    cdef void begin(self, const int64_t* states, int n_items) noexcept nogil
    cdef void find(self) noexcept nogil
    cdef void finish(self) noexcept nogil
    cdef void look_ahead(self, Group* group, const int64_t* state, Miss* misses) noexcept nogil
    cdef void request(self, Group* group, const Miss* miss, const Miss* stop) noexcept nogil
    cdef void fetch_pooled(self, Py_ssize_t n_hits) noexcept nogil
    cdef void add_pooled(self) noexcept nogil
