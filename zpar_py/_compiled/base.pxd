from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy


cdef struct Run:  # neighbouring actions of one move that an item may take
    int32_t first
    int32_t stop


cdef class System:
    cdef readonly object layout
    cdef Py_ssize_t n_fields
    cdef Py_ssize_t n_tokens
    cdef const int64_t* columns  # at the sentence's first token
    cdef Py_ssize_t stride  # from one column to the next
    # The beam owns both buffers and makes room in them before each step.
    cdef Run* next_run
    cdef int64_t* arena
    cdef Py_ssize_t n_kept

    cdef void start(self, int64_t* state) noexcept nogil
    cdef void legal(self, const int64_t* state) noexcept nogil
    cdef void apply(self, int64_t* state, int64_t action) noexcept nogil
    cdef bint finished(self, const int64_t* state) noexcept nogil

    cdef inline int64_t read(self, int64_t column, int64_t token) noexcept nogil:
        return self.columns[column * self.stride + token]

    cdef inline void allow(self, int64_t action) noexcept nogil:
        self.allow_range(action, action + 1)

    cdef inline void allow_range(self, int64_t first, int64_t stop) noexcept nogil:
        self.next_run[0] = Run(<int32_t>first, <int32_t>stop)
        self.next_run += first < stop

    cdef inline int64_t keep(self, const int64_t* state) noexcept nogil:
        memcpy(self.arena + self.n_kept * self.n_fields, state, self.n_fields * sizeof(int64_t))
        self.n_kept += 1
        return self.n_kept - 1

    cdef inline const int64_t* kept(self, int64_t number) noexcept nogil:
        return self.arena + number * self.n_fields
