"""The commands `train`, `eval` and `info`."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import zpar_py
from zpar_py import Sentence
from zpar_py.cli import defaults
from zpar_py.cli.paths import check_output, read_all
from zpar_py.training import checkpoints


def train(options: Namespace) -> None:
    files, dev = options.files or ["-"], [options.dev] if options.dev else []
    check_output(options.output, [*files, *dev, options.lexicon, options.init])
    is_device = os.path.exists(options.output) and not os.path.isfile(options.output)
    checkpoint = None if is_device else f"{options.output}.checkpoint"
    lexicon = None
    if options.lexicon:
        lines = zpar_py.read(options.lexicon, "text", encoding=options.encoding)
        lexicon = (line.text or "" for line in lines)
    fallback = defaults.TO_TRAIN[options.task]
    model = zpar_py.train(
        options.task,
        read_all(files, options, fallback),
        dev=read_all(dev, options, fallback) if dev else None,
        preset=options.preset,
        beam_size=options.beam,
        epochs=options.epochs,
        update=options.update,
        seed=options.seed,
        tags=options.tags,
        closed_tags=options.closed_tags,
        lexicon=lexicon,
        init=zpar_py.load(options.init, backend=options.backend) if options.init else None,
        checkpoint=checkpoint,
        resume=options.resume,
        threads=options.threads,
        backend=options.backend,
        quiet=options.quiet,
    )
    model.save(options.output)
    if checkpoint:
        checkpoints.remove(checkpoint)


def evaluate(options: Namespace) -> None:
    def read(path: str, other: str, format: str | None = None) -> Iterator[Sentence]:
        format = format or defaults.to_score(path, options.encoding)
        format = format or defaults.to_score(other, options.encoding) or "words"
        return zpar_py.read(path, format, encoding=options.encoding)

    vocabulary = None
    if options.vocabulary:
        vocabulary = {w for path in options.vocabulary for s in read(path, path) for w in s.words}
    scores = zpar_py.evaluate(
        read(options.gold, options.predicted, options.format),
        read(options.predicted, options.gold, options.format),
        punctuation=not options.no_punct,
        vocabulary=vocabulary,
    )
    _show(scores, options.json)


def info(options: Namespace) -> None:
    _show(zpar_py.load(options.model, backend=options.backend).info(), options.json)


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
