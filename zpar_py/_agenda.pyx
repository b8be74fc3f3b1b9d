"""Chooses the best candidates of a step without building the others.

Each run of labelled actions first offers only its best score. If a beamful of those reach some
floor, nothing under that floor can be chosen, and a vector compare finds the few above it. The
survivors are ordered by a counting sort on their scores, which leaves little for an exact sort.
"""

cimport cython
from libc.stdint cimport INT32_MIN, INT64_MAX, INT64_MIN, uint64_t
from libc.string cimport memset

from zpar_py._kernels cimport LANES, find_at_least, sum_rows
from zpar_py._memory cimport allocate

cdef enum:
    FEW = 6  # candidates that need no counting sort
    BINS_PER_CANDIDATE = 2


@cython.final
cdef class Agenda:
    def __init__(self, Scorer scorer, int beam_size, int64_t margin):
        cdef size_t n_actions = scorer.extractor.n_actions, most = beam_size * n_actions
        self.scorer, self.beam_size, self.margin = scorer, beam_size, margin
        self.move_of = scorer.extractor.move_of
        self.memory = memory = []
        self.candidates = <Candidate*>allocate(memory, (most + 1) * sizeof(Candidate))
        self.chosen = <Candidate*>allocate(memory, most * sizeof(Candidate))
        self.offers = <Offer*>allocate(memory, most // 2 * sizeof(Offer))
        self.sums = <int32_t*>allocate(memory, (most + LANES) * sizeof(int32_t))
        self.found = <int32_t*>allocate(memory, n_actions * sizeof(int32_t))
        self.tops = <int64_t*>allocate(memory, most * sizeof(int64_t))
        self.counts = <int32_t*>allocate(memory, (BINS_PER_CANDIDATE * most + 2) * sizeof(int32_t))

    cdef inline int64_t score_of(self, int item, int action) noexcept nogil:
        """What `action` adds to the score of `item`: its own weights, and those of its move."""
        cdef int32_t** rows = self.scorer.rows + item * self.scorer.n_rows
        cdef int move = self.move_of[action]
        cdef int64_t score = sum_column(rows, self.scorer.n_rows, move)
        if action != move:
            score += sum_column(rows, self.scorer.n_labelled, action)
        return score

    cdef int choose(self, const int64_t* scores, Run** runs, int n_items) noexcept nogil:
        """Fill `chosen` and return its size. Item `i` may take ``runs[i]`` up to ``runs[i + 1]``."""
        cdef Candidate* candidate = self.candidates
        cdef Offer* offer = self.offers
        cdef int32_t* sums = self.sums
        cdef int32_t** rows = self.scorer.rows
        cdef int64_t best = INT64_MIN, worst = INT64_MAX, top, floor
        cdef int n_rows = self.scorer.n_rows, n_tops = 0, item, i, j, size
        cdef Run run
        for item in range(n_items):
            for i in range(runs[item + 1] - runs[item]):
                run = runs[item][i]
                size = run.stop - run.first
                if size == 1:
                    top = scores[item] + self.score_of(item, run.first)
                    candidate[0] = Candidate(top, item, run.first)
                    candidate += 1
                else:
                    offer.base = scores[item] + sum_column(rows, n_rows, self.move_of[run.first])
                    offer.best = sum_rows(sums, rows, self.scorer.n_labelled, run.first, size)
                    offer.parent, offer.run, offer.sums = item, run, sums
                    top = offer.base + offer.best
                    offer += 1
                    sums += size
                self.tops[n_tops] = top
                n_tops += 1
                best, worst = max(best, top), min(worst, top)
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
        cdef Candidate* candidates = self.candidates
        cdef Candidate* chosen = self.chosen
        cdef int32_t* counts = self.counts
        cdef int64_t worst = best
        cdef int n_kept = 0, size = 0, i, shift, n_bins, bin, start = 0
        for i in range(n):
            candidates[n_kept] = candidates[i]
            worst = min(worst, candidates[i].score if candidates[i].score >= floor else best)
            n_kept += candidates[i].score >= floor
        if n_kept <= FEW:
            for i in range(n_kept):
                size = offer_to(chosen, size, self.beam_size, candidates[i])
            return size

        shift = shift_for(best - worst, BINS_PER_CANDIDATE * n_kept)
        n_bins = <int>((best - worst) >> shift) + 1
        memset(counts, 0, n_bins * sizeof(int32_t))
        for i in range(n_kept):
            counts[(best - candidates[i].score) >> shift] += 1
        n = 0  # the candidates in the bins that begin within the beam
        for bin in range(n_bins):
            counts[bin], start = start, start + counts[bin]
            n = start if counts[bin] < self.beam_size else n
        for i in range(n_kept):
            bin = <int>((best - candidates[i].score) >> shift)
            chosen[counts[bin]] = candidates[i]
            counts[bin] += 1
        for i in range(n):
            size = offer_to(chosen, size, self.beam_size, chosen[i])
        return size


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


cdef inline bint precedes(Candidate a, Candidate b) noexcept nogil:
    """The one total order on candidates: score, then the parent's rank, then the action."""
    if a.score != b.score:
        return a.score > b.score
    return a.parent < b.parent or (a.parent == b.parent and a.action < b.action)


cdef inline int offer_to(Candidate* best, int size, int beam_size, Candidate new) noexcept nogil:
    """Insert `new` into the ordered list `best`, and return its new size, at most `beam_size`."""
    cdef int i = size
    while i > 0 and precedes(new, best[i - 1]):
        best[i] = best[i - 1]
        i -= 1
    best[i] = new
    return min(size + 1, beam_size)
