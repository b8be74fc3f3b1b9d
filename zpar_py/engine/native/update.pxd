from libc.stdint cimport int32_t, int64_t, uint64_t

from zpar_py._beam cimport Beam
from zpar_py.engine.native.system cimport Sentence
from zpar_py.engine.native.features cimport Dropout, Group
from zpar_py.engine.native.memory cimport Buffer


cdef struct Edit:  # a change to one weight
    uint64_t key
    int32_t action
    int32_t amount


cdef struct Side:  # the gold path or the wrong one, at the step being compared
    int64_t* state
    uint64_t* keys
    int n_keys
    int32_t action
    int32_t move
    int32_t amount


cdef class Update:
    cdef bint is_wrong
    cdef Buffer edits
    cdef Py_ssize_t n_edits


cdef class ViolationFinder:
    cdef Beam beam
    cdef bint early
    cdef bint max_violation
    cdef int32_t penalty
    cdef list memory
    cdef Buffer gold_actions
    cdef Buffer wrong_actions
    cdef Side gold
    cdef Side wrong

    cdef int judge(
        self, Sentence sentence, const int32_t* oracle, Py_ssize_t size, Dropout dropout,
        Update update,
    ) except -1 nogil
    cdef Py_ssize_t violation(self, const int32_t* oracle, Py_ssize_t size) except -1 nogil
    cdef int gold_item(self, int rank, int32_t step) noexcept nogil
    cdef int32_t gold_step(self, int item, int32_t step) except -1 nogil
    cdef void enter(self, Side* side, int32_t step) noexcept nogil
    cdef int compare(self, Py_ssize_t n_steps, Update update) except -1 nogil
    cdef Edit* compare_step(self, Edit* edit) noexcept nogil
    cdef void extract(self, Group* group, Side* side) noexcept nogil
    cdef Edit* write_edits(
        self, const Group* group, const Side* side, const Side* other, Edit* edit
    ) noexcept nogil
