"""Writes CoNLL-U and CoNLL-X. All that was read in the same format passes through."""

from __future__ import annotations

from functools import partial

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, sizes_of
from zpar_py.data.batch import Batch
from zpar_py.data.batch.columns import NO_HEAD, Labels
from zpar_py.data.layers import Layer
from zpar_py.data.sentence import BLANK, tokens
from zpar_py.data.text.encoded import Cell, Encoded, Numerals, Section
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import split_words
from zpar_py.formats.cells import as_blocks, check_cells, encoded, joined, numerals
from zpar_py.formats.conll import batch_reader, plus
from zpar_py.formats.conll.batch_reader import word_ids
from zpar_py.formats.conll.entities import with_entities
from zpar_py.formats.conll.plus import STANDARD
from zpar_py.formats.conll.reader import PassThrough, read
from zpar_py.formats.conll.remainder import Remainder, blocks_of, remainder_of
from zpar_py.formats.conll.surface import Surface
from zpar_py.formats.format import Format
from zpar_py.formats.user_rows import rows_of

_GAPS = Encoded.of([b"", b" "])
_TAGS = (layers.LEMMAS, *layers.TAGS)


class Writer:
    """Gives a block for each sentence, and numbers those that have no comments of their own."""

    def __init__(self, format: str, is_plus: bool = False) -> None:
        self.format, self.n_written = format, 0
        self.names, self.lacks_header = STANDARD, is_plus  # of the columns

    def __call__(self, batch: Batch) -> bytes:
        documents = [row and " ".join(split_words(row.name)) for row in rows_of(batch)]
        if batch.has(layers.ERROR) or not sizes_of(batch.bounds).all():
            results = [as_blocks(sentences, self.format) for sentences in batch.results()]
            batch = Batch.of_results(results, batch.backend)
        if not batch.size:
            return b""
        blocks, remainder = self._kept(batch)
        written = joined(batch, batch.size, self._sections(batch, remainder, documents))
        self.n_written += batch.size
        has_remarks = self.format == "conllu" and {layers.SCORE, layers.ERROR} & {*batch.columns}
        is_plus = self.lacks_header or self.names != STANDARD or any(b and b.cells for b in blocks)
        if not (has_remarks or is_plus):
            return written.data
        texts = [block.decode() for block in written.tolist()]
        if has_remarks:
            remarks = map(batch.objects, (layers.ERROR, layers.SCORE, layers.CONFIDENCE))
            texts = list(map(_with_remarks, texts, *remarks))
        if is_plus:
            texts = list(map(self._with_columns, texts, blocks or [None] * batch.size))
        return "".join(texts).encode()

    def _kept(self, batch: Batch) -> tuple[list[PassThrough | None], Remainder | None]:
        """What passes through: each sentence's, if that came as objects, and all as columns."""
        if source := batch.source:
            rest = source.pass_through if source.format == self.format else None
            return [], rest if isinstance(rest, Remainder) else None
        blocks = blocks_of(batch, self.format)
        return blocks, remainder_of(blocks, batch)

    def _sections(
        self, batch: Batch, kept: Remainder | None, documents: list[str | None]
    ) -> list[Section]:
        encode, ids = partial(encoded, batch), word_ids(batch.bounds)
        opening: list[Section] = []
        before: list[Cell] = []
        misc = kept.misc if kept else Labels.blank(len(ids))
        is_new = ~kept.is_kept if kept else np.ones(batch.size, np.bool_)
        if self.format == "conllu" and is_new.any():
            is_first = np.zeros(batch.size + 1, np.bool_)
            is_first[batch.inputs()] = True
            surface = Surface(batch, is_new, is_first[:-1])
            opening += _document_names(batch, documents, is_new)
            opening += self._comments(surface, is_new)
            before.append(self._ranges(surface, ids))
            is_token = is_new.repeat(sizes_of(batch.bounds))
            is_token[surface.multiwords.firsts] = False  # whose MISC is on the range
            misc = misc.replaced(is_token, surface.misc)
        if kept:
            opening.append(Section([encode(kept.comments)]))
            before.append(encode(kept.before))
        deps = encode(kept.current_deps(batch)) if kept else b"_"
        cells = [*before, Numerals(ids)]
        for cell in (*self._annotation(batch), deps):
            cells += [b"\t", cell]
        parts = with_entities(batch, misc) if self.format == "conllu" else [misc]
        rows = Section([*cells, b"\t", *map(encode, parts), b"\n"], batch.bounds)
        return [*opening, rows, Section([encode(kept.after) if kept else b"", b"\n"])]

    def _annotation(self, batch: Batch) -> list[Cell]:
        """The columns from FORM to DEPREL."""
        columns = [batch.words, *map(batch.labels, (*_TAGS, layers.LABELS))]
        *cells, labels = (self._cell(batch, column) if column else b"_" for column in columns)
        heads, sizes = batch.heads(), sizes_of(batch.bounds)
        if ((heads > sizes.repeat(sizes)) | (heads < 0) & (heads != NO_HEAD)).any():
            self._find_fault(batch)
        return [*cells, Numerals(heads, b"_"), labels]

    def _cell(self, batch: Batch, column: Strings | Labels) -> Encoded:
        data, starts, stops = cell = encoded(batch, column)
        if b"\t" in data or b"\n" in data or b"\r" in data or (starts == stops).any():
            self._find_fault(batch)
        return cell

    def _find_fault(self, batch: Batch) -> None:
        """Raise the error for the first value that cannot be written, if any is in use."""
        for sentence in batch.to_sentences():
            forms = [form for _, _, form in tokens(sentence)]
            others = map(sentence.get, (*_TAGS, layers.LABELS))
            check_cells(sentence, self.format, [sentence.words, forms, *others])
            numerals(len(sentence)).spell(sentence)

    def _comments(self, surface: Surface, is_new: Flags) -> list[Section]:
        batch = surface.batch
        numbers = Numerals(np.arange(batch.size) + (self.n_written + 1))
        # Built from the tokens, so that it is one line and agrees with them in any whitespace.
        text = [encoded(batch, surface.forms), _GAPS.take(surface.is_spaced)]
        return [
            Section([b"# newpar\n"], is_shown=surface.is_first & surface.has_text),
            Section([numbers], opening=b"# sent_id = ", closing=b"\n", is_shown=is_new),
            Section(text, batch.bounds, b"# text = ", closing=b"\n", is_shown=is_new),
        ]

    def _ranges(self, surface: Surface, ids: Ints) -> Encoded:
        """For each word, the row of the multi-word token that it begins, if any."""
        batch, (forms, firsts, stops) = surface.batch, surface.multiwords
        misc = surface.misc._replace(numbers=surface.misc.numbers.take(firsts))
        cells: list[Cell] = [Numerals(ids.take(firsts)), b"-", Numerals(ids.take(stops - 1)), b"\t"]
        cells += [self._cell(batch, forms), b"\t_" * 7 + b"\t", encoded(batch, misc), b"\n"]
        return joined(batch, len(firsts), [Section(cells)]).spread(firsts, len(ids))

    def _with_columns(self, block: str, kept: PassThrough | None) -> str:
        """With the input's columns, and then the standard ones that it lacks, for our results."""
        given = kept.cells if kept else ()
        if not (given or self.lacks_header or self.names != STANDARD):
            return block
        names = tuple(dict.fromkeys(kept.names + STANDARD)) if kept and given else self.names
        comments, rows = _lines_of(block)
        comments = [line for line in comments if not plus.is_header(line)]
        if self.lacks_header or names != self.names:
            comments.insert(0, plus.header(names))
        self.names, self.lacks_header = names, False
        cells = plus.cells_of(rows, STANDARD)
        cells = [old | new for old, new in zip(given, cells)] or cells
        return "\n".join([*comments, *plus.rows_of(cells, names), "\n"])


