"""The formats that a command uses when neither an option nor a file's extension names one."""

from __future__ import annotations

import os
from itertools import islice

import zpar_py
from zpar_py.formats import format_of
from zpar_py.sentence import TAG_COLUMNS

TO_TRAIN = {
    "segment": "words",
    "tag": "tagged",
    "segtag": "tagged",
    "parse": "zpar-dep",
    "pipeline": "conllu",
}
TO_RUN = {
    "segment": "text",
    "tag": "words",
    "segtag": "text",
    "parse": "tagged",
    "pipeline": "text",
}


def to_write(model: zpar_py.Model, input_format: str, has_scores: bool) -> str:
    """The input's format if it carries more than we predict, or else the plainest that will do."""
    if input_format in ("conllu", "conllx", "jsonl"):
        return input_format
    if has_scores:
        return "jsonl"
    if model.task == "segment":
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
    texts = (line.text or "" for line in zpar_py.read(path, "text", encoding=encoding))
    lines = list(islice(filter(str.strip, texts), 100))
    n_tabs = {line.strip().count("\t") for line in lines}
    if 9 in n_tabs:
        return "conllu"
    if n_tabs in ({2}, {3}):
        return "zpar-dep"
    tokens = [token for line in lines for token in line.split()]
    # A majority, so that one bad token gets the tagged reader's error instead of another format.
    n_tagged = sum("/" in token[1:-1] or "_" in token[1:-1] for token in tokens)
    return "tagged" if 2 * n_tagged > len(tokens) else "words"
