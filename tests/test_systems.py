"""The checks that every transition system must pass."""

import random

import pytest
import toy

from zpar_py import Sentence, load, train
from zpar_py.arrays import Paths
from zpar_py.backends import get_backend
from zpar_py.reference.beam import Beam
from zpar_py.sentence import copy
from zpar_py.settings import MAX_BEAM_SIZE, SCALE, Search
from zpar_py.systems.layout import NONE
from zpar_py.tasks import TASKS, Guide, Options
from zpar_py.templates import hash_name, make_plan
from zpar_py.training.loop import bare

NUMPY = get_backend("numpy")
OPTIONS = Options(tags=("upos", "xpos"))
BUILDS = {
    "segment": ["words"],
    "segtag": ["words", "upos", "xpos"],
    "tag": ["upos", "xpos"],
    "parse": ["heads", "labels"],
}
every_task = pytest.mark.parametrize("name", BUILDS)


class Walk:
    """One path through the states of a system, an action at a time."""

    def __init__(self, task, sentence, columns=None):
        self.task, self.sentence, self.actions = task, copy(sentence), []
        self.view, self.batch = task.encode(
            [self.sentence], columns or task.layout.columns, Guide()
        )
        self.system = task.system(NUMPY)
        self.system.begin(self.batch)
        self.state = [NONE] * task.layout.n_fields
        self.system.start(self.state)

    def legal(self):
        self.system.allowed = []
        self.system.legal(self.state)
        return self.system.allowed

    def take(self, action):
        assert action in self.legal() and not self.system.finished(self.state)
        self.system.apply(self.state, action)
        self.actions.append(action)

    def result(self):
        assert self.system.finished(self.state)
        paths = Paths.of([self.actions])
        self.task.annotate([self.sentence], self.view, paths, self.system, Guide())
        return self.sentence


def without(sentence, columns):
    bare = copy(sentence)
    for column in columns:
        setattr(bare, column, [] if column == "words" else None)
    return bare


@every_task
@pytest.mark.parametrize("corpus", [toy.grammatical(30, toy.CHINESE), toy.noise(200)])
def test_replaying_the_oracle_rebuilds_the_gold_structure(name, corpus):
    task, examples = TASKS[name].prepare(corpus, OPTIONS)
    # A tree with crossing arcs comes back only as well as its lifted labels tell.
    plain = [gold for gold in examples if "\t" not in "".join(gold.labels or ())]
    assert len(plain) >= 30
    for gold in plain:
        walk = Walk(task, without(gold, BUILDS[name]))
        for action in task.oracle(gold):
            walk.take(action)
        assert walk.result() == gold


@every_task
def test_any_walk_through_legal_actions_ends_well_formed(name):
    task, _ = TASKS[name].prepare(toy.noise(200), OPTIONS)
    chance = random.Random(0)
    for sentence in toy.noise(300, seed=1):
        sentence.text = "".join(sentence.words)
        walk = Walk(task, without(sentence, BUILDS[name]))
        while not walk.system.finished(walk.state):
            assert len(set(walk.legal())) == len(walk.legal()) > 0
            walk.take(chance.choice(walk.legal()))
        result = walk.result()
        assert "".join(result.words) == sentence.text and all(result.words)
        assert {len(getattr(result, column)) for column in BUILDS[name]} == {len(result)}
        assert name != "parse" or toy.is_tree(result.heads)


@every_task
@pytest.mark.parametrize("backend", ["cython", "numpy"])
def test_a_beam_that_holds_everything_matches_brute_force(name, backend, tmp_path):
    train(name, toy.noise(60), preset="paper", epochs=2, quiet=True).save(tmp_path / "model")
    (stage,) = load(tmp_path / "model", backend=backend)._stages
    (plain,) = load(tmp_path / "model", backend="numpy")._stages
    judge = Beam(plain.task.system(NUMPY), plain.extractor, plain.table, Search(1), SCALE)

    def ends(item):
        if judge.system.finished(item.state):
            yield item
            return
        scores = judge.score([item])[0]
        for action in judge.legal(item.state):
            child = judge.extend(item, action, item.score + scores[action], NONE)
            yield from ends(child)

    for sentence in [s for s in toy.noise(20, 3, max_letters=1, seed=3) if len(s) == 3][:3]:
        _, batch = stage.task.encode(bare(stage.task, [sentence]), stage.plan.columns, Guide())
        scores = {
            tuple(step.action for step in end.history()): end.score
            for end in ends(judge.begin(batch))
        }
        paths, found, _ = stage.decode(batch, Search(MAX_BEAM_SIZE), n_best=MAX_BEAM_SIZE)
        assert len(set(scores.values())) > 1
        assert found.tolist() == sorted(scores.values(), reverse=True)
        assert [scores[tuple(p)] for p in paths.lists()] == [*found]


