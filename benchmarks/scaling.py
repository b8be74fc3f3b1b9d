"""How cost changes with the command line, threads, training, the backend and the input's size."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import recipes
from corpora import paragraphs, unannotated
from processes import ZPAR_PY, cost_of
from recipes import Recipe, Store
from report import Row, spread
from timing import N_ROUNDS, Timer, interleaved, ratios, timer

import zpar_py
from zpar_py import Model, Sentence

DEFAULTS = [recipes.SEGMENT[1], recipes.SEGTAG[1], recipes.TAG[0], recipes.PARSE[1]]
LARGE = {"segment": 40, "segtag": 12, "tag": 100, "parse": 20}  # copies of the test file


def decoding(store: Store) -> Iterator[Row]:
    yield (
        "Model",
        "Command, share of the in-memory rate",
        "Speed-up on 2 threads",
        "Time a word in sentences of 2,000 words ÷ in sentences of 20",
        "Times the speed of `numpy`",
    )
    for recipe in DEFAULTS:
        model, gold = store.load(recipe), store.corpus(recipe.corpus).read("test")
        inputs = unannotated(recipe.task, gold)
        reference = store.load(recipe, "numpy")
        one, two = (_decoder(model, inputs * (LARGE[recipe.task] // 10), n) for n in (1, 2))
        long, short = (_decoder(model, _rejoined(recipe.task, gold, n)) for n in (2000, 20))
        yield (
            recipe.title,
            spread(_command_share(store, recipe), ".0%"),
            spread(_ratio(one, two), ".2f"),
            spread(_ratio(long, short), ".2f"),
            spread(_ratio(_decoder(reference, inputs[:50]), _decoder(model, inputs[:50])), ".0f"),
        )


def training(store: Store) -> Iterator[Row]:
    """An epoch's time is the mean over one training, without the preparation of the data."""
    yield "Model", "Epoch, times decoding", "Speed-up of an epoch on 2 threads"
    for recipe in DEFAULTS:
        corpus = store.corpus(recipe.corpus).read("train")[::3]
        decode = _decoder(store.load(recipe), unannotated(recipe.task, corpus))
        decoding = median(decode() for _ in range(3))
        one, two = (_epoch(recipe, corpus, threads) for threads in (1, 2))
        yield recipe.title, f"{one / decoding:.2f}", f"{one / two:.2f}"


def footprint(store: Store) -> Iterator[Row]:
    yield "`zpar-py run`", "On", "Seconds", "Peak MB"
    gold = store.corpus("en_ewt").read("test")
    raw, words = paragraphs(gold), [" ".join(sentence.words) for sentence in gold]
    with TemporaryDirectory() as folder:
        path = Path(folder, "input.txt")
        path.write_text("He does it here.\n")
        seconds, _, peaks = zip(*(cost_of(ZPAR_PY, "run", "en", path) for _ in range(N_ROUNDS)))
        yield "`en`", "one sentence", spread(seconds, ".2f"), f"{max(peaks):.0f}"
        for title, model, lines, sizes in [
            ("`en`", "en", raw, (2, 20)),
            (recipes.TAG[0].title, store.path(recipes.TAG[0]), words, (4, 400)),
        ]:
            for copies in sizes:
                path.write_text("".join(f"{line}\n" for line in lines) * copies, "utf-8")
                cost, n_words = cost_of(ZPAR_PY, "run", model, path), sum(map(len, gold)) * copies
                yield title, f"{n_words:,} words", f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"


def _decoder(model: Model, inputs: list[Any], threads: int = 1) -> Timer:
    return timer(lambda: sum(map(len, model.pipe(inputs, threads=threads))), time.perf_counter)


def _ratio(first: Timer, second: Timer) -> list[float]:
    return ratios(*interleaved([first, second]))


def _command_share(store: Store, recipe: Recipe) -> list[float]:
    """The command's time includes starting Python and loading the model."""
    gold = store.corpus(recipe.corpus).read("test")
    inputs = unannotated(recipe.task, gold) * LARGE[recipe.task]
    with TemporaryDirectory() as folder:
        path = Path(folder, "input.conllu" if recipe.task == "parse" else "input.txt")
        if recipe.task == "parse":
            zpar_py.write(gold * LARGE[recipe.task], path)
        else:
            joiner = " " if recipe.task == "tag" else ""
            path.write_text("".join(f"{joiner.join(line)}\n" for line in inputs), "utf-8")
        command = ZPAR_PY, "run", store.path(recipe), path, "-o", Path(folder, "output")
        in_memory = _decoder(store.load(recipe), inputs)
        return [in_memory() / cost_of(*command).seconds for _ in range(3)]


def _rejoined(task: str, gold: list[Sentence], length: int) -> list[Any]:
    """The same 24,000 words as sentences of one length."""
    words, upos, xpos = (
        list(chain.from_iterable(getattr(s, name) or s.words for s in gold))
        for name in ("words", "upos", "xpos")
    )
    pieces = [slice(first, first + length) for first in range(0, 24_000, length)]
    return unannotated(task, [Sentence(words[i], upos[i], xpos[i]) for i in pieces])


def _epoch(recipe: Recipe, corpus: list[Sentence], threads: int) -> float:
    train = partial(zpar_py.train, recipe.task, corpus, tags=recipe.tags, quiet=True)
    few, more = (
        timer(partial(train, epochs=epochs, threads=threads), time.perf_counter)()
        for epochs in (1, 3)
    )
    return (more - few) / 2
