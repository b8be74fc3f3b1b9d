"""Entities or chunks in columns: a word a line, with a tag such as ``B-PER``.

The first sentences of a file tell its layout. Without word numbers, the columns are the word, a
part of speech if there are three or more, and the tag last, as in the CoNLL shared tasks. With
them, as in UniversalNER, the word is second and the tag third. Input for a model may lack the tags.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from zpar_py.data import layers
from zpar_py.data.sentence import BLANK, Sentence, Source, WordRows
from zpar_py.data.text.tokens import split_words
from zpar_py.formats.cells import as_blocks, check_cells, given, lacks
from zpar_py.formats.format import DETAILS, Format
from zpar_py.formats.io.streams import SPOILED, Lines
from zpar_py.formats.spans import characters, span_tags
from zpar_py.lazy import lazy_pattern

DOCUMENT_START = "-DOCSTART-"
LOOK_AHEAD = 50  # lines
_COMMENT = lazy_pattern(r"# *(?:[\w.-]+ (?:id )?=( |$)|new(?:doc|par)$)")
_HEADER = lazy_pattern(r"(?i)(?:ner|ne|bio|iob2?|entity)?[ _-]?(?:tags?|labels?)|ner|entity|class")
_SPACES = lazy_pattern("[ \t]+")


class Columns(NamedTuple):
    """A file's layout: how many columns it has, and which is which."""

    n_columns: int
    word: int
    part_of_speech: int | None
    tag: int | None


@dataclass(slots=True)
class PassThrough(WordRows):
    """All of a block as it was read, for the tags to be written into."""

    headings: list[str]  # comments, and lines that start a document
    rows: list[list[str]]
    columns: Columns
    separator: str


class _Block(NamedTuple):
    headings: list[str]
    first: int  # the line of the first row
    lines: list[str]


def read(file: Lines) -> Iterator[Sentence]:
    blocks, seen = _blocks(file), []
    for block in blocks:
        seen.append(block)
        is_enough = sum(len(each.lines) for each in seen) >= LOOK_AHEAD
        if is_enough or file.pauses_after(block.first + len(block.lines)):
            break
    columns = _layout([list(map(_cells, block.lines)) for block in seen])
    rows = [row for block in seen for row in _rows(block, columns) if len(row) == columns.n_columns]
    tags = [row[columns.tag] for row in rows] if columns.tag is not None else []
    # Without an O, a column of labels alone may hold anything, such as parts of speech.
    are_bare = span_tags.OUTSIDE in tags and span_tags.are_bare(filter(BLANK.__ne__, tags))
    has_characters = characters.are_characters([row[columns.word] for row in rows])
    yield from map(_Reader(file, columns, has_characters, are_bare).sentence, chain(seen, blocks))


def _blocks(file: Lines) -> Iterator[_Block]:
    """Headings that stand alone go with the next sentence."""
    headings: list[str] = []
    for first, lines in file.blocks():
        start = 0
        for i, line in enumerate(lines):
            starts_document = line[: len(DOCUMENT_START)].upper() == DOCUMENT_START
            if starts_document and i > start:  # without a blank line before it
                yield _Block(headings, first + start, lines[start:i])
                headings, start = [], i
            if starts_document or (i == start and _is_comment(line)):
                headings.append(line + "\n" if starts_document else line)
                start = i + 1
        if start < len(lines):
            yield _Block(headings, first + start, lines[start:])
            headings = []


def _is_comment(line: str) -> bool:
    """A word may be a hash sign too, or start with one."""
    if not line.startswith("# "):
        return bool(_COMMENT.match(line))
    cells = _cells(line)
    return bool(_COMMENT.match(line)) or (len(cells) > 2 and not span_tags.parse(cells[-1]))


def _cells(line: str) -> list[str]:
    """Between tabs, a word may hold spaces."""
    if "\t" in line.lstrip():
        return [cell.strip(" ") or cell for cell in line.split("\t") if cell]
    return _SPACES.split(line.lstrip(" \t"))


def _layout(blocks: list[list[list[str]]]) -> Columns:
    """By the majority of the rows, so that one bad row gets its own error."""
    sizes = Counter(len(row) for block in blocks for row in block)
    n_columns = max(sizes, key=sizes.__getitem__, default=1)
    rows = [row for block in blocks for row in block if len(row) == n_columns]

    def holds_tags(column: int) -> bool:
        cells = [row[column] for row in rows]
        n_tags = sum(cell == BLANK or span_tags.looks_like_a_tag(cell) for cell in cells)
        return 2 * n_tags > len(cells) or 4 * cells.count(span_tags.OUTSIDE) > len(cells)

    n_numbered = sum(
        row[0] in (str(number), str(number - 1))
        for block in blocks
        for number, row in enumerate(block, 1)
    )
    if n_columns > 2 and 2 * n_numbered > sizes.total() and (len(rows) > 1 or not holds_tags(-1)):
        return (
            Columns(n_columns, 1, None, 2)
            if holds_tags(2)
            else Columns(n_columns, 1, 2, n_columns - 1)
        )
    if n_columns == 1 or (n_columns == 2 and not holds_tags(1)):
        return Columns(n_columns, 0, 1 if n_columns == 2 else None, None)
    return Columns(n_columns, 0, 1 if n_columns > 2 else None, n_columns - 1)