def after(name, gold, n_steps):
    """The oracle's first actions, and a function from an atom to its value or its token."""
    task, (example,) = TASKS[name].prepare([gold], Options(tags=("xpos",)))
    walk = Walk(task, *bare(task, [example]))
    for action in task.oracle(example)[:n_steps]:
        walk.take(action)

    def read(text):
        (atom,) = make_plan({"one": text}, task.layout, task.columns).templates[0].atoms
        value = walk.state[atom.field]
        return value if atom.column == NONE or value == NONE else value + atom.offset

    return task.layout.describe(walk.actions), read, task


def test_segmenter_atoms_match_a_state_worked_by_hand():
    actions, read, _ = after("segment", Sentence(["我", "喜欢", "小说家", "们"]), 6)
    assert actions == "SEP SEP APP SEP APP APP"
    assert [*map(read, ["c", "c[1]", "first(w-1)", "last(w-1)", "last(w-2)"])] == [6, 7, 3, 5, 2]
    assert [*map(read, ["len(w-1)", "len(w-2)", "single(w-1)"])] == [3, 2, NONE]
    _, earlier, _ = after("segment", Sentence(["喜欢", "他"]), 2)
    assert read("w-2") == earlier("w-1") != read("w-1")


def test_joint_atoms_match_a_state_worked_by_hand():
    actions, read, task = after("segtag", Sentence(["喜欢", "猫", "吗"], xpos=["v", "n", "y"]), 3)
    assert actions == "SEP(v) APP SEP(n)"
    assert [task.tags[read(atom)] for atom in ["t-1", "t-2", "single(t-1)"]] == [
        ["n"],
        ["v"],
        ["n"],
    ]
    assert (read("single(w-1)"), read("c")) == (ord("猫"), 3)


def test_tagger_atoms_match_a_state_worked_by_hand():
    actions, read, _ = after("tag", Sentence(["a", "cat", "sat"], xpos=["DT", "NN", "VB"]), 2)
    assert actions == "TAG(DT) TAG(NN)"
    assert [read("t-2"), read("t-1")] == [hash_name("DT"), hash_name("NN")]
    assert [*map(read, ["w", "w[-2]"])] == [2, 0]


def test_parser_atoms_match_a_state_worked_by_hand():
    gold = Sentence(
        ["He", "saw", "the", "old", "dog", "there", "too", "."],
        xpos=list("PVDJNRR."),
        heads=[2, 0, 5, 5, 2, 5, 2, 2],
        labels=["nsubj", "root", "det", "amod", "obj", "advmod", "advmod", "punct"],
    )
    actions, read, task = after("parse", gold, 10)
    assert actions == (
        "SHIFT LEFT(nsubj) SHIFT SHIFT SHIFT LEFT(amod) LEFT(det) RIGHT(obj) RIGHT(advmod) REDUCE"
    )
    tokens = {"S0": 4, "S0h": 1, "S0h2": NONE, "S0l": 2, "S0l2": 3, "S0r": 5, "N0": 6, "N1": 7}
    values = {"d": 2, "S0.vl": 2, "S0.vr": 1, "N0.vl": 0, "N0l.L": NONE, "S0h.L": NONE}
    assert {atom: read(atom) for atom in tokens | values} == tokens | values
    labels = map(read, ["S0.L", "S0l.L", "S0l2.L", "S0r.L"])
    names = [(task.left, task.right)[label % 2][label // 2] for label in labels]
    assert names == ["obj", "det", "amod", "advmod"]
    assert (read("S0.sl").bit_count(), read("S0.sr").bit_count(), read("N0.sl")) == (2, 1, 0)
