"""A batch of sentences, checked once and then read without the GIL."""

cimport cython

from zpar_py.data.native.arrays cimport bounds_in, int32s, int64s


@cython.final
cdef class Sentences:
    def __init__(self, problem, Py_ssize_t n_columns):
        columns, bounds, choices = self.problem = problem
        cdef Py_ssize_t n_tokens = columns.shape[1]
        self.whole = Sentence(int64s(columns, n_columns * n_tokens), n_tokens, 0, 0, NULL, NULL)
        self.size, self.bounds = len(bounds) - 1, bounds_in(bounds, n_tokens, 1)
        if choices is not None and len(choices.actions):
            if len(choices.bounds) != n_tokens + 1:
                raise ValueError("there must be one list of choices for each token")
            self.whole.choices = int32s(choices.actions, len(choices.actions))
            self.whole.choice_bounds = bounds_in(choices.bounds, len(choices.actions), 0)

    cdef Sentence at(self, Py_ssize_t number) noexcept nogil:
        cdef Sentence sentence = self.whole
        sentence.first = self.bounds[number]
        sentence.n_tokens = self.bounds[number + 1] - sentence.first
        sentence.columns += sentence.first
        if sentence.choices:
            sentence.choice_bounds += sentence.first
        return sentence