def _rows(block: _Block, columns: Columns) -> list[list[str]]:
    """A line that opens with whitespace and is a cell short has that whitespace as its word."""
    rows = list(map(_cells, block.lines))
    if columns.word == 0 and columns.tag is not None:
        for row, line in zip(rows, block.lines):
            if len(row) == columns.n_columns - 1 and line[0] in " \t":
                row.insert(0, " ")
    return rows


@dataclass
class _Reader:
    file: Lines
    columns: Columns
    has_characters: bool  # in place of words
    are_bare: bool | None  # whether tags are labels alone; None until one has shown it

    def sentence(self, block: _Block) -> Sentence:
        file, columns, rows = self.file, self.columns, _rows(block, self.columns)
        for number, row in enumerate(rows, block.first):
            if len(row) != columns.n_columns or row[0] is SPOILED:
                expected = f"expected {columns.n_columns} columns like the other lines"
                return file.refuse(number, f"{expected}, found {len(row)}")
        cells = list(map(list, zip(*rows)))
        sentence = Sentence(cells[columns.word])
        if columns.tag is not None and (tags := given(cells[columns.tag])):
            if fault := self.fault_in(tags, is_first_line=block.first == 1):
                return file.refuse(block.first + fault[0], fault[1])
            tags = span_tags.with_letters(tags) if self.are_bare else tags
            sentence.entities = span_tags.spans_of(tags)
        if self.has_characters:
            sentence.text = "".join(sentence.words)
        if any(map(str.isspace, sentence.words)):
            rows = [row for row in rows if split_words(row[columns.word])]
            if not characters.drop_spaces(sentence):
                return file.refuse(block.first, "an entity of this sentence has no word")
        if columns.part_of_speech is not None:
            sentence.xpos = given([row[columns.part_of_speech] for row in rows])
        rest = PassThrough(block.headings, rows, columns, "\t" if "\t" in block.lines[0] else " ")
        sentence._source = Source(file.name, block.first, "bio", rest, has_lone_tags=True)
        if self.has_characters:
            sentence._source = sentence._source._replace(words_are="characters")
        return sentence

    def fault_in(self, tags: list[str], is_first_line: bool) -> tuple[int, str] | None:
        if is_first_line and _HEADER.fullmatch(tags[0]):
            return 0, f"expected a tag, found {tags[0]!r}; remove the header line"
        if self.are_bare is None:
            self.are_bare = span_tags.are_bare(tags)
        fault = span_tags.fault_in(tags, bool(self.are_bare))
        if fault and is_first_line and fault[0] == 0 and "several" not in fault[1]:
            return 0, f"{fault[1]}; remove the header line"
        return fault


def write(sentences: list[Sentence]) -> str:
    """In IOB2. What was read in this format keeps its other columns and its comments."""
    return "".join(map(_block, as_blocks(sentences, "bio")))


def _block(sentence: Sentence) -> str:
    if sentence.entities is None and not sentence.error:
        raise lacks(sentence, "bio", "entities")
    tags = span_tags.tags_for(sentence, "bio")
    rest = sentence._source and sentence._source.pass_through
    if not (
        isinstance(rest, PassThrough)
        and sentence.words == [r[rest.columns.word] for r in rest.rows]
    ):
        check_cells(sentence, "bio", [sentence.words, sentence.tags])
        rows = zip(sentence.words, *([sentence.tags] if sentence.tags else []), tags)
        return "".join("\t".join(row) + "\n" for row in rows) + "\n"
    _, _, part_of_speech, place = rest.columns
    lines = list(rest.headings)
    separator = "\t" if " " in "".join(tags) else rest.separator
    for i, row in enumerate(map(list, rest.rows)):
        if part_of_speech is not None and sentence.tags:
            row[part_of_speech] = sentence.tags[i]
        row[place or len(row) : (place or len(row)) + 1] = [tags[i]]
        lines.append(separator.join(row))
    return "\n".join(lines) + "\n\n"


def looks_like_a_row(line: str) -> bool:
    """Whether a line that another reader refuses is likely one of ours."""
    cells = _cells(line)
    return 2 <= len(cells) <= 6 and any(map(span_tags.parse, [cells[-1], *cells[2:3]]))


FORMAT = Format(
    "bio",
    (".bio", ".iob2"),
    read,
    lambda: write,
    holds=(layers.SENTENCES, layers.ENTITIES),
    has_one_tag=True,
    omits=(*DETAILS, *layers.ARCS),
)
