"""Comparing systems, and files of templates."""

import json
import random

import pytest
import toy

from zpar_py import (
    InputError,
    Sentence,
    compare,
    evaluate,
    load,
    train,
    write,
)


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


def test_templates_read_any_word_layer_and_a_lexicon_in_any_task(tmp_path):
    def corpus(seed):
        heads = random.Random(seed).choices([[2, 0], [0, 1]], k=30)
        sentences = [Sentence(["x", "x"], xpos=["X", "X"], heads=own) for own in heads]
        for sentence in sentences:
            sentence.set("stress", [head == 0 for head in sentence.heads])
        return sentences

    (tmp_path / "mine").write_text("N0.stress  N0.listed")
    options = {"templates": tmp_path / "mine", "lexicon": ["x"], "quiet": True}
    train("parse", corpus(0), **options).save(tmp_path / "model")
    model = load(tmp_path / "model")
    assert evaluate(corpus(1), model.pipe(corpus(1)))["uas"] == 100
    with pytest.raises(InputError, match="reads stress, and there are none"):
        model(Sentence(["x"], xpos=["X"]))


def test_templates_and_a_lexicon_that_could_have_no_effect_are_refused(tmp_path):
    (tmp_path / "mine").write_text("[tag]\nw.label")
    with pytest.raises(InputError, match="tag read labels, which only the later stage parse"):
        train("pipeline", toy.grammatical(3), templates=tmp_path / "mine")
    with pytest.raises(InputError, match="no template of this parse model reads the lexicon"):
        train("parse", toy.grammatical(3), lexicon=["cat"])
