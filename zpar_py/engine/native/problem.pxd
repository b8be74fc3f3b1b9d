from libc.stdint cimport int32_t, int64_t

from zpar_py.engine.native.system cimport Sentence


cdef class Sentences:
    cdef Py_ssize_t size
    cdef const int64_t[:, ::1] columns
    cdef const int64_t[::1] bounds
    cdef const int32_t[::1] choices
    cdef const int64_t[::1] choice_bounds

    cdef Sentence at(self, Py_ssize_t number) noexcept nogil
