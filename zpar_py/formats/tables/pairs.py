"""Originals with their compressions, in two columns of CSV or TSV."""

from __future__ import annotations

import re
from collections.abc import Iterator

from zpar_py.data import compression, layers
from zpar_py.data.sentence import MAX_LINE_LENGTH, Sentence, Source
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.errors import InputError, warn
from zpar_py.formats.cells import lacks
from zpar_py.formats.format import Format
from zpar_py.formats.io import delimited
from zpar_py.formats.io.delimited import Reader, Row
from zpar_py.formats.io.streams import Lines

HEADER = ["original", "compressed"]
_TABLES = "Here .csv means pairs; other tables are for `zpar-py run` and Model.annotate"


def read(file: Lines) -> Iterator[Sentence]:
    """There need be no header. An original alone is enough for a model to compress."""
    reader = Reader(file, ",")
    header = reader.header(is_header, waits=False)
    names = _simple(header.cells) if header else HEADER
    if header is None:
        _choose_delimiter(reader)
    elif others := [name for name in names if name and name not in HEADER]:
        cause = f"a pair has no place for {', '.join(others)}"
        if file.text_column:  # the rows are to be given back, and would lack these cells
            raise file.fault(header.number, f"{cause}; --text-column original keeps every column")
        warn(str(file.fault(header.number, cause)))
    for number, cells, fault in _rows(reader, len(names)):
        cells = list(map(_text, cells))
        original, compressed = map(dict(zip(names, cells)).get, HEADER)
        if fault is not None:
            yield file.refuse(number, fault)
        elif any(cells[len(names) :]):
            cause = f"expected an original and its compression, found {len(cells)} columns"
            advice = f"quote a text that holds {reader.delimiter!r}. {_TABLES}"
            yield file.refuse(number, f"{cause}; {advice}")
        elif original and len(original) > MAX_LINE_LENGTH:
            cause = f"the text is longer than the limit of {MAX_LINE_LENGTH:,} characters"
            yield file.refuse(number, cause)
        elif original:
            source = Source(file.name, number, "pairs")
            yield Sentence([], text=original, compressed=compressed, _source=source)
        elif any(cells):
            yield file.refuse(number, "the column for the original is empty")


def _text(cell: str) -> str:
    return delimited.from_text(re.sub("[\r\n]+", " ", cell.strip(WHITESPACE)))


def is_header(cells: list[str]) -> bool:
    names = _simple(cells)
    return set(HEADER) <= set(names) or (len(names) == 1 and names[0] in HEADER)


def _simple(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _choose_delimiter(reader: Reader) -> None:
    """Without a header, a semicolon counts if what follows it compresses what comes before."""
    number, line = reader.first_line()
    original, *rest = [set(re.findall(r"\w+", c.lower())) for c in line.split(";")]
    if not reader.is_declared and "\t" in line.strip():
        reader.delimiter = "\t"
    elif not reader.is_declared and rest and rest[-1] and rest[-1] <= original.union(*rest[:-1]):
        reader.delimiter = ";"
    if any("text" in _simple(delimited.cells_of(line, mark)) for mark in delimited.DELIMITERS):
        advice = "give --from csv for a table, or call the columns original and compressed"
        raise reader.file.fault(number, f"this is not the header of a file of pairs; {advice}")


def _rows(reader: Reader, n_columns: int) -> Iterator[Row]:
    """Between tabs, a quote is always part of the text."""
    return reader.plain_rows() if reader.delimiter == "\t" else reader.rows(n_columns, strips=True)


class Writer:
    """Gives CSV, with the header before the first pair."""

    def __init__(self) -> None:
        self.header = [HEADER]

    def __call__(self, sentences: list[Sentence]) -> str:
        for sentence in sentences:
            if sentence.words and sentence.compressed is None and sentence.kept is None:
                raise InputError(f"{lacks(sentence, 'pairs', 'compressions')}. {_TABLES}")
        rows = [[compression.original_of(s) or "_", s.compressed or ""] for s in sentences]
        rows, self.header = self.header + rows, []
        return "".join(delimited.line_of([*map(delimited.as_text, row)], ",") for row in rows)


FORMAT = Format("pairs", (".csv",), read, Writer, [layers.KEPT], omits=None)
