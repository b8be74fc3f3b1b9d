cimport cython
from libc.stdint cimport int64_t

from zpar_py.engine.native.system cimport System


cdef class Compressor(System):
    cdef void start(self, int64_t* state) noexcept nogil
    cdef void legal(self, const int64_t* state) noexcept nogil
    @cython.locals(one=int64_t, back=int64_t)
    cdef void apply(self, int64_t* state, int64_t action) noexcept nogil
    cdef bint finished(self, const int64_t* state) noexcept nogil
