"""The formats that a command uses when neither an option nor a file's extension names one."""

from __future__ import annotations

import os
from itertools import islice

import zpar_py
from zpar_py.data.sentence import TAG_COLUMNS
from zpar_py.formats import pairs
from zpar_py.formats.registry import format_of, lines_of

TO_TRAIN = {
    "segment": "words",
    "tag": "tagged",
    "segtag": "tagged",
    "parse": "zpar-dep",
    "pipeline": "conllu",
    "constituents": "brackets",
    "ccg": "auto",
    "compress": "pairs",
    "order": "words",
}
TO_RUN = {
    "segment": "text",
    "tag": "words",
    "segtag": "text",
    "parse": "tagged",
    "pipeline": "text",
    "constituents": "words",
    "ccg": "words",
    "compress": "text",
    "order": "words",
}


def to_write(model: zpar_py.Model, input_format: str, has_scores: bool) -> str:
    """The input's format if it carries more than we predict, or else the plainest that will do."""
    fits_conll = model.task not in ("constituents", "ccg", "compress")
    if input_format == "jsonl" or (input_format in ("conllu", "conllx") and fits_conll):
        return input_format
    if has_scores:
        return "jsonl"
    if model.task == "compress":
        return "pairs" if input_format == "pairs" else "text"
    if not fits_conll:
        return input_format if input_format == "zpar-tree" else TO_TRAIN[model.task]
    if model.task in ("segment", "order"):
        return "words"
    if model.task == "parse":
        return "zpar-dep"
    last = model.info()["stages"][-1]
    if sum(name in last for name in TAG_COLUMNS) != 1:
        return "conllu"
    return "zpar-dep" if input_format == "zpar-dep" and model.task == "tag" else "tagged"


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
    if n_tabs in ({2}, {3}):
        return "zpar-dep"
    tokens = [token for line in lines for token in line.split()]
    # A majority, so that one bad token gets the tagged reader's error instead of another format.
    n_tagged = sum("/" in token[1:-1] or "_" in token[1:-1] for token in tokens)
    return "tagged" if 2 * n_tagged > len(tokens) else "words"
