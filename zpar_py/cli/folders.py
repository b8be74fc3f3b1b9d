"""Fills a folder with a result for each input file, and goes on where an earlier run stopped."""

from __future__ import annotations

import hashlib
import os
import sys
from pathlib import Path

from tqdm import tqdm

import zpar_py
from zpar_py.cli import paths
from zpar_py.cli.job import Job
from zpar_py.errors import InputError
from zpar_py.files import atomic_write
from zpar_py.model.loading import path_of

STAMP = ".zpar-run"  # has the fingerprint of the latest run, and is written only when that changes
_WITHOUT_EFFECT = {"command", "files", "output", "model", "threads", "backend", "quiet"}


def fill_folder(job: Job, files: list[tuple[str, Path]], folder: Path) -> None:
    """A file appears only when it is whole, so one newer than its input and the stamp is done."""
    options, source_of = job.options, _sources_by_target(job, files, folder)
    folder.mkdir(parents=True, exist_ok=True)
    stamp, fingerprint = folder / STAMP, _fingerprint(job)
    is_same_run = stamp.is_file() and stamp.read_bytes() == fingerprint
    if not is_same_run:
        with atomic_write(stamp) as file:
            file.write(fingerprint)
    due = [
        target
        for target, source in source_of.items()
        if not (is_same_run and _is_newer(target, source) and _is_newer(target, stamp))
    ]
    if len(due) < len(source_of) and not options.quiet:
        n_done = len(source_of) - len(due)
        print(f"skipping {n_done} of {len(source_of)} files, already finished", file=sys.stderr)
    for target in tqdm(due, unit=" files", disable=True if options.quiet else None):
        target.parent.mkdir(parents=True, exist_ok=True)
        job.annotate([source_of[target]], str(target), job.output_format(source_of[target]))


def _sources_by_target(job: Job, files: list[tuple[str, Path]], folder: Path) -> dict[Path, str]:
    source_of: dict[Path, str] = {}
    for source, name in files:
        if source == "-":
            raise InputError(f"{folder}: a folder takes the results of named files only")
        target = folder / paths.output_name(name, job.output_format(source))
        if source_of.setdefault(target, source) != source:
            raise InputError(f"{source_of[target]} and {source} would both become {target}")
    inputs = filter(None, [*source_of.values(), job.options.model, job.options.dictionary])
    if clashes := {Path(path).resolve() for path in inputs} & {t.resolve() for t in source_of}:
        raise InputError(f"{min(clashes)}: this file is also an input; write to another folder")
    return source_of


def _fingerprint(job: Job) -> bytes:
    """Of all that decides the results, but for the content of the input."""
    options, dictionary = job.options, job.model._dictionary
    settings = {name: value for name, value in vars(options).items() if name not in _WITHOUT_EFFECT}
    given = (Path(path).resolve() for path in options.files)
    folders = sorted({str(path if path.is_dir() else path.parent) for path in given})
    entries = dictionary and (dictionary.tags, dictionary.splits)
    digest = hashlib.sha256(ascii([zpar_py.__version__, settings, folders, entries]).encode())
    digest.update(Path(path_of(options.model)).read_bytes())
    return f"{digest.hexdigest()}\n".encode()


def _is_newer(target: Path, other: str | Path) -> bool:
    return target.exists() and target.stat().st_mtime >= os.stat(other).st_mtime
