cdef class Buffer:
    cdef void* data
    cdef size_t size
    cdef char* address

    cdef int grow(self, size_t size) except -1 nogil

    cdef inline void* reserve(self, size_t size) except NULL nogil:
        """The buffer's address, once it holds `size` bytes. Older addresses may be stale."""
        if size > self.size:
            self.grow(size)
        return self.data


cdef void* allocate(list owners, size_t size) except NULL
