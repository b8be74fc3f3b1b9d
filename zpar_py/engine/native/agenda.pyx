"""Chooses the best candidates of a step, from the sums that a scorer has made."""

cimport cython
from libc.stdint cimport INT64_MIN
from libc.stdlib cimport qsort

from zpar_py.engine.native.kernels cimport LANES, NONE, Offer, padded
from zpar_py.data.native.memory cimport allocate


@cython.final
cdef class Agenda:
    """Serves all the beams of its scorer. `unit` is one perceptron step in the scorer's table."""

    def __init__(self, Scorer scorer, search, int unit):
        self.scorer = scorer
        cdef Choice* choice = &self.choice
        choice.beam_size, choice.margin = search.beam_size, search.margin * unit
        choice.n_moves, choice.n_actions = scorer.extractor.n_moves, scorer.extractor.n_actions
        choice.move_of, choice.width = scorer.extractor.move_of, padded(choice.n_actions)
        choice.action_bits = int(choice.n_actions - 1).bit_length()
        choice.n_rows = scorer.n_rows
        choice.n_labelled = scorer.n_extra + scorer.extractor.n_labelled
        self.resize(search.beam_size)

    cdef int resize(self, Py_ssize_t capacity) except -1:
        """Make room for a beam of so many items."""
        cdef Choice* choice = &self.choice
        cdef size_t most = capacity * choice.width + 2 * LANES
        self.capacity, self.memory = capacity, []
        choice.chosen = <Candidate*>allocate(self.memory, 2 * choice.beam_size * sizeof(Candidate))
        choice.offers = <Offer*>allocate(self.memory, most // 2 * sizeof(Offer))
        choice.tops = <int32_t*>allocate(self.memory, most * sizeof(int32_t))
        choice.totals = <int32_t*>allocate(self.memory, most * sizeof(int32_t))
        choice.keys = <int32_t*>allocate(self.memory, most * sizeof(int32_t))
        choice.ranks = <int32_t*>allocate(self.memory, most * sizeof(int32_t))
        choice.ordered = <int32_t*>allocate(self.memory, most * sizeof(int32_t))
        return 0

    cdef int64_t score_of(self, Py_ssize_t item, int action) noexcept nogil:
        """What a legal action adds to an item's score: its own weights, and those of its move."""
        cdef int32_t** rows = self.scorer.rows + item * self.choice.n_rows
        cdef int move = self.choice.move_of[action]
        cdef int64_t score = 0
        cdef Py_ssize_t row
        for row in range(self.choice.n_rows):
            score += rows[row][move]
            if action != move and row < self.choice.n_labelled:
                score += rows[row][action]
        return score

    cdef Py_ssize_t choose(
        self, Py_ssize_t first, const int64_t* scores, Run** runs, Py_ssize_t n_items
    ) except -1 nogil:
        """Fill `choice.chosen` from the scorer's items that begin at `first`; return its size."""
        if n_items > self.capacity:
            with gil:
                self.resize(2 * n_items)
        cdef int32_t** rows = self.scorer.rows + first * self.choice.n_rows
        cdef Py_ssize_t n = self.scorer.kernels.choose(&self.choice, rows, scores, runs, n_items)
        return self.sort(rows, scores, runs, n_items) if n == NONE else n

    cdef Py_ssize_t sort(
        self, int32_t** rows, const int64_t* scores, Run** runs, Py_ssize_t n_items
    ) noexcept nogil:
        """The slow way, for scores that lie far apart or beams that are very wide."""
        cdef const Choice* choice = &self.choice
        cdef Candidate* chosen = choice.chosen
        cdef const int32_t* totals
        cdef const Run* run = runs[0]
        cdef int64_t score, floor = INT64_MIN
        cdef Py_ssize_t n = 0, item, action
        for item in range(n_items):
            totals = rows[item] if choice.n_rows == 1 else choice.totals + item * choice.width
            while run < runs[item + 1]:
                for action in range(run.first, run.stop):
                    score = scores[item] + totals[choice.move_of[action]]
                    score += totals[action] if action >= choice.n_moves else 0
                    chosen[n] = Candidate(score, <int32_t>item, <int32_t>action)
                    n += score >= floor
                    if n == 2 * choice.beam_size:
                        qsort(chosen, n, sizeof(Candidate), compare)
                        n, floor = choice.beam_size, chosen[choice.beam_size - 1].score
                run += 1
        qsort(chosen, n, sizeof(Candidate), compare)
        n = min(n, choice.beam_size)
        while choice.margin and n and chosen[n - 1].score < chosen[0].score - choice.margin:
            n -= 1
        return n


cdef int compare(const void* first, const void* second) noexcept nogil:
    """The one total order on candidates: score, then the parent's rank, then the action."""
    cdef Candidate a = (<const Candidate*>first)[0], b = (<const Candidate*>second)[0]
    if a.score != b.score:
        return -1 if a.score > b.score else 1
    return a.parent - b.parent or a.action - b.action
