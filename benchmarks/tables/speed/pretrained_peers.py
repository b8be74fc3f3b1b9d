"""The embedded models against other people's ready-made ones, from strings to Python's objects."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import zpar_py
from measuring.inputs import input_for
from measuring.recipes import Store
from measuring.timing import interleaved, ratios, timer
from peers import SMALL_SPACY_BATCH_SIZE
from tables.report import Row, spread

Pipe = Callable[[list[str]], Iterable[Any]]
N_ROUNDS = 3


def table(store: Store) -> Iterator[Row]:
    import jieba
    import rjieba
    import spacy

    jieba.setLogLevel(logging.WARNING)
    small, en, zh = spacy.load("en_core_web_sm"), zpar_py.load("en"), zpar_py.load("zh")
    yield "Work", "Peer", "Its thousand characters a second", "Ours", "Our speed-up"
    peers: dict[str, Pipe] = {
        "spaCy's `en_core_web_sm`": partial(small.pipe, batch_size=SMALL_SPACY_BATCH_SIZE)
    }
    yield from _race("English, every layer", input_for(store, "pipeline", 400_000), en.pipe, peers)
    for title, model, path, peers in [
        (
            "English words alone",
            en,
            input_for(store, "pipeline", 3_000_000),
            {"spaCy's tokenizer": spacy.blank("en").tokenizer.pipe},
        ),
        (
            "Chinese words alone",
            zh,
            input_for(store, "segment", 600_000),
            {"jieba": partial(map, jieba.lcut), "rjieba": partial(map, rjieba.cut)},
        ),
    ]:
        ours = partial(model.pipe, only="words", split_sentences=False)  # as the peers find none
        yield from _race(title, path, ours, peers)


def _race(title: str, path: Path, ours: Pipe, peers: dict[str, Pipe]) -> Iterator[Row]:
    """Each round has new lines, so that no cache is flattered. The first only warms up."""
    lines = path.read_text("utf-8").splitlines()
    shares = [lines[number :: N_ROUNDS + 1] for number in range(N_ROUNDS + 1)]

    def timer_of(pipe: Pipe) -> Callable[[], float]:
        waiting = iter(shares)
        return timer(lambda: deque(pipe(next(waiting)), maxlen=0))

    our_seconds, *others = interleaved(list(map(timer_of, [ours, *peers.values()])), N_ROUNDS)
    thousands = [sum(map(len, share)) / 1000 for share in shares[1:]]
    for name, seconds in zip(peers, others):
        rates = (f"{median(ratios(thousands, each)):,.0f}" for each in (seconds, our_seconds))
        yield title, name, *rates, spread(ratios(seconds, our_seconds), ".3g")
