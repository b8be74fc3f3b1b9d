from libc.stdint cimport int64_t

from zpar_py.engine.native.system cimport System


cdef class Tagger(System):
    cdef const int64_t[::1] first_child
    cdef const int64_t[::1] code
    cdef const int64_t[::1] coarse

    cdef void start(self, int64_t* state) noexcept nogil
    cdef void legal(self, const int64_t* state) noexcept nogil
    cdef void apply(self, int64_t* state, int64_t action) noexcept nogil
    cdef bint finished(self, const int64_t* state) noexcept nogil
