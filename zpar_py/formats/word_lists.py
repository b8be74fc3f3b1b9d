"""Files of words: dictionaries, lexicons and vocabularies."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

from zpar_py.data.sentence import BLANK
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.data.wordlists.entries import Entry, entry_of_cells, entry_of_line, is_number
from zpar_py.errors import warn
from zpar_py.formats.io.delimited import Reader, Row
from zpar_py.formats.io.streams import Lines
from zpar_py.formats.tables.kinds import table_format_of

_HEADINGS = [  # of the word, the frequency, the tag, the lemma and the entity label
    {"word", "words", "term", "token", "entry", "form", "词", "词语", "词条"},
    {"frequency", "freq", "count", "词频"},
    {"tag", "pos", "upos", "xpos", "词性"},
    {"lemma"},
    {"entity", "ner", "label"},
]


class WordList(NamedTuple):
    """`option` is how the user can name the file's encoding."""

    path: str
    encoding: str = "utf-8"
    option: str = "encoding="

    def entries(self, tags: Container[str] = (), has_phrases: bool = True) -> Iterator[Entry]:
        """With the arguments of `entries_of`, for a file that is no spreadsheet's."""
        file = Lines(self.path, self.encoding, None, encoding_option=self.option)
        reader, is_csv = Reader(file, ","), table_format_of(self.path) == "csv"
        header = reader.header(lambda names: _is_header(names, is_csv))
        if header is None and not (is_csv or reader.is_declared):
            for number, cells, fault in reader.plain_rows():
                if fault:
                    raise file.fault(number, fault)
                if line := "\t".join(cells).strip(WHITESPACE):
                    yield entry_of_line(number, line, tags, has_phrases)
            return
        if header and (unread := _unread(header.cells)):
            known = "word, frequency, tag, lemma and entity"
            warn(str(file.fault(header.number, f"{unread} is not read; the columns are {known}")))
        if header is None and not reader.is_declared:
            reader.delimiter = next((mark for mark in "\t;" if mark in reader.first_line()[1]), ",")
        for row in reader.rows(len(header.cells) if header else 0):
            if row.fault is not None:
                raise file.fault(row.number, row.fault)
            if "".join(row.cells).strip():
                yield _in_columns(file, row, header) if header else entry_of_cells(*row[:2])

    def is_one(self) -> bool:
        """Whether most of the first lines have one word with a frequency or a tag."""
        entries = list(islice(self.entries(), 100))
        described = [e for e in entries if e.frequency is not None or e.tag != BLANK]
        return 2 * sum(" " not in e.word + e.tag for e in described) > len(entries)


def _places(names: list[str]) -> list[int | None]:
    simple = [name.strip().casefold() for name in names]
    return [
        next((i for i, name in enumerate(simple) if name in known), None) for known in _HEADINGS
    ]


def _unread(names: list[str]) -> str:
    places = _places(names)
    return ", ".join(repr(name) for i, name in enumerate(names) if name.strip() and i not in places)


def _is_header(names: list[str], is_csv: bool) -> bool:
    word, *others = _places(names)
    return word is not None and (is_csv or any(place is not None for place in others))


def _in_columns(file: Lines, row: Row, header: Row) -> Entry:
    width = len(header.cells)
    if any(row.cells[width:]):
        raise file.fault(row.number, f"the row has {len(row.cells)} cells and the header {width}")
    cells = row.cells + [""] * width
    word, frequency, tag, lemma, entity = (
        "" if place is None else cells[place].strip() for place in _places(header.cells)
    )
    if frequency and not is_number(frequency):
        raise file.fault(row.number, f"the frequency {frequency[:60]!r} is not a number")
    entry = entry_of_cells(row.number, [word, frequency])
    return entry._replace(tag=tag or BLANK, lemma=lemma or None, entity=entity or None)
