cimport cython
from libc.stdint cimport int64_t

from zpar_py.engine.native.system cimport System


cdef class Attaching(System):
    @cython.locals(bit=int64_t)
    cdef void attach(
        self, int64_t* state, int64_t side, int64_t dependent, int64_t label
    ) noexcept nogil
    cdef void clear(self, int64_t* state, int64_t side) noexcept nogil
