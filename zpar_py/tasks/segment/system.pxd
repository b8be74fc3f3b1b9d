from libc.stdint cimport int64_t

from zpar_py.engine.native.system cimport System


cdef class Segmenter(System):
    cdef void start(self, int64_t* state) noexcept nogil
    cdef void legal(self, const int64_t* state) noexcept nogil
    cdef void apply(self, int64_t* state, int64_t action) noexcept nogil
    cdef bint finished(self, const int64_t* state) noexcept nogil
