from libc.stdint cimport int64_t

from zpar_py.engine.native.system cimport System

cdef int64_t NONE, SEP, APP, CHARACTER, BOUNDARY, FORCED, FORBIDDEN, MAX_LENGTH, BASE, MASK
cdef int64_t NEXT, START, WORD, LENGTH, SINGLE, PREV_START, PREV_WORD, PREV_LENGTH


cdef class Segmenter(System):
    cdef void start(self, int64_t* state) noexcept nogil
    cdef void legal(self, const int64_t* state) noexcept nogil
    cdef void apply(self, int64_t* state, int64_t action) noexcept nogil
    cdef bint finished(self, const int64_t* state) noexcept nogil
