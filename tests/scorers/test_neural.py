"""Neural scorers, as users meet them. test_objectives.py checks the losses."""

import pickle
import subprocess
import sys
from functools import cache
from pathlib import Path

import forged_models
import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from zpar_py import InputError, ModelError, Sentence, evaluate, explain, load, train, write
from zpar_py.model.files import modelfile
from zpar_py.tasks.base import presets
from zpar_py.training import checkpoints

torch = pytest.importorskip("torch")

RELEASED = Path(__file__).parents[1] / "models" / "v1-neural.zpar"
CORPUS = toy.grammatical(30)


@pytest.fixture(autouse=True)
def brief_schedules(monkeypatch):
    """The toy language needs few steps, but long ones."""
    from zpar_py.scorers.fitting import SCHEDULES

    for objective, schedule in SCHEDULES.items():
        brief = {"epochs": 3, "rate": 0.01} if objective == "local" else {"epochs": 1}
        monkeypatch.setitem(SCHEDULES, objective, schedule._replace(**brief))


@cache
def parser(scorer, objective=None):
    return train("parse", CORPUS, scorer=scorer, objective=objective, quiet=True)


def saved(model, folder):
    model.save(folder / "model.zpar")
    return (folder / "model.zpar").read_bytes()


@pytest.mark.parametrize(
    ("task", "scorer", "objective"),
    [
        ("segment", "combined", "global"),
        ("segment", "recurrent", "expected-f1"),
        ("tag", "feedforward", "violation"),
        ("segtag", "recurrent", "global"),
        ("parse", "feedforward", "perceptron"),
        ("parse", "sparse", "expected-f1"),
        ("pipeline", "feedforward", "local"),
        ("constituents", "feedforward", "global"),
        ("ccg", "recurrent", "expected-f1"),
        ("compress", "combined", "expected-f1"),
        ("order", "feedforward", "violation"),
        ("order", "feedforward", "bso"),
        ("parse", "sparse", "bso"),
        ("parse", "feedforward", "mixer"),
        ("segment", "combined", "scheduled"),
        ("tag", "recurrent", "scheduled"),
        ("relations", "combined", "mixer"),
    ],
)
def test_every_system_learns_the_toy_language_and_is_saved(
    task, scorer, objective, trained, tmp_path
):
    corpus = toy.for_task(task, toy.grammatical(40, toy.CHINESE if "seg" in task else toy.ENGLISH))
    options = {"parser": trained("pipeline")} if task == "compress" else {}
    model = train(task, corpus, scorer=scorer, objective=objective, quiet=True, **options)
    assert toy.score(model) > 95
    content = saved(model, tmp_path)
    for backend in ("cython", "numpy"):
        loaded = load(tmp_path / "model.zpar", backend=backend)
        assert toy.score(loaded) == toy.score(model)
        assert saved(loaded, tmp_path) == content


@pytest.mark.parametrize("task", ["parse", "ccg"])
def test_the_backends_train_the_same_bytes(task, tmp_path):
    corpus = toy.for_task(task, toy.noise(6, max_words=5))
    options = {"scorer": "combined", "objective": "global", "epochs": 2, "quiet": True}
    first, second = (train(task, corpus, backend=b, **options) for b in ("cython", "numpy"))
    assert saved(first, tmp_path) == saved(second, tmp_path)


@pytest.mark.parametrize(("task", "weight"), [("segment", 8), ("tag", 16), ("parse", 32)])
def test_without_development_data_a_sum_is_weighed_as_suits_the_task(task, weight):
    corpus = toy.for_task(task, toy.noise(4, max_words=4))
    model = train(task, corpus, scorer="combined", epochs=1, quiet=True)
    assert model._stages[-1].network.network.design.weight == weight


def test_the_supertagger_of_a_neural_parser_is_bidirectional():
    corpus = toy.for_task("ccg", CORPUS)
    for sentence in corpus:
        sentence.candidates = None
    model = train("ccg", corpus, scorer="feedforward", quiet=True)
    scorers = [stage.get("scorer") for stage in model.info()["stages"]]
    assert scorers == [None, "bidirectional", "feedforward"]
    assert toy.score(model) == 100


def test_error_states_learn_and_get_a_beam():
    model = train("parse", CORPUS, scorer="feedforward", error_states=True, quiet=True)
    assert toy.score(model) == 100 and model.info()["stages"][0]["beam_size"] == 8


def test_constraints_threads_and_pickling_work_as_for_any_model():
    model, gold = parser("recurrent"), CORPUS[0]
    given = Sentence(gold.words, gold.upos, gold.xpos, heads=[0] + [None] * (len(gold) - 1))
    (kept,) = model(given, keep=True, beam_size=4)
    assert kept.heads[0] == 0 and toy.is_tree(kept.heads)
    assert list(pickle.loads(pickle.dumps(model)).pipe(CORPUS, threads=2)) == list(
        model.pipe(CORPUS)
    )
    assert model("") == []
    with pytest.raises(InputError, match="has another scorer"):
        next(explain(model, CORPUS))


def test_fine_tuning_adds_labels_and_changes_the_objective():
    corpus = toy.grammatical(30)
    for sentence in corpus:
        sentence.labels = [label.replace("det", "spec") for label in sentence.labels]
    tuned = train("parse", corpus, init=parser("recurrent"), quiet=True)
    assert tuned(corpus[0])[0].labels == corpus[0].labels
    again = train("parse", corpus, init=tuned, objective="global", epochs=1, quiet=True)
    assert again.info()["stages"][0]["objective"] == "global"
    assert again(corpus[0])[0].labels == corpus[0].labels


