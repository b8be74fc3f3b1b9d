"""Reading and writing sentences.

Each format is a module with ``read(batches, path)``, from batches of lines to sentences, and
``write(results)``, from results to text. Files, compression and encodings are left to `streams`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from zpar_py.errors import InputError
from zpar_py.files import StrPath
from zpar_py.formats import conll, jsonl, streams, tagged, text, tree, words, zpar_dep
from zpar_py.formats.columns import Result
from zpar_py.sentence import Sentence

__all__ = ["READABLE", "WRITABLE", "format_of", "read", "write"]

_READERS: dict[str, Callable[[streams.Batches, str], Iterator[Sentence]]] = {
    "text": text.read,
    "wrapped": text.read_wrapped,
    "words": words.read,
    "tagged": tagged.read,
    "conllu": partial(conll.read, format="conllu"),
    "conllx": partial(conll.read, format="conllx"),
    "zpar-dep": zpar_dep.read,
    "jsonl": jsonl.read,
}
_WRITERS: dict[str, Callable[[Iterable[Result]], Iterator[str]]] = {
    "text": text.write,
    "words": words.write,
    "tagged": tagged.write,
    "conllu": partial(conll.write, format="conllu"),
    "conllx": partial(conll.write, format="conllx"),
    "zpar-dep": zpar_dep.write,
    "jsonl": jsonl.write,
    "tree": tree.write,
}
_EXTENSIONS = {
    ".words": "words",
    ".seg": "words",
    ".tagged": "tagged",
    ".pos": "tagged",
    ".conllu": "conllu",
    ".conllx": "conllx",
    ".conll": "conllx",
    ".dep": "zpar-dep",
    ".jsonl": "jsonl",
}
READABLE = tuple(_READERS)
WRITABLE = tuple(_WRITERS)


def format_of(path: StrPath) -> str | None:
    """The format that the extension names, looking under ``.gz``; None if it names none."""
    return _EXTENSIONS.get(os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1])


def read(
    path: StrPath, format: str | None = None, *, encoding: str = "utf-8"
) -> Iterator[Sentence]:
    """Read sentences one at a time. The file is opened when the first is asked for.

    Parameters
    ----------
    path : str or path-like
        ``"-"`` is standard input. A name that ends in ``.gz`` is decompressed.
    format : str, optional
        One of `READABLE`. By default it follows from the extension.
    encoding : str
        Any text encoding that Python knows.

    Returns
    -------
    iterator of Sentence
        In a format with one sentence a line, a blank line gives a sentence without words.

    Raises
    ------
    InputError
        Naming the file, the line and what is wrong with it.
    """
    path = os.fspath(path)
    name = "<stdin>" if path == "-" else path
    reader = _READERS[_choose(name, format, READABLE, "--from")]
    return reader(streams.read_batches(path, name, encoding), name)


def write(results: Iterable[Result], path: StrPath, format: str | None = None) -> None:
    """Write sentences as UTF-8 with LF line endings. A file appears only once it is complete.

    Parameters
    ----------
    results : iterable of Sentence or of lists of Sentence
        A list holds the sentences of one input line, and stays one line in a line format.
    path : str or path-like
        ``"-"`` is standard output. A name that ends in ``.gz`` is compressed.
    format : str, optional
        One of `WRITABLE`. By default it follows from the extension.

    Raises
    ------
    InputError
        If the format cannot hold a word, or needs a column that a sentence lacks.
    """
    path = os.fspath(path)
    name = "<stdout>" if path == "-" else path
    writer = _WRITERS[_choose(name, format, WRITABLE, "--to")]
    streams.write_pieces(writer(jsonl.rejoin(results)), path, name)


def _choose(name: str, format: str | None, known: tuple[str, ...], option: str) -> str:
    format = format or format_of(name)
    if format is None:
        raise InputError(
            f"{name}: the name does not tell the format; "
            f"give one of {', '.join(known)} with {option} (format= in Python)"
        )
    if format not in known:
        raise InputError(f"{name}: the format must be one of {', '.join(known)}, not {format!r}")
    return format
