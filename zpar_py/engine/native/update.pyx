"""Finds a sentence's violation and the update that mends it, without changing any weight."""

cimport cython
from libc.string cimport memcpy

from zpar_py._beam cimport Link
from zpar_py.engine.native.system cimport Run
from zpar_py.engine.native.features cimport NONE, Template, keeps, sign
from zpar_py.engine.native.memory cimport allocate


@cython.final
cdef class Update:
    """Φ(gold prefix) − Φ(wrong prefix) for one sentence."""

    def __init__(self):
        self.edits = Buffer(1 << 14)


@cython.final
cdef class ViolationFinder:
    """Searches beside the gold actions. A finder serves one thread."""

    def __init__(self, Beam beam, learning):
        self.beam = beam
        self.early = learning.update == "early"
        self.max_violation = learning.update == "max-violation"
        self.penalty = learning.penalty
        self.gold_actions, self.wrong_actions = Buffer(), Buffer()
        self.memory = []
        self.gold = new_side(beam, self.memory, 1)
        self.wrong = new_side(beam, self.memory, -1)

    cdef int judge(
        self, Sentence sentence, const int32_t* oracle, Py_ssize_t size, Dropout dropout,
        Update update,
    ) except -1 nogil:
        self.beam.scorer.dropout = dropout
        self.beam.begin(sentence)
        cdef Py_ssize_t n_steps = self.violation(oracle, size)
        update.is_wrong, update.n_edits = n_steps > 0, 0
        return self.compare(n_steps, update) if n_steps else 0

    cdef Py_ssize_t violation(self, const int32_t* oracle, Py_ssize_t size) except -1 nogil:
        """The length of the prefixes to update on, or 0 if search ends on gold."""
        cdef int64_t gold_score = 0, largest = 0
        cdef Py_ssize_t worst = 0
        cdef int rank = 0, item  # of the gold item in the beam, or NONE
        cdef int32_t step, action
        cdef Link* links
        self.beam.start(self.gold.state)
        while self.beam.n_steps < size or not self.beam.system.finished(self.beam.states):
            step = oracle[self.beam.n_steps] if self.beam.n_steps < size else NONE
            self.enter(&self.gold, max(step, 0))
            self.beam.branch()
            item = self.gold_item(rank, step)
            self.beam.expand(max(self.beam.n_items, item + 1))
            self.beam.scorer.find()
            self.beam.scorer.finish()
            step = self.gold_step(item, step)
            action = step % self.beam.extractor.n_actions
            self.beam.scorer.penalties[action] = -self.penalty
            gold_score += self.beam.agenda.score_of(item, action)
            self.beam.advance()
            self.beam.scorer.penalties[action] = 0
            self.beam.make_room(1)
            self.beam.system.apply(self.gold.state, action)

            links = <Link*>self.beam.links.data + (self.beam.n_steps - 1) * self.beam.beam_size
            rank = rank_of(Link(rank, step), links, self.beam.n_items)
            if not self.max_violation:
                worst = self.beam.n_steps
                if self.early and rank == NONE:
                    break
            elif rank != 0 and (worst == 0 or self.beam.scores[0] - gold_score >= largest):
                worst, largest = self.beam.n_steps, self.beam.scores[0] - gold_score
        return 0 if rank == 0 else worst

    cdef int gold_item(self, int rank, int32_t step) noexcept nogil:
        """Where the gold state will be scored: in the beam, or after it and never as a parent."""
        cdef size_t state_size = self.beam.system.n_fields * sizeof(int64_t)
        if rank != NONE and not self.beam.branches:
            return rank
        rank = self.beam.n_items
        memcpy(<char*>self.beam.states + rank * state_size, self.gold.state, state_size)
        return rank

    cdef int32_t gold_step(self, int item, int32_t step) except -1 nogil:
        """Check and note the next step of the gold item. NONE stands for the IDLE that pads it."""
        cdef Py_ssize_t n_steps = self.beam.n_steps
        cdef Run* run = self.beam.runs[item]
        step = run.first if step == NONE else step
        (<int32_t*>self.gold_actions.reserve((n_steps + 1) * sizeof(int32_t)))[n_steps] = step
        while run < self.beam.runs[item + 1]:
            if run.first <= step % self.beam.extractor.n_actions < run.stop:
                return step
            run += 1
        return illegal_oracle()

    cdef inline void enter(self, Side* side, int32_t step) noexcept nogil:
        side.action = step
        if self.beam.branches:
            self.beam.system.enter(side.state, step // self.beam.extractor.n_actions)
            side.action = step % self.beam.extractor.n_actions

    cdef int compare(self, Py_ssize_t n_steps, Update update) except -1 nogil:
        """Replay both prefixes side by side, and list the weights that only one of them has."""
        cdef int32_t* gold = <int32_t*>self.gold_actions.data
        cdef int32_t* wrong = <int32_t*>self.wrong_actions.reserve(n_steps * sizeof(int32_t))
        cdef Py_ssize_t step, most = 4 * self.beam.extractor.max_features
        cdef bint parted = False
        cdef Edit* edit
        self.beam.trace(n_steps, 0, wrong)
        self.beam.system.n_kept = 0
        self.beam.start(self.gold.state)
        self.beam.start(self.wrong.state)
        for step in range(n_steps):
            self.enter(&self.gold, gold[step])
            self.enter(&self.wrong, wrong[step])
            parted |= gold[step] != wrong[step]
            if parted:
                edit = <Edit*>update.edits.reserve((update.n_edits + most) * sizeof(Edit))
                update.n_edits = self.compare_step(edit + update.n_edits) - edit
            self.beam.make_room(2)
            self.beam.system.apply(self.gold.state, self.gold.action)
            self.beam.system.apply(self.wrong.state, self.wrong.action)
        return 0

    cdef Edit* compare_step(self, Edit* edit) noexcept nogil:
        cdef Group* group
        cdef int number
        for number in range(self.beam.extractor.n_groups):
            group = &self.beam.extractor.groups[number]
            if self.gold.action != self.wrong.action or (
                sign(&group.signature, self.gold.state) != sign(&group.signature, self.wrong.state)
            ):
                self.extract(group, &self.gold)
                self.extract(group, &self.wrong)
                edit = self.write_edits(group, &self.gold, &self.wrong, edit)
                edit = self.write_edits(group, &self.wrong, &self.gold, edit)
        return edit

    cdef void extract(self, Group* group, Side* side) noexcept nogil:
        side.move = self.beam.extractor.move_of[side.action]
        side.n_keys = self.beam.extractor.extract(
            group, self.beam.system, side.state, self.beam.scorer.terms, side.keys
        )

    cdef Edit* write_edits(
        self, const Group* group, const Side* side, const Side* other, Edit* edit
    ) noexcept nogil:
        """List the weights of `side`, except those that `other` has in the same place."""
        cdef Dropout dropout = self.beam.scorer.dropout
        cdef bint labelled = side.action != side.move, same_move = side.move == other.move
        cdef bint same_action = side.action == other.action, fires, shared
        cdef const Template* template
        cdef int i
        for i in range(side.n_keys):
            template = &group.templates[i % group.n_templates]
            fires = keeps(dropout, side.keys[i]) & <bint>(template.moves >> side.move & 1)
            shared = i < other.n_keys and side.keys[i] == other.keys[i]
            edit[0] = Edit(side.keys[i], side.action, side.amount)
            edit += fires & labelled & template.by_action & ~(shared & same_action)
            edit[0] = Edit(side.keys[i], side.move, side.amount)
            edit += fires & (template.by_move | (not labelled)) & ~(shared & same_move)
        return edit


cdef Side new_side(Beam beam, list memory, int amount) except *:
    cdef Side side
    side.state = <int64_t*>allocate(memory, beam.system.n_fields * sizeof(int64_t))
    side.keys = <uint64_t*>allocate(memory, beam.extractor.max_features * sizeof(uint64_t))
    side.amount = amount
    return side


cdef inline int rank_of(Link link, const Link* links, int n_items) noexcept nogil:
    cdef int rank
    for rank in range(n_items):
        if links[rank].parent == link.parent and links[rank].action == link.action:
            return rank
    return NONE


cdef int illegal_oracle() except -1 nogil:
    raise RuntimeError("the oracle chose an illegal action")
