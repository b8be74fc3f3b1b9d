from libc.stdint cimport int32_t, int64_t, uint64_t

from zpar_py._agenda cimport Agenda
from zpar_py._compiled.base cimport Run, System
from zpar_py._features cimport Extractor
from zpar_py._memory cimport Buffer
from zpar_py._scorer cimport Scorer


cdef struct Link:  # how an item was reached
    int32_t parent
    int32_t action


cdef struct Sentence:
    const int64_t* columns
    Py_ssize_t stride
    Py_ssize_t n_tokens


cdef class Beam:
    cdef System system
    cdef Extractor extractor
    cdef Scorer scorer
    cdef Agenda agenda
    cdef int beam_size
    cdef bint merge
    cdef list memory

    # The items, best first. In training, the gold item follows them.
    cdef int n_items
    cdef int64_t* states
    cdef int64_t* scores
    cdef int64_t* next_states
    cdef uint64_t* signatures
    cdef Run** runs

    cdef Py_ssize_t n_steps
    cdef Buffer links  # `beam_size` for each step
    cdef Buffer arena

    cdef int begin(self, Sentence sentence) except -1 nogil
    cdef int start(self, int64_t* state) except -1 nogil
    cdef int make_room(self, int n_actions) except -1 nogil
    cdef void expand(self, int n_items) noexcept nogil
    cdef int advance(self) except -1 nogil
    cdef bint is_repeat(self, const int64_t* state, int rank) noexcept nogil
    cdef void trace(self, Py_ssize_t n_steps, int rank, int32_t* actions) noexcept nogil


cdef int check_batch(const int64_t[:, ::1] columns, bounds, Extractor extractor) except -1


cdef inline Sentence sentence_of(
    const int64_t[:, ::1] columns, const int64_t[::1] bounds, Py_ssize_t number
) noexcept nogil:
    return Sentence(
        &columns[0, bounds[number]], columns.shape[1], bounds[number + 1] - bounds[number]
    )
