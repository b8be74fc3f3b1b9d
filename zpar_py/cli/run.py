"""The command `run`: one stream to one output, or many files to a folder."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import zpar_py
from zpar_py.cli import defaults, paths
from zpar_py.cli.systems import load_model
from zpar_py.data.batch import Batch
from zpar_py.data.layers import Layer
from zpar_py.data.sentence import Sentence, flatten
from zpar_py.errors import InputError
from zpar_py.formats.registry import FORMATS, format_of, write_batches
from zpar_py.formats.streams import Lines
from zpar_py.model.batching import map_in_order

Item = TypeVar("Item", bound=Batch | Sentence | list[Sentence])


def run(options: Namespace) -> None:
    inputs = options.files or ["-"]
    files = list(paths.walk(inputs, options.output))
    if not files:
        raise InputError(f"{inputs[0]}: the folder holds no files")
    if paths.is_folder(options.output, inputs):
        job = _Job(options)
        job.fill_folder(files, Path(options.output))
    else:
        sources = [path for path, _ in files]
        paths.check_output(options.output, [*sources, options.model, options.dictionary])
        job = _Job(options)
        job.annotate(sources, options.output, format_of(options.output))
    if job.skipped:
        plural = "s" if len(job.skipped) > 1 else ""
        print(f"zpar-py: skipped {len(job.skipped)} bad record{plural}", file=sys.stderr)


class _Job:
    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.model = load_model(options, options.model)
        if options.dictionary:
            self.model = self.model.with_dictionary(options.dictionary, encoding=options.encoding)
        self.fallback = defaults.to_run(self.model)
        self.on_error = self.skip if options.on_error == "skip" else None
        self.skipped = bytearray()  # a byte for each, which threads can add without a lock
        self.has_warned = False
        if options.wrapped:
            read_as = self.input_format((options.files or ["-"])[0])
            if read_as not in ("text", "wrapped"):
                raise InputError(f"--wrapped is for raw text, and the input is read as {read_as}")
            options.format = "wrapped"

    def skip(self, error: InputError) -> None:
        self.skipped.append(0)
        sys.stderr.write(f"zpar-py: {error} (skipped)\n")

    def watching(self, items: Iterable[Item], kept: Sequence[Layer]) -> Iterator[Item]:
        """The same items. Says once if they bring tags that the model could have predicted."""
        for item in items:
            if kept and not self.has_warned:
                batch = item if isinstance(item, Batch) else Batch.of(list(flatten([item])))
                if names := [layer.name for layer in kept if batch.has(layer)]:
                    self.has_warned = True
                    sys.stderr.write(
                        f"zpar-py: keeping the input's {', '.join(names)}; --retag predicts them "
                        "anew, and `eval GOLD --model MODEL` scores a model\n"
                    )
            yield item

    def input_format(self, path: str) -> str:
        return self.options.format or format_of(path) or self.fallback

    def output_format(self, path: str, by_name: str | None) -> str:
        has_scores = bool(self.options.nbest or self.options.confidence)
        plainest = partial(
            defaults.to_write, self.model, self.options.only, self.input_format(path), has_scores
        )
        format: str = self.options.to or by_name or plainest()
        if self.options.confidence and format not in ("jsonl", "conllu"):
            raise InputError(f"{format} has no place for a confidence; write jsonl or conllu")
        return format

    def annotate(self, sources: Sequence[str], output: str, format: str | None) -> None:
        options, on_error = self.options, self.on_error
        choices: dict[str, Any] = {
            "beam_size": options.beam,
            "rules": not options.no_rules,
            "split_sentences": not options.sentence_per_line,
            "retag": options.retag,
            "keep": options.keep,
            "nbest": options.nbest,
            "confidence": options.confidence,
            "on_error": on_error,
            "only": options.only,
        }
        run, format = self.model._run(**choices), self.output_format(sources[0], format)
        readers = [FORMATS[self.input_format(path)].read_batches for path in sources]
        is_typed = "-" in sources and sys.stdin.isatty()  # and someone waits for each answer
        is_plain = not (is_typed or options.nbest or options.confidence)
        if is_plain and all(readers) and FORMATS[format].write_batch:
            files = (Lines(path, options.encoding, on_error) for path in sources)
            batches = (read(file, run.backend) for read, file in zip(filter(None, readers), files))
            watched = self.watching(chain.from_iterable(batches), run.kept_tags)
            annotated = map_in_order(run.in_columns, watched, options.threads)
            write_batches(annotated, output, format, on_error)
            return
        inputs = self.watching(
            paths.read_all(sources, options, self.fallback, on_error), run.kept_tags
        )
        results: Iterable[list[Sentence]]
        if is_typed:
            results = (self.model(item, **choices) for item in inputs)
        else:
            results = self.model.pipe(inputs, threads=options.threads, **choices)
        zpar_py.write(results, output, format, on_error=on_error)

    def fill_folder(self, files: list[tuple[str, Path]], folder: Path) -> None:
        """A file appears only when it is whole, so one that is newer than its input is finished."""
        from tqdm import tqdm

        source_of: dict[Path, str] = {}
        for source, name in files:
            if source == "-":
                raise InputError(f"{folder}: a folder takes the results of named files only")
            target = folder / paths.output_name(name, self.output_format(source, None))
            if source_of.setdefault(target, source) != source:
                raise InputError(f"{source_of[target]} and {source} would both become {target}")
        if clashes := {Path(s).resolve() for s, _ in files} & {t.resolve() for t in source_of}:
            raise InputError(f"{min(clashes)}: this file is also an input; write to another folder")

        due = [target for target, source in source_of.items() if not _is_newer(target, source)]
        if len(due) < len(source_of) and not self.options.quiet:
            n_done = len(source_of) - len(due)
            print(f"skipping {n_done} of {len(source_of)} files, already finished", file=sys.stderr)
        for target in tqdm(due, unit=" files", disable=True if self.options.quiet else None):
            target.parent.mkdir(parents=True, exist_ok=True)
            self.annotate([source_of[target]], str(target), None)


def _is_newer(target: Path, source: str) -> bool:
    return target.exists() and target.stat().st_mtime >= os.stat(source).st_mtime
