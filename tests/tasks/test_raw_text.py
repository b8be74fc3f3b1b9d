"""Awkward raw text. No check here depends on how accurate a model is."""

import json
import os
from itertools import chain

import pytest
import regex
import toy
from hypothesis import given
from hypothesis import strategies as st

from zpar_py import load, train
from zpar_py.data.text.tokens import WHITESPACE


@pytest.fixture(scope="module", params=["segment", "segtag", "pipeline", "zh", "en"])
def model(request):
    """Besides the embedded models, ones that would rather cut after every character."""
    if request.param in ("zh", "en"):
        return load(request.param)
    return train(request.param, toy.noise(50, max_letters=1), epochs=2, quiet=True)


@pytest.fixture(scope="module")
def eager():
    return train("segment", toy.noise(50, max_letters=1), epochs=2, quiet=True)


def words_of(model, line, **options):
    """The words, once they have been shown to be lossless."""
    sentences = model(line, **options)
    words = list(chain.from_iterable(sentence.words for sentence in sentences))
    offsets = chain.from_iterable(sentence.offsets for sentence in sentences)
    assert "".join(words) == "".join(c for c in line if c not in WHITESPACE)
    assert [line[start:end] for start, end in offsets] == words and all(words)
    assert all(toy.is_tree(sentence.heads) for sentence in sentences if model.task == "pipeline")
    return words


@pytest.mark.parametrize(
    "line",
    [
        "邻居👨‍👩‍👧‍👦来了❤️好👍🏽吧🇫🇷🇩🇪e\u0301",
        "𠮷祥的名字有个𪚥",
        "型号 K9 4.0 用了  deep learning 方法",
        "\u3000\u3000春天\xa0来了\t花开\u3000",
        "上半句\u2028下半句\x85结束\x1c了",
        "字" * 10_400,
    ],
    ids=["emoji", "rare", "latin", "spaces", "separators", "long"],
)
def test_awkward_lines_are_lossless_with_whole_clusters(model, line):
    words = words_of(model, line)
    clusters = [cluster for word in words for cluster in regex.findall(r"\X", word)]
    assert clusters == [c for c in regex.findall(r"\X", line) if c not in WHITESPACE]


@given(st.text())
def test_any_text_is_lossless(model, line):
    words_of(model, line)


def test_latin_runs_and_numbers_stay_whole_in_chinese(eager):
    words = words_of(eager, "用Python花了36.25元和2,450分，或１２年")
    assert {"Python", "36.25", "2,450", "１２"} <= set(words)


@pytest.mark.parametrize(
    "address", ["https://example.com/a/b2?q=5&hl=zh", "desk@example.org", "www.example.net"]
)
def test_an_address_is_exactly_one_word(model, address):
    assert address in words_of(model, f"请看{address}。")
    assert address in words_of(model, f"Write to us ({address}), please.")


def test_the_rules_can_be_turned_off(eager):
    assert words_of(eager, "见www.a.cn", rules=False) == list("见www.a.cn")


def test_every_kind_of_space_acts_like_the_plain_one(model):
    (first, *_) = odd = model("\u3000\u3000春天\xa0来了\t花开\u3000")
    plain = model("  春天 来了 花开 ")
    assert [(s.words, s.tags) for s in odd] == [(s.words, s.tags) for s in plain]
    assert first.offsets[0][0] == 2


def test_each_line_gets_the_result_that_it_gets_alone(model):
    lines = ["", "天天", "天地", "", "   ", "。", "山" * 3000, "人人 said no.", ""]
    results = list(model.pipe(lines))
    assert results == [model(line) for line in lines] == list(model.pipe(lines, threads=2))
    assert [i for i, result in enumerate(results) if not result] == [0, 3, 4, 8]


def test_blank_lines_keep_their_places_but_make_no_blocks(command):
    text = "\n小猫\u2028睡觉\n\n  \n。\n\n"
    lines = command("run", "zh", "--to", "words", input=text).stdout.split("\n")[:-1]
    assert [line.replace(" ", "") for line in lines] == ["", "小猫睡觉", "", "", "。", ""]
    blocks = command("run", "zh", "--sentence-per-line", input=text).stdout.split("\n\n")
    assert [block.count("# text") for block in blocks] == [1, 1, 0]


def test_a_bom_and_crlf_change_nothing(command, tmp_path):
    (tmp_path / "saved.txt").write_bytes("\ufeff小猫睡觉。\r\n天亮了\r\n走吧".encode())
    clean = command("run", "zh", "--to", "jsonl", input="小猫睡觉。\n天亮了\n走吧\n").stdout
    assert command("run", "zh", "saved.txt", "--to", "jsonl").stdout == clean
    assert clean.count("\n") == 3


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_another_encoding_must_be_named(command, tmp_path, locale):
    (tmp_path / "old.txt").write_bytes("plain\n小猫睡觉\n".encode("gb18030"))
    env = os.environ | {"LC_ALL": locale, "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    refused = command("run", "zh", "old.txt", env=env)
    assert refused.returncode == 1 and "old.txt, line 2: the text is not UTF-8" in refused.stderr
    done = command("run", "zh", "old.txt", "--encoding", "gb18030", "--to", "jsonl", env=env)
    texts = ["".join(json.loads(line)["words"]) for line in done.stdout.splitlines()]
    assert texts == ["plain", "小猫睡觉"]
