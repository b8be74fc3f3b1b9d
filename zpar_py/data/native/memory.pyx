"""Zeroed memory, aligned to a cache line."""

from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memmove, memset

cdef size_t LINE = 64
cdef size_t LARGE = 1 << 24


cdef class Block:
    cdef void* address

    def __dealloc__(self):
        free(self.address)


cdef void* allocate(list owners, size_t size) except NULL:
    """Memory that lives as long as the list `owners`. Unused pages of it cost nothing."""
    cdef Block block = Block.__new__(Block)
    block.address = calloc(size + LINE, 1)
    if block.address == NULL:
        raise MemoryError
    owners.append(block)
    return aligned(block.address)


cdef class Buffer:
    """Memory that can grow without the GIL, and keeps its contents when it does."""

    def __init__(self, size_t size=0):
        self.grow(max(size, LINE))

    def __dealloc__(self):
        free(self.address)

    cdef int grow(self, size_t size) except -1 nogil:
        """`realloc` moves a large block without copying it, so that it is never there twice."""
        cdef size_t offset = <char*>self.data - self.address
        size = max(size, self.size + self.size // (8 if self.size > LARGE else 2))
        cdef char* address = <char*>realloc(self.address, size + LINE)
        if address == NULL:
            raise MemoryError
        self.address, self.data = address, aligned(address)
        if self.data != address + offset:
            memmove(self.data, address + offset, self.size)
        memset(<char*>self.data + self.size, 0, size - self.size)
        self.size = size
        return 0


cdef inline char* aligned(void* address) noexcept nogil:
    return <char*>address + (LINE - <size_t>address % LINE) % LINE
