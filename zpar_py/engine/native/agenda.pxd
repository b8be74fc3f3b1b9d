from libc.stdint cimport int32_t, int64_t

from zpar_py.engine.native.system cimport Run
from zpar_py.engine.native.scorer cimport Scorer


cdef struct Candidate:
    int64_t score
    int32_t parent
    int32_t action


cdef struct Offer:  # a run of several labelled actions, before any of them is a candidate
    int64_t base  # the score of the parent and the move
    int32_t best  # of `sums`
    int32_t parent
    Run run
    int32_t* sums


cdef class Agenda:
    cdef Scorer scorer
    cdef const int32_t* move_of
    cdef int beam_size
    cdef int64_t margin
    cdef list memory
    cdef Candidate* candidates
    cdef Candidate* chosen  # the result, best first
    cdef Offer* offers
    cdef int32_t* sums
    cdef int32_t* moves
    cdef int32_t* found
    cdef int64_t* tops
    cdef int32_t* counts
    cdef int32_t* keys  # a candidate's gap to the best score, over its parent and its action
    cdef int tie_bits  # that those two take
    cdef int action_bits
    cdef int32_t* ranks

    cdef int64_t score_of(self, int item, int action) noexcept nogil
    cdef int choose(self, const int64_t* scores, Run** runs, int n_items) noexcept nogil
    cdef int64_t floor_of(self, int n_tops, int64_t best, int64_t worst) noexcept nogil
    cdef int select(self, int n, int64_t best, int64_t floor) noexcept nogil
