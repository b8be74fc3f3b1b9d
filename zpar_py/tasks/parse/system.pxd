cimport cython
from libc.stdint cimport int32_t, int64_t

from zpar_py.tasks.parse._compiled_dependents cimport Attaching


cdef class ArcEager(Attaching):
    cdef int64_t first_right, n_actions

    cdef void start(self, int64_t* state) noexcept nogil
    cdef void legal(self, const int64_t* state) noexcept nogil
    cdef void allow_pops(self, const int64_t* state, int64_t s0, int64_t n0) noexcept nogil
    @cython.locals(is_last=bint)
    cdef void allow_pushes(self, const int64_t* state, int64_t s0, int64_t n0) noexcept nogil
    @cython.locals(label=int64_t)
    cdef void apply(self, int64_t* state, int64_t action) noexcept nogil
    cdef bint finished(self, const int64_t* state) noexcept nogil
    cdef void push(self, int64_t* state, int64_t label) noexcept nogil
    cdef void pop(self, int64_t* state) noexcept nogil
    @cython.locals(action=int32_t, first=int32_t, n0=int32_t, depth=Py_ssize_t)
    cpdef void arcs(
        self, const int32_t[::1] actions, int32_t[::1] heads, int32_t[::1] made_by,
        int32_t[::1] stack,
    )
