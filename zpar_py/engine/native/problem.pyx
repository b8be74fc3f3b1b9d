"""A batch of sentences, checked once and then read without the GIL."""

cimport cython

import numpy as np


@cython.final
cdef class Sentences:
    def __init__(self, problem, plan):
        n_columns, n_tokens = problem.columns.shape
        if n_columns != len(plan.columns):
            raise ValueError("the problem does not have the columns that the templates read")
        check_bounds(problem.bounds, n_tokens, 1)
        self.size, self.columns, self.bounds = len(problem.bounds) - 1, problem.columns, problem.bounds
        self.choices = self.choice_bounds = None
        if problem.choices is not None and len(problem.choices.actions):
            check_bounds(problem.choices.bounds, len(problem.choices.actions), 0)
            if len(problem.choices.bounds) != n_tokens + 1:
                raise ValueError("there must be one list of choices for each token")
            self.choices, self.choice_bounds = problem.choices

    cdef Sentence at(self, Py_ssize_t number) noexcept nogil:
        cdef Py_ssize_t first = self.bounds[number], n_tokens = self.bounds[number + 1] - first
        cdef Sentence sentence = Sentence(
            &self.columns[0, first], self.columns.shape[1], n_tokens, NULL, NULL
        )
        if self.choices is not None:
            sentence.choices, sentence.choice_bounds = &self.choices[0], &self.choice_bounds[first]
        return sentence


def check_bounds(bounds, size, least):
    if bounds[0] != 0 or bounds[len(bounds) - 1] != size or (np.diff(bounds) < least).any():
        raise ValueError(f"the bounds must cut the whole into pieces of {least} or more")