def _document_names(batch: Batch, names: list[str | None], is_new: Flags) -> list[Section]:
    """For the first sentence of each input that is a row with an ID."""
    if not any(names):
        return []
    lines = [""] * (batch.size + 1)
    for first, name in zip(batch.inputs().tolist(), names):
        lines[first] = f"# newdoc id = {name}\n" if name else ""
    return [Section([encoded(batch, Strings.of(lines[:-1]))], is_shown=is_new)]


def _lines_of(block: str) -> tuple[list[str], list[str]]:
    """The comments and the rows."""
    lines = block.split("\n")[:-2]
    n_comments = next(i for i, line in enumerate(lines) if line[0] != "#")
    return lines[:n_comments], lines[n_comments:]


def _with_remarks(
    block: str, error: str | None, score: float | None, confidence: list[float] | None
) -> str:
    """Put the score or the error in a comment, and the confidences in MISC, over old ones."""
    if score is None and not error:
        return block
    comments, rows = _lines_of(block)
    name, value = ("error", error) if error else ("score", str(score))
    comments = [line for line in comments if not line.startswith(f"# {name} = ")]
    comments.append(f"# {name} = {' '.join(split_words(value))}")
    words = (i for i, row in enumerate(rows) if row.partition("\t")[0].isdigit())
    for share, i in zip(confidence or (), words):
        start, _, misc = rows[i].rpartition("\t")
        others = [e for e in misc.split("|") if e != BLANK and not e.startswith("Confidence=")]
        rows[i] = "|".join([f"{start}\tConfidence={share:.3f}", *others])
    return "\n".join([*comments, *rows, "\n"])


def _format(name: str, extensions: tuple[str, ...], *more: Layer) -> Format:
    holds = (*layers.TAGS, layers.LEMMAS, *layers.ARCS, layers.SENTENCES, *more)
    reads, writer = partial(read, format=name), partial(Writer, name)
    return Format(name, extensions, reads, holds=holds, new_batch_writer=writer)


CONLLU = _format("conllu", (".conllu",), layers.MULTIWORDS, layers.ENTITIES)._replace(
    read_batches=batch_reader.read_batches
)
CONLLUP = CONLLU._replace(
    name="conllup",
    extensions=(".conllup",),
    new_batch_writer=partial(Writer, "conllu", is_plus=True),
)
CONLLX = _format("conllx", (".conllx", ".conll"))
