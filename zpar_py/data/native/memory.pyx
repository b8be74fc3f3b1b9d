"""Zeroed memory, aligned to a cache line. Its pages cost nothing until they are used."""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

cdef size_t LINE = 64


cdef class Block:
    cdef void* address

    def __dealloc__(self):
        free(self.address)


cdef void* allocate(list owners, size_t size) except NULL:
    """Memory that lives as long as the list `owners`."""
    cdef Block block = Block.__new__(Block)
    block.address = calloc(size + LINE, 1)
    if block.address == NULL:
        raise MemoryError
    owners.append(block)
    return <char*>block.address + (LINE - <size_t>block.address % LINE) % LINE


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