@pytest.mark.parametrize("n_saves", [10, 15])
def test_a_resumed_training_gives_the_same_bytes(n_saves, tmp_path, monkeypatch, interrupted):
    options = {"scorer": "combined", "objective": "global", "epochs": 3, "quiet": True}
    monkeypatch.setattr(presets, "SMALL_CORPUS", 0)  # the perceptron saves 8 times, and `local` 6
    options |= {"dev": toy.noise(5, seed=1), "checkpoint": tmp_path / "checkpoint"}
    whole = saved(train("parse", toy.noise(8), **options), tmp_path)
    checkpoints.remove(tmp_path / "checkpoint")
    with interrupted(n_saves):
        train("parse", toy.noise(8), **options)
    assert saved(train("parse", toy.noise(8), resume=True, **options), tmp_path) == whole


def test_embeddings_carry_over_to_words_that_training_never_saw(tmp_path, command):
    chance = np.random.RandomState(0)
    vectors = {tag: chance.normal(size=12) for tag in "AB"}
    words = {f"{a}{b}{c}": "AB"[chance.randint(2)] for a in "xyz" for b in "pqrst" for c in "klmn"}
    lines = [f"{word} {' '.join(map(str, vectors[tag]))} \r\n" for word, tag in words.items()]
    (tmp_path / "vectors.txt").write_text(f"\ufeff{len(words)} 12\r\n" + "".join(lines), "utf-8")
    (tmp_path / "templates.txt").write_text("w")
    corpus = [Sentence([word], upos=[tag]) for word, tag in words.items()]
    write(corpus[:40], tmp_path / "train.conllu")
    options = "--scorer feedforward --embeddings vectors.txt --templates templates.txt --epochs 25"
    done = command("train", "tag", "train.conllu", "-o", "model.zpar", *options.split())
    assert done.returncode == 0, done.stderr
    found = load(tmp_path / "model.zpar").pipe([s.words for s in corpus[40:]])
    assert evaluate(corpus[40:], found)["upos"] == 100


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: expected the numbers"),
        ("cat 0.1 0.2\n", "line 1: expected the numbers"),
        ("2 2\ncat 1 2\n\ndog 1\n", "line 4: expected a word and 2 numbers"),
        ("1 2\ncat 1 nan\n", "line 2: expected a word and 2 numbers"),
        ("1 2\ncat 1 x\n", "line 2: expected a word and 2 numbers"),
        ("3 2\ncat 1 2\n", "line 2: 1 words, but 3 were promised"),
    ],
)
def test_bad_embeddings_are_refused_with_their_line(content, message, tmp_path):
    (tmp_path / "vectors.txt").write_text(content)
    with pytest.raises(InputError, match=f"vectors.txt, {message}"):
        train("parse", CORPUS, scorer="recurrent", embeddings=tmp_path / "vectors.txt")


def test_options_that_do_not_go_together_are_refused():
    with pytest.raises(InputError, match="one action a token"):
        parser("feedforward", "scheduled")
    with pytest.raises(InputError, match="needs a neural scorer"):
        parser("sparse", "mixer")
    for options in [{"objective": "local"}, {"error_states": True}, {"embeddings": "x"}]:
        with pytest.raises(InputError, match="need a neural scorer"):
            train("parse", CORPUS, **options)
    with pytest.raises(InputError, match="a network has an objective"):
        train("parse", CORPUS, scorer="feedforward", update="early")
    with pytest.raises(InputError, match="its scorer is recurrent"):
        train("parse", CORPUS, init=parser("recurrent"), scorer="feedforward")


def test_a_network_of_format_version_1_still_works():
    assert toy.score(load(RELEASED)) == 100


@given(choices=st.data())
def test_a_damaged_network_is_refused_or_works(tmp_path, choices):
    header, weights = modelfile.read(RELEASED)
    part = choices.draw(st.sampled_from(["design", "arrays"]))
    holder = header["stages"][0]["network"][part]
    key = choices.draw(st.sampled_from(list(holder)))
    values = [None, -1, 0, 2**40, "", [], [1], True]
    if part == "arrays":
        array = holder[key]
        values = [array[1:], array[None], array[::-1], np.full(array.shape, np.nan, np.float32)]
    holder[key] = choices.draw(st.sampled_from(values))
    forged_models.write(tmp_path / "model.zpar", header, weights)
    try:
        model = load(tmp_path / "model.zpar")
    except ModelError:
        return
    assert toy.is_tree(model(CORPUS[0])[0].heads)


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_the_callers_settings_of_pytorch_change_nothing(tmp_path, mode):
    expected = saved(parser("feedforward"), tmp_path)
    torch.set_default_dtype(torch.float64)
    try:
        with mode():
            model = train("parse", CORPUS, scorer="feedforward", quiet=True)
            assert toy.is_tree(model(CORPUS[0])[0].heads)
        assert torch.get_default_dtype() == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)
    assert saved(model, tmp_path) == expected


def test_only_a_neural_model_needs_pytorch(tmp_path):
    code = f"""
import sys
sys.modules["torch"] = None
import zpar_py, zpar_py.cli
print(zpar_py.load("en")("It works.")[0].words, "zpar_py.training.gradients" in sys.modules)
sys.exit(zpar_py.cli.main(["info", {str(RELEASED)!r}]))
"""
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.stdout == "['It', 'works', '.'] False\n"
    assert "Install the extra `neural`" in done.stderr and "Traceback" not in done.stderr
