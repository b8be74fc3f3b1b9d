"""Chooses the best candidates of a step without building the others.

Each run of labelled actions first offers only its best score. If a beamful of those reach some
floor, nothing under that floor can be chosen, and a vector compare finds the few above it. The
survivors get 32-bit keys that hold their whole order, and are ranked by comparing all with all,
which beats a sort because it never branches.
"""

cimport cython
from libc.stdint cimport INT32_MIN, INT64_MAX, INT64_MIN, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from zpar_py.engine.native.kernels cimport LANES, find_at_least, rank, sum_heads, sum_rows
from zpar_py.engine.native.memory cimport allocate

cdef enum:
    MANY = 1024  # candidates that a sort orders sooner


@cython.final
cdef class Agenda:
    def __init__(self, Scorer scorer, int beam_size, int max_items, int64_t margin):
        cdef size_t n_actions = scorer.extractor.n_actions, most = max_items * n_actions
        self.scorer, self.beam_size, self.margin = scorer, beam_size, margin
        self.move_of = scorer.extractor.move_of
        self.action_bits = int(n_actions - 1).bit_length()
        self.tie_bits = self.action_bits + int(max_items - 1).bit_length()
        self.memory = memory = []
        self.candidates = <Candidate*>allocate(memory, (most + 1) * sizeof(Candidate))
        self.chosen = <Candidate*>allocate(memory, beam_size * sizeof(Candidate))
        self.offers = <Offer*>allocate(memory, most // 2 * sizeof(Offer))
        self.sums = <int32_t*>allocate(memory, (most + LANES) * sizeof(int32_t))
        self.moves = <int32_t*>allocate(memory, (n_actions + LANES) * sizeof(int32_t))
        self.found = <int32_t*>allocate(memory, n_actions * sizeof(int32_t))
        self.tops = <int64_t*>allocate(memory, most * sizeof(int64_t))
        self.counts = <int32_t*>allocate(memory, (most + 2) * sizeof(int32_t))
        self.keys = <int32_t*>allocate(memory, (most + 2 * LANES) * sizeof(int32_t))
        self.ranks = <int32_t*>allocate(memory, (most + 2 * LANES) * sizeof(int32_t))

    cdef int64_t score_of(self, int item, int action) noexcept nogil:
        """What `action` adds to the score of `item`: its own weights, and those of its move."""
        cdef int32_t** rows = self.scorer.rows + item * self.scorer.n_rows
        cdef int move = self.move_of[action]
        cdef int64_t score = sum_column(rows, self.scorer.n_rows, move)
        if action != move:
            score += sum_column(rows, self.scorer.n_labelled, action)
        return score

    cdef int choose(self, const int64_t* scores, Run** runs, int n_items) noexcept nogil:
        """Fill `chosen`; return its size. Item `i` may take ``runs[i]`` up to ``runs[i + 1]``."""
        cdef Candidate* candidate = self.candidates
        cdef Offer* offer = self.offers
        cdef int32_t* sums = self.sums
        cdef int32_t** rows = self.scorer.rows
        cdef int32_t* moves = self.moves
        cdef const int32_t* move_of = self.move_of
        cdef int64_t* tops = self.tops
        cdef int64_t best = INT64_MIN, worst = INT64_MAX, top, floor
        cdef int n_rows = self.scorer.n_rows, n_labelled = self.scorer.n_labelled
        cdef int n_moves = self.scorer.extractor.n_moves, n_tops = 0, item, i, j, size
        cdef Run* run = runs[0]
        for item in range(n_items):
            sum_heads(moves, rows, n_rows, n_moves)
            while run < runs[item + 1]:
                size = run.stop - run.first
                top = scores[item] + moves[move_of[run.first]]
                if size == 1:
                    if run.first >= n_moves:
                        top += sum_column(rows, n_labelled, run.first)
                    candidate[0] = Candidate(top, item, run.first)
                    candidate += 1
                else:
                    offer.base, offer.parent, offer.run, offer.sums = top, item, run[0], sums
                    offer.best = sum_rows(sums, rows, n_labelled, run.first, size)
                    top += offer.best
                    offer += 1
                    sums += size
                tops[n_tops] = top
                n_tops += 1
                best, worst = max(best, top), min(worst, top)
                run += 1
            rows += n_rows
        if n_tops == 0:
            return 0

        floor = best - self.margin if self.margin else INT64_MIN // 2
        if self.beam_size == 1:
            floor = best
        elif n_tops >= self.beam_size:
            floor = max(floor, worst)
            if offer != self.offers and n_tops > self.beam_size:
                floor = self.floor_of(n_tops, best, floor)
        for i in range(offer - self.offers):
            offer = &self.offers[i]
            if offer.base + offer.best >= floor:
                size = find_at_least(
                    self.found,
                    offer.sums,
                    offer.run.stop - offer.run.first,
                    <int32_t>max(floor - offer.base, <int64_t>INT32_MIN),
                )
                for j in range(size):
                    top = offer.base + offer.sums[self.found[j]]
                    candidate[j] = Candidate(top, offer.parent, offer.run.first + self.found[j])
                candidate += size
        return self.select(<int>(candidate - self.candidates), best, floor)

    cdef int64_t floor_of(self, int n_tops, int64_t best, int64_t worst) noexcept nogil:
        """A score that a beamful of `tops` reach, or else `worst`, under which none counts."""
        cdef int shift = shift_for(best - worst, n_tops), n_above = 0, i
        cdef int64_t n_bins = ((best - worst) >> shift) + 1
        memset(self.counts, 0, (n_bins + 1) * sizeof(int32_t))
        for i in range(n_tops):
            self.counts[min((best - self.tops[i]) >> shift, n_bins)] += 1
        for i in range(n_bins):
            n_above += self.counts[i]
            if n_above >= self.beam_size:
                return max(worst, best - (<int64_t>(i + 1) << shift) + 1)
        return worst

    cdef int select(self, int n, int64_t best, int64_t floor) noexcept nogil:
        """Order the best of `n` candidates that reach `floor` into `chosen`; return the count."""
        cdef const Candidate* candidates = self.candidates
        cdef Candidate* chosen = self.chosen
        cdef int32_t* keys = self.keys
        cdef int32_t* ranks = self.ranks
        cdef int32_t* ordered = self.counts
        cdef int action_bits = self.action_bits, tie_bits = self.tie_bits, n_kept = 0
        cdef uint64_t key, largest = 0, limit = best - floor
        cdef Py_ssize_t i
        for i in range(n):
            key = best - candidates[i].score
            keys[n_kept] = <int32_t>(
                key << tie_bits | <uint64_t>candidates[i].parent << action_bits
            ) | candidates[i].action
            largest |= min(key, limit)
            n_kept += key <= limit
        n_chosen = min(n_kept, self.beam_size)
        if n_kept > MANY or tie_bits > 30 or largest >> 31 - tie_bits:
            qsort(self.candidates, n, sizeof(Candidate), compare)
            memcpy(chosen, candidates, n_chosen * sizeof(Candidate))
            return n_chosen
        rank(ranks, keys, n_kept)
        for i in range(n_kept):
            ordered[ranks[i]] = keys[i]
        for i in range(n_chosen):
            chosen[i].score = best - (ordered[i] >> tie_bits)
            chosen[i].parent = (ordered[i] & (1 << tie_bits) - 1) >> action_bits
            chosen[i].action = ordered[i] & (1 << action_bits) - 1
        return n_chosen


cdef inline int64_t sum_column(int32_t** rows, int n_rows, int action) noexcept nogil:
    cdef int64_t total = 0
    cdef int row
    for row in range(n_rows):
        total += rows[row][action]
    return total


cdef inline int shift_for(uint64_t spread, uint64_t n_bins) noexcept nogil:
    """How many bits to drop from the numbers up to `spread`, for them to fit into `n_bins`."""
    cdef int shift = 0
    while spread >> shift >= n_bins:
        shift += 1
    return shift


cdef int compare(const void* first, const void* second) noexcept nogil:
    """The one total order on candidates: score, then the parent's rank, then the action."""
    cdef Candidate a = (<const Candidate*>first)[0], b = (<const Candidate*>second)[0]
    if a.score != b.score:
        return -1 if a.score > b.score else 1
    return a.parent - b.parent or a.action - b.action
