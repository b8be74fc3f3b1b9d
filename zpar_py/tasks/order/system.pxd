cimport cython
from libc.stdint cimport int64_t

from zpar_py.engine.native.system cimport System


cdef class Orderer(System):
    cdef int64_t n_labels

    cdef void start(self, int64_t* state) noexcept nogil
    @cython.locals(first=int64_t, stop=int64_t, word=int64_t, number=int64_t, is_whole=bint)
    cdef void branch(self, const int64_t* state) noexcept nogil
    cdef bint is_ready(self, const int64_t* state) noexcept nogil
    cdef bint is_used(self, const int64_t* state, int64_t word) noexcept nogil
    @cython.locals(word=int64_t)
    cdef void enter(self, int64_t* state, int64_t branch) noexcept nogil
    cdef void legal(self, const int64_t* state) noexcept nogil
    cdef void allow_labels(self, int64_t first, int64_t given) noexcept nogil
    cdef void apply(self, int64_t* state, int64_t action) noexcept nogil
    @cython.locals(bit=int64_t)
    cdef void push(self, int64_t* state) noexcept nogil
    cdef bint finished(self, const int64_t* state) noexcept nogil
