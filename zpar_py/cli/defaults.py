"""The formats that a command uses when neither an option nor a file's extension names one."""

from __future__ import annotations

import os
from itertools import islice

from zpar_py.data import layers
from zpar_py.engine.settings import names_in
from zpar_py.formats import bio, pairs
from zpar_py.formats.registry import FORMATS, format_of, lines_of
from zpar_py.model.model import Model

_PLAINEST_FIRST = ("words", "tagged", "conllu", "jsonl")


def to_run(model: Model) -> str:
    """Raw text for a model that finds words, whatever it was built for."""
    return "text" if not model._stages[0].task.reads else model._recipe.formats.run


def to_write(model: Model, only: str | None, input_format: str, has_scores: bool) -> str:
    """The input's format if it carries more than we predict, or else the plainest that will do."""
    stages, formats = model._stages_for(only), model._recipe.formats
    asked = stages[-1].task.writes
    if input_format in ("jsonl", "conllu", "conllx") and FORMATS[input_format].can_hold(asked):
        return input_format
    if has_scores:
        return "jsonl"
    if input_format in formats.given_back and FORMATS[input_format].can_hold(asked):
        return input_format
    # A layer that no later stage reads is a result, and must not be lost.
    read = {layer for stage in stages for layer in stage.reads} | {layers.MULTIWORDS}
    results = {layer for stage in stages for layer in stage.task.writes}.difference(read)
    if only is not None:
        results = {layer for layer in model._written() if layer.name in names_in(only)}
        if results.intersection(layers.TAGS):  # or a one-tag format might show another
            results.update(asked)
    usual = [formats.write] if stages[-1] is model._stages[-1] else []
    return next(name for name in (*usual, *_PLAINEST_FIRST) if FORMATS[name].can_hold(results))


def to_score(path: str, encoding: str) -> str | None:
    """A file's format by its name or its first lines; None for a stream that is read once."""
    if format_of(path) or not os.path.isfile(path):
        return format_of(path)
    lines = list(islice(filter(str.strip, lines_of(path, encoding)), 100))
    if any("(<L " in line for line in lines):
        return "auto"
    if lines and all(line.strip()[0] in "()" for line in lines):
        return "brackets"
    if lines and lines[0].strip() == ",".join(pairs.HEADER):
        return "pairs"
    n_tabs = {line.strip().count("\t") for line in lines}
    if 9 in n_tabs:
        return "conllu"
    rows = [line for line in lines if not line.startswith("#")]
    if 10 * sum(map(bio.looks_like_a_row, rows)) > 9 * len(rows):
        return "bio"
    if n_tabs in ({2}, {3}):
        return "zpar-dep"
    tokens = [token for line in lines for token in line.split()]
    # A majority, so that one bad token gets the tagged reader's error instead of another format.
    n_tagged = sum("/" in token[1:-1] or "_" in token[1:-1] for token in tokens)
    return "tagged" if 2 * n_tagged > len(tokens) else "words"
