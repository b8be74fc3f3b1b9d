from libc.stdint cimport int64_t

from zpar_py.engine.native.system cimport Sentence


cdef class Sentences:
    cdef object problem
    cdef Py_ssize_t size
    cdef const int64_t* bounds
    cdef Sentence whole

    cdef Sentence at(self, Py_ssize_t number) noexcept nogil
