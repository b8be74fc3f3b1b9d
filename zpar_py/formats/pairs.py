"""Originals with their compressions: two columns of CSV, or two around a tab, on each line."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from zpar_py.data import compression, layers
from zpar_py.data.sentence import WHITESPACE, Sentence, Source
from zpar_py.formats.columns import cannot_hold
from zpar_py.formats.format import Format
from zpar_py.formats.streams import SPOILED, Lines

HEADER = ["original", "compressed"]


def read(file: Lines) -> Iterator[Sentence]:
    """The first line may be the header. An original alone is enough for a model to compress."""
    has_tabs = None
    for number, line in file.numbered():
        if not line.strip(WHITESPACE):
            continue
        is_first = has_tabs is None
        has_tabs = "\t" in line.strip() if is_first else has_tabs
        try:
            row = line.split("\t") if has_tabs else next(csv.reader([line.strip()], strict=True))
        except csv.Error as error:
            yield file.refuse(number, f"bad CSV ({error}); a pair must be on one line")
            continue
        original, *rest = row = [cell.strip(WHITESPACE) for cell in row]
        if not original:
            yield file.refuse(number, "the first column, for the original, is empty")
        elif line is SPOILED or any(rest[1:]):
            cause = f"expected an original and its compression, found {len(row)} columns"
            yield file.refuse(
                number, cause if has_tabs else f"{cause}; quote a text that holds a comma"
            )
        elif not (is_first and [cell.lower() for cell in row[:2]] == HEADER):
            source = Source(file.name, number, "pairs")
            yield Sentence([], text=original, compressed=next(iter(rest), None), _source=source)


class Writer:
    """Gives CSV, with the header before the first pair."""

    def __init__(self) -> None:
        self.header = [HEADER]

    def __call__(self, sentences: list[Sentence]) -> str:
        rows = [[compression.original_of(s) or "_", s.compressed or ""] for s in sentences]
        for sentence, row in zip(sentences, rows):
            if "\n" in "".join(row):
                raise cannot_hold(sentence, "pairs", "\n")
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(self.header + rows)
        self.header = []
        return text.getvalue()


FORMAT = Format("pairs", (".csv",), read, Writer, [layers.KEPT])
