"""Reading and writing sentences.

Each format has a reader, from lines to sentences, and a writer, from the sentences of one input to
text. Files, compression and encodings are left to `streams`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from zpar_py.data.sentence import Sentence, stand_in
from zpar_py.errors import InputError, OnError
from zpar_py.files import StrPath
from zpar_py.formats import (
    alternatives,
    auto,
    brackets,
    conll,
    conll_writer,
    jsonl,
    pairs,
    streams,
    supertags,
    tagged,
    text,
    tree,
    words,
    zpar_dep,
    zpar_tree,
)
from zpar_py.formats.columns import Result

__all__ = ["EXTENSIONS", "READABLE", "WRITABLE", "format_of", "lines_of", "read", "write"]

Writer = Callable[[list[Sentence]], str]

_READERS: dict[str, Callable[[streams.Lines], Iterator[Sentence]]] = {
    "text": text.read,
    "wrapped": text.read_wrapped,
    "words": words.read,
    "tagged": tagged.read,
    "conllu": partial(conll.read, format="conllu"),
    "conllx": partial(conll.read, format="conllx"),
    "zpar-dep": zpar_dep.read,
    "brackets": brackets.read,
    "zpar-tree": brackets.read,
    "auto": auto.read,
    "supertags": supertags.read,
    "pairs": pairs.read,
    "jsonl": jsonl.read,
}
_NEW_WRITER: dict[str, Callable[[], Writer]] = {
    "text": lambda: text.write,
    "words": lambda: words.write,
    "tagged": lambda: tagged.write,
    "conllu": lambda: conll_writer.Writer("conllu"),
    "conllx": lambda: conll_writer.Writer("conllx"),
    "zpar-dep": lambda: zpar_dep.write,
    "brackets": lambda: brackets.write,
    "zpar-tree": lambda: zpar_tree.write,
    "auto": auto.Writer,
    "pairs": pairs.Writer,
    "jsonl": lambda: jsonl.write,
    "tree": lambda: tree.write,
}
EXTENSIONS = {
    ".words": "words",
    ".seg": "words",
    ".tagged": "tagged",
    ".pos": "tagged",
    ".conllu": "conllu",
    ".conllx": "conllx",
    ".conll": "conllx",
    ".dep": "zpar-dep",
    ".mrg": "brackets",
    ".ptb": "brackets",
    ".brackets": "brackets",
    ".zpar": "zpar-tree",
    ".auto": "auto",
    ".supertags": "supertags",
    ".csv": "pairs",
    ".jsonl": "jsonl",
}
READABLE = tuple(_READERS)
WRITABLE = tuple(_NEW_WRITER)


def format_of(path: StrPath) -> str | None:
    """The format that the extension names, looking under ``.gz``; None if it names none."""
    name = os.fspath(path).lower().removesuffix(".gz").replace(".supertags.txt", ".supertags")
    return EXTENSIONS.get(os.path.splitext(name)[1])


def read(
    path: StrPath,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    on_error: OnError | None = None,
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
    on_error : callable, optional
        Is given the error of each bad record, which comes as an empty sentence with an `error`.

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
    return reader(streams.Lines(path, name, encoding, on_error))


def lines_of(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file of settings, such as a word list."""
    return (line.text or "" for line in read(path, "text", encoding=encoding))


def write(
    results: Iterable[Result],
    path: StrPath,
    format: str | None = None,
    *,
    on_error: OnError | None = None,
) -> None:
    """Write sentences as UTF-8 with LF line endings. A file appears only once it is complete.

    Parameters
    ----------
    results : iterable of Sentence or of lists of Sentence
        A list holds the sentences of one input line, and stays one line in a line format.
    path : str or path-like
        ``"-"`` is standard output. A name that ends in ``.gz`` is compressed.
    format : str, optional
        One of `WRITABLE`. By default it follows from the extension.
    on_error : callable, optional
        Is given the error of each result that the format cannot hold, whose place is then kept.

    Raises
    ------
    InputError
        If the format cannot hold a word, or needs a column that a sentence lacks.
    """
    path = os.fspath(path)
    name = "<stdout>" if path == "-" else path
    writer = _NEW_WRITER[_choose(name, format, WRITABLE, "--to")]()
    streams.write_pieces(_pieces(jsonl.rejoin(results), writer, on_error), path, name)


def _pieces(
    results: Iterable[list[Sentence]], writer: Writer, on_error: OnError | None
) -> Iterator[str]:
    for sentences in results:
        try:
            if sentences and sentences[0].nbest and writer is not jsonl.write:
                ranked = "".join(writer(each) for _, each in alternatives.of_input(sentences))
                yield ranked if ranked.endswith("\n\n") else f"{ranked}\n"
            else:
                yield writer(sentences)
        except InputError as error:
            if on_error is None:
                raise
            on_error(error)
            yield writer([stand_in(error)])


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
