"""Zeroed memory, aligned to a cache line. NumPy owns it, and gives large blocks huge pages."""

from libc.string cimport memcpy, memset

import numpy as np

cdef size_t LINE = 64


cdef void* allocate(list owners, size_t size) except NULL:
    """Memory that lives as long as the list `owners`."""
    block = np.empty(size + LINE, np.uint8)
    owners.append(block)
    cdef unsigned char[::1] view = block
    cdef unsigned char* start = &view[0]
    return memset(start + (LINE - <size_t>start % LINE) % LINE, 0, size)


cdef class Buffer:
    """Memory that can grow without the GIL, and keeps its contents when it does."""

    def __init__(self, size_t size=0):
        self.grow(max(size, LINE))

    cdef int grow(self, size_t size) except -1 nogil:
        cdef void* data
        size = max(size, self.size + self.size // 2)
        with gil:
            owner = []
            data = allocate(owner, size)
            if self.size:
                memcpy(data, self.data, self.size)
            self.data, self.size, self.owner = data, size, owner
        return 0
