"""Decodes a batch of sentences: the twin of `reference/decoder.py`.

A step has to wait twice for memory, for its buckets and then for its rows, and within one sentence
there is nothing else to do. So a few sentences take turns, each in a lane with a beam of its own.
"""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from zpar_py.engine.native.problem cimport Sentences
from zpar_py._beam cimport Beam
from zpar_py.engine.native.features cimport NONE, Extractor
from zpar_py.engine.native.memory cimport Buffer, allocate

import numpy as np

from zpar_py.data.arrays import Paths, bounds_of
from zpar_py.engine.problem import Decoded

cdef enum:
    N_LANES = 3
    WIDE = 32  # a beam with this many items asks for enough at a time, and fills the cache alone


cdef struct Lane:
    PyObject* beam
    Py_ssize_t sentence  # NONE once none is left


cdef struct Result:  # of one sentence, in the order in which the sentences were finished
    Py_ssize_t first_action
    Py_ssize_t first_score
    Py_ssize_t n_steps
    Py_ssize_t n_paths


@cython.final
cdef class Decoder:
    """Serves one thread. `unit` is one perceptron step in `table`."""

    cdef object new_system, table, search, unit
    cdef Extractor extractor

    # The call of `decode` that is under way.
    cdef Sentences sentences
    cdef int n_best
    cdef Py_ssize_t n_begun, n_finished, n_actions, n_scores
    cdef Result* results
    cdef Buffer actions, scores

    def __init__(self, new_system, Extractor extractor, table, search, unit):
        self.new_system, self.extractor, self.table = new_system, extractor, table
        self.search, self.unit = search, unit

    def decode(self, problem, int n_best=1):
        """Up to `n_best` analyses of each sentence, best first."""
        self.sentences = Sentences(problem, self.extractor.plan)
        cdef Py_ssize_t n_sentences = self.sentences.size
        cdef int n_lanes = min(n_sentences, N_LANES if self.search.beam_size < WIDE else 1), i
        cdef Lane lanes[N_LANES]
        memory = [
            Beam(self.new_system(), self.extractor, self.table, self.search, self.unit)
            for _ in range(n_lanes)
        ]
        for i in range(n_lanes):
            lanes[i].beam = <PyObject*>memory[i]
        self.n_best = n_best
        self.n_begun = self.n_finished = self.n_actions = self.n_scores = 0
        self.results = <Result*>allocate(memory, n_sentences * sizeof(Result))
        self.actions = Buffer(2 * problem.columns.shape[1] * sizeof(int32_t))
        self.scores = Buffer(n_sentences * sizeof(int64_t))
        with nogil:
            self.take_turns(lanes, n_lanes)
        return self.in_order(n_sentences)

    def action_scores(self, problem):
        """The score of every action, legal or not, at each step of each sentence's best path."""
        paths = self.decode(problem).paths
        cdef const int32_t[::1] steps = paths.actions
        cdef const int64_t[::1] bounds = paths.bounds
        cdef int n_actions = self.extractor.n_actions, action
        cdef int64_t[:, ::1] scores = np.empty((steps.shape[0], n_actions), np.int64)
        cdef Beam beam = Beam(self.new_system(), self.extractor, self.table, self.search, self.unit)
        cdef Py_ssize_t number, i
        with nogil:
            for number in range(self.sentences.size):
                beam.begin(self.sentences.at(number))
                for i in range(bounds[number], bounds[number + 1]):
                    beam.system.enter(beam.states, steps[i] // n_actions)
                    beam.expand(1)
                    beam.scorer.find()
                    beam.scorer.finish()
                    for action in range(n_actions):
                        scores[i, action] = beam.agenda.score_of(0, action)
                    beam.make_room(1)
                    beam.system.apply(beam.states, steps[i] % n_actions)
        return np.asarray(scores)

    cdef int take_turns(self, Lane* lanes, int n_lanes) except -1 nogil:
        cdef int turn, following
        for turn in range(n_lanes):
            self.take_up(&lanes[turn], <Beam>lanes[turn].beam)
        turn = 0
        if n_lanes > 1:
            (<Beam>lanes[0].beam).scorer.find()
        while self.n_finished < self.sentences.size:
            following = turn + 1 if turn + 1 < n_lanes else 0
            if lanes[following].sentence != NONE:
                (<Beam>lanes[following].beam).scorer.find()
            if lanes[turn].sentence != NONE:
                self.step(&lanes[turn], <Beam>lanes[turn].beam)
            turn = following
        return 0

    cdef inline int step(self, Lane* lane, Beam beam) except -1 nogil:
        beam.scorer.finish()
        beam.advance()
        if not beam.system.finished(beam.states):
            beam.branch()
            beam.expand(beam.n_items)
            return 0
        self.record(beam, &self.results[lane.sentence])
        self.n_finished += 1
        return self.take_up(lane, beam)

    cdef int take_up(self, Lane* lane, Beam beam) except -1 nogil:
        """Begin the next sentence, if there is one."""
        lane.sentence = self.n_begun if self.n_begun < self.sentences.size else NONE
        if lane.sentence != NONE:
            self.n_begun += 1
            beam.begin(self.sentences.at(lane.sentence))
            beam.branch()
            beam.expand(beam.n_items)
        return 0

    cdef int record(self, Beam beam, Result* result) except -1 nogil:
        cdef int rank
        result[0] = Result(self.n_actions, self.n_scores, beam.n_steps, 0)
        for rank in range(beam.n_items):
            if result.n_paths == self.n_best:
                break
            if beam.system.finished(beam.states + rank * beam.system.n_fields):
                self.actions.reserve((self.n_actions + beam.n_steps) * sizeof(int32_t))
                self.scores.reserve((self.n_scores + 1) * sizeof(int64_t))
                beam.trace(beam.n_steps, rank, <int32_t*>self.actions.data + self.n_actions)
                (<int64_t*>self.scores.data)[self.n_scores] = beam.scores[rank]
                self.n_actions += beam.n_steps
                self.n_scores += 1
                result.n_paths += 1
        return 0

    cdef object in_order(self, Py_ssize_t n_sentences):
        cdef int32_t[::1] actions = np.empty(self.n_actions, np.int32)
        cdef int64_t[::1] scores = np.empty(self.n_scores, np.int64)
        cdef int64_t[::1] sizes = np.empty(self.n_scores, np.int64)
        cdef int64_t[::1] counts = np.empty(n_sentences, np.int64)
        cdef Py_ssize_t n_actions = 0, n_scores = 0, i, j
        cdef Result result
        for i in range(n_sentences):
            result = self.results[i]
            counts[i] = result.n_paths
            memcpy(
                &actions[n_actions],
                <int32_t*>self.actions.data + result.first_action,
                result.n_paths * result.n_steps * sizeof(int32_t),
            )
            n_actions += result.n_paths * result.n_steps
            for j in range(result.n_paths):
                scores[n_scores] = (<int64_t*>self.scores.data)[result.first_score + j]
                sizes[n_scores] = result.n_steps
                n_scores += 1
        paths = Paths(np.asarray(actions), bounds_of(np.asarray(sizes)))
        return Decoded(paths, np.asarray(scores), bounds_of(np.asarray(counts)))
