cimport cython
from libc.stdint cimport int64_t

from zpar_py.engine.native.system cimport System


cdef class Editor(System):
    cdef const int64_t[::1] changes
    cdef const int64_t[::1] cases

    cdef void start(self, int64_t* state) noexcept nogil
    @cython.locals(number=int64_t)
    cdef void branch(self, const int64_t* state) noexcept nogil
    @cython.locals(number=int64_t)
    cdef void enter(self, int64_t* state, int64_t branch) noexcept nogil
    cdef void legal(self, const int64_t* state) noexcept nogil
    cdef void apply(self, int64_t* state, int64_t action) noexcept nogil
    cdef bint finished(self, const int64_t* state) noexcept nogil
