"""NumPy arrays as C pointers. A typed memoryview would cost a short sentence five times as much."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, int64_t


cdef inline void* address_of(array, Py_ssize_t item_size, Py_ssize_t n_items) except? NULL:
    """Where an array of so many items lies, for as long as the array lives."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* address = view.buf
    cdef bint fits = view.itemsize == item_size and view.len == item_size * n_items
    PyBuffer_Release(&view)
    if not fits:
        raise ValueError("an array has the wrong size or type")
    return address


cdef inline int64_t* int64s(array, Py_ssize_t n) except? NULL:
    return <int64_t*>address_of(array, 8, n)


cdef inline int32_t* int32s(array, Py_ssize_t n) except? NULL:
    return <int32_t*>address_of(array, 4, n)


cdef inline const int64_t* bounds_in(array, Py_ssize_t size, Py_ssize_t least) except NULL:
    """Bounds that have been shown to cut `size` items into pieces of `least` or more."""
    cdef Py_ssize_t n = len(array), i
    cdef const int64_t* bounds = int64s(array, n)
    cdef bint fits = n > 0 and bounds[0] == 0 and bounds[n - 1] == size
    for i in range(1, n):
        fits &= bounds[i] - bounds[i - 1] >= least
    if not fits:
        raise ValueError(f"the bounds must cut the whole into pieces of {least} or more")
    return bounds
