"""Words between spaces, a sentence a line."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import bounds_of, sizes_of
from zpar_py.data.batch import Batch
from zpar_py.data.sentence import Sentence, Source
from zpar_py.data.text.strings import Strings, split
from zpar_py.data.text.tokens import split_words
from zpar_py.formats.cells import check_words, encoded
from zpar_py.formats.format import Format
from zpar_py.formats.io.streams import SPOILED, Lines
from zpar_py.formats.lines import word_lines


def read(file: Lines) -> Iterator[Sentence]:
    for number, line in file.numbered():
        if line is SPOILED:
            yield file.refuse(number)
        else:
            yield Sentence(split_words(line), _source=Source(file.name, number, "words"))


def read_batches(file: Lines, backend: str) -> Iterator[Batch | list[Sentence]]:
    for part in file.parts():
        lines = Strings.of(part.lines)
        if SPOILED in lines.text:
            yield list(read(part))
        else:
            batch = Batch.of_words(*split(lines), {}, backend)
            yield batch.read_from(Source(file.name, part.first, "words"), part.numbers())


def write(batch: Batch) -> bytes:
    """The words, or those that a compression keeps."""
    batch = word_lines.with_words(batch, "words")
    words, bounds = batch.words, batch.bounds
    if batch.has(layers.KEPT):
        pairs = zip(batch.objects(layers.KEPT), sizes_of(bounds).tolist())
        is_kept = np.concatenate([kept or [True] * size for kept, size in pairs]).astype(np.bool_)
        words, bounds = words.take(is_kept), bounds_of(is_kept).take(bounds)
    if not (plain := word_lines.without_spaces(batch, words)):
        for sentence, shown in zip(batch.to_sentences(), words.lists(bounds)):
            check_words(sentence, "words", shown)
    return word_lines.lines(batch, [encoded(batch, plain or words)], bounds)


FORMAT = Format(
    "words",
    (".words", ".seg"),
    read,
    read_batches=read_batches,
    new_batch_writer=lambda: write,
    omits=None,
)
