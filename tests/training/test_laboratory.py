"""Comparing systems, files of templates, and a user's own system."""

import json
import pickle

import pytest
import toy

import zpar_py
from zpar_py import InputError, Layout, ModelError, Sentence, System, compare, load, train, write


def with_errors(corpus, numbers):
    """The first word of these sentences hangs from the last."""
    return [
        Sentence(s.words, s.upos, s.xpos, None, [len(s), *s.heads[1:]], s.labels)
        if i in numbers
        else s
        for i, s in enumerate(corpus)
    ]


def test_a_steady_difference_is_significant_and_an_even_one_is_not():
    gold = toy.grammatical(100)
    steady = compare(gold, with_errors(gold, range(30)), gold)["scores"]["las"]
    assert steady["p_value"] < 0.001 and 0 < steady["low"] < steady["difference"] < steady["high"]
    even = compare(gold, with_errors(gold, range(10)), with_errors(gold, range(10, 19)))["scores"]
    assert even["las"]["p_value"] > 0.5 and even["upos"]["p_value"] == 1


def test_the_breakdown_shows_where_the_errors_are(command, tmp_path):
    gold = toy.grammatical(20)
    write(gold, tmp_path / "gold.conllu")
    write(with_errors(gold, range(10)), tmp_path / "a.conllu")
    arguments = ["eval", "gold.conllu", "a.conllu", "gold.conllu"]
    found = json.loads(command(*arguments, "--json").stdout)
    assert found["by_label"]["det"] == {"n": 40, "a": 75, "b": 100}
    assert found["by_label"]["obj"]["a"] == found["by_arc_length"]["root"]["a"] == 100
    assert found["by_sentence_length"]["1-10"]["a"] == found["scores"]["las"]["a"] < 100
    assert "p_value" in command(*arguments).stdout


@pytest.mark.parametrize("task", ["segtag", "pipeline", "ccg"])
def test_printed_templates_train_the_same_model(trained, tmp_path, task):
    (tmp_path / "templates").write_text(trained(task).templates(), encoding="utf-8")
    corpus = toy.for_task(
        task, toy.grammatical(120, toy.CHINESE if task == "segtag" else toy.ENGLISH)
    )
    tags = "xpos" if task == "segtag" else None
    again = train(task, corpus, tags=tags, templates=tmp_path / "templates", quiet=True)
    for ours, theirs in zip(again._stages, trained(task)._stages):
        assert ours.weights.values.tolist() == theirs.weights.values.tolist()


def test_edited_templates_are_used_and_a_mistake_is_named(command, tmp_path):
    write(toy.grammatical(20), tmp_path / "train.conllu")
    arguments = ["train", "parse", "train.conllu", "--templates", "mine", "-o", "model", "-q"]
    (tmp_path / "mine").write_text("S0.p+N0.p  # a pair\n\nLEFT move: N0.w\n")
    command(*arguments)
    printed = command("info", "model", "--templates").stdout.splitlines()
    assert [line for line in printed if line[:1] not in "#"] == [
        "[parse]",
        "S0.p+N0.p",
        "LEFT move: N0.w",
    ]
    (tmp_path / "mine").write_text("S0.p\n\nS0.p+S9.w\n")
    message = command(*arguments).stderr
    assert "mine, line 3: 'S9.w' is not an atom" in message and "S0h2" in message


class Backwards(System):
    """Tags from right to left."""

    LAYOUT = Layout({"TAG": ()}, n_fields=2, values={"next": 1}, positions={"w": (0, 0)})
    TEMPLATES = "w  next"
    PREDICTS = ("upos",)

    @classmethod
    def labels(cls, corpus):
        return {"TAG": sorted({tag for sentence in corpus for tag in sentence.upos})}

    def start(self, state):
        state[0] = self.n_tokens - 1

    def legal(self, state):
        for action in self.layout.actions("TAG"):
            self.allow(action)

    def apply(self, state, action):
        state[:] = state[0] - 1, action

    def finished(self, state):
        return state[0] < 0

    def oracle(self, sentence):
        return [self.layout.names.index(f"TAG({tag})") for tag in reversed(sentence.upos)]

    def annotate(self, sentence, actions):
        sentence.upos = [self.layout.names[action][4:-1] for action in reversed(actions)]


def test_a_users_system_trains_saves_loads_and_decodes(tmp_path):
    corpus, (unseen,) = toy.grammatical(30), toy.grammatical(1, seed=7)
    zpar_py.check_system(Backwards, corpus)
    train(Backwards, corpus, dev=corpus[:5], epochs=3, quiet=True).save(tmp_path / "model")
    model = pickle.loads(pickle.dumps(load(tmp_path / "model", system=Backwards)))
    assert model(unseen.words)[0].upos == unseen.upos
    assert next(zpar_py.explain(model, [unseen])).gold.verdict == "correct"
    with pytest.raises(ModelError, match="pass the class 'Backwards'"):
        load(tmp_path / "model")
    with pytest.raises(ModelError, match="not trained with the moves of Backwards"):
        load("en", system=Backwards)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"oracle": lambda self, s: Backwards.oracle(self, s)[::-1]}, "do not rebuild"),
        ({"oracle": lambda self, s: [0]}, "TAG is not legal"),
        ({"legal": lambda self, state: None}, "must allow some actions"),
        ({"finished": lambda self, state: False}, "not finished"),
        ({"TEMPLATES": "w\nw+later"}, "Broken.TEMPLATES, line 2: 'later' is not an atom"),
    ],
)
def test_the_checks_find_a_broken_system(change, message):
    with pytest.raises(InputError, match=message):
        zpar_py.check_system(type("Broken", (Backwards,), change), toy.grammatical(3))
