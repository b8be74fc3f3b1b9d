"""What each command does, through the public interface."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import zpar_py
from zpar_py import InputError, Sentence
from zpar_py.cli import defaults
from zpar_py.formats import format_of


def train(options: Namespace) -> None:
    files, dev = options.files or ["-"], [options.dev] if options.dev else []
    _check_output(options.output, [*files, *dev, options.lexicon or "-"])
    lexicon = None
    if options.lexicon:
        lines = zpar_py.read(options.lexicon, "text", encoding=options.encoding)
        lexicon = (line.text or "" for line in lines)
    fallback = defaults.TO_TRAIN[options.task]
    model = zpar_py.train(
        options.task,
        _read(files, options, fallback),
        dev=_read(dev, options, fallback) if dev else None,
        preset=options.preset,
        beam_size=options.beam,
        epochs=options.epochs,
        seed=options.seed,
        tags=options.tags,
        closed_tags=options.closed_tags,
        lexicon=lexicon,
        threads=options.threads,
        backend=options.backend,
        quiet=options.quiet,
    )
    model.save(options.output)


def run(options: Namespace) -> None:
    files = options.files or ["-"]
    _check_output(options.output, [*files, options.model])
    model = zpar_py.load(options.model, backend=options.backend)
    fallback = defaults.TO_RUN[model.task]
    input_format = options.format or format_of(files[0]) or fallback
    if options.wrapped:
        if input_format not in ("text", "wrapped"):
            raise InputError(f"--wrapped is for raw text, and the input is read as {input_format}")
        options.format = "wrapped"
    annotate = partial(
        model.pipe,
        threads=options.threads,
        beam_size=options.beam,
        rules=not options.no_rules,
        split_sentences=not options.sentence_per_line,
        retag=options.retag,
    )
    inputs = _read(files, options, fallback)
    results: Iterable[list[Sentence]]
    if "-" in files and sys.stdin.isatty():  # someone is typing, and waits for each answer
        results = (result for item in inputs for result in annotate([item]))
    else:
        results = annotate(inputs)
    to = options.to or format_of(options.output) or defaults.to_write(model, input_format)
    zpar_py.write(results, options.output, to)


def evaluate(options: Namespace) -> None:
    def read(path: str, other: str) -> Iterator[Sentence]:
        format = options.format or defaults.to_score(path, options.encoding)
        format = format or defaults.to_score(other, options.encoding) or "words"
        return zpar_py.read(path, format, encoding=options.encoding)

    vocabulary = None
    if options.vocabulary:
        options.format, given = None, options.format  # a word list has a format of its own
        vocabulary = {w for path in options.vocabulary for s in read(path, path) for w in s.words}
        options.format = given
    scores = zpar_py.evaluate(
        read(options.gold, options.predicted),
        read(options.predicted, options.gold),
        punctuation=not options.no_punct,
        vocabulary=vocabulary,
    )
    _show(scores, options.json)


def info(options: Namespace) -> None:
    _show(zpar_py.load(options.model, backend=options.backend).info(), options.json)


def _read(paths: Sequence[str], options: Namespace, fallback: str) -> Iterator[Sentence]:
    for path in paths:
        format = options.format or format_of(path) or fallback
        yield from zpar_py.read(path, format, encoding=options.encoding)


def _check_output(output: str, inputs: Sequence[str]) -> None:
    """Refuse before the work what could only fail, or do harm, after it."""
    if output == "-":
        return
    if os.path.isdir(output) or not os.access(os.path.dirname(output) or ".", os.F_OK):
        raise InputError(f"{output}: cannot write: it is a folder, or its folder does not exist")
    if os.path.isfile(output):
        found = [os.stat(path) for path in inputs if os.path.exists(path)]
        if inputs[0] == "-":
            found.append(os.fstat(0))
        if any(os.path.samestat(os.stat(output), status) for status in found):
            raise InputError(f"{output}: this file is also an input; write to another name")


def _show(facts: dict[str, Any], as_json: bool) -> None:
    text = json.dumps(facts, indent=2) if as_json else "\n".join(_lines(facts, ""))
    sys.stdout.buffer.write(f"{text}\n".encode(errors="backslashreplace"))


def _lines(facts: dict[str, Any], indent: str) -> Iterator[str]:
    for name, value in facts.items():
        if name == "stages":
            for stage in value:
                yield f"\n{stage.pop('task')}"
                yield from _lines(stage, "  ")
        elif isinstance(value, dict):
            yield indent + name
            yield from _lines(value, indent + "  ")
        else:
            if isinstance(value, list):
                value = " ".join(value) if len(value) <= 60 else f"{len(value)} values"
            yield f"{indent + name:18}{value:{'.2f' if isinstance(value, float) else ''}}"
