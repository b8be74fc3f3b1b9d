from libc.stdint cimport int32_t, int64_t

from zpar_py.engine.native.kernels cimport Candidate, Choice, Run
from zpar_py.engine.native.scorer cimport Scorer


cdef class Agenda:
    cdef Scorer scorer
    cdef Choice choice
    cdef Py_ssize_t capacity
    cdef list memory

    cdef int resize(self, Py_ssize_t capacity) except -1
    cdef int64_t score_of(self, Py_ssize_t item, int action) noexcept nogil
    cdef Py_ssize_t choose(
        self, Py_ssize_t first, const int64_t* scores, Run** runs, Py_ssize_t n_items
    ) except -1 nogil
    cdef Py_ssize_t sort(
        self, int32_t** rows, const int64_t* scores, Run** runs, Py_ssize_t n_items
    ) noexcept nogil
