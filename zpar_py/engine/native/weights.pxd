from libc.stdint cimport uint64_t

from zpar_py.engine.native.kernels cimport Rows


cdef class Table:
    cdef Py_ssize_t n_actions
    cdef bint is_fixed  # so that sums of its weights hold for ever
    cdef Rows rows
    cdef uint64_t n_buckets
    cdef object owner  # of the memory
