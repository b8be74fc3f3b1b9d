"""The compiled twin of `engine/system.py`, which documents each method."""


cdef class System:
    def __init__(self, layout):
        self.layout = layout
        self.n_fields = layout.n_fields + -layout.n_fields % FIELDS_AT_ONCE

    # Cython has no abstract methods. Every system overrides these four.

    cdef void start(self, int64_t* state) noexcept nogil:
        pass

    cdef void legal(self, const int64_t* state) noexcept nogil:
        pass

    cdef void apply(self, int64_t* state, int64_t action) noexcept nogil:
        pass

    cdef bint finished(self, const int64_t* state) noexcept nogil:
        return True

    # A system that branches overrides these two as well.

    cdef void branch(self, const int64_t* state) noexcept nogil:
        self.offer(0)

    cdef void enter(self, int64_t* state, int64_t branch) noexcept nogil:
        pass
