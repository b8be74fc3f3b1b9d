"""ZPar's dependency format: word, tag, head and label between tabs. Heads count from 0."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from zpar_py.formats.columns import Result, check_cells, given, lacks, numerals, segmented
from zpar_py.formats.streams import Batches, blocks, fault
from zpar_py.sentence import BLANK, Sentence, Source

ROOT = -1
WORD, TAG, HEAD, LABEL = range(4)


def read(batches: Batches, path: str) -> Iterator[Sentence]:
    """One sentence for each block. The labels, or the heads and labels, may be left out."""
    for first, lines in blocks(batches):
        rows = [line.split("\t") for line in lines]
        numbering = numerals(len(rows), ROOT)
        width = len(rows[0])
        for number, row in enumerate(rows, first):
            if len(row) != width or not 2 <= width <= 4:
                expected = width if 2 <= width <= 4 else "2 to 4"
                cause = f"expected {expected} tab-separated columns, found {len(row)}"
                raise fault(path, number, cause)
            if not all(row):
                raise fault(path, number, f"column {row.index('') + 1} is empty")
            if width > HEAD and row[HEAD] not in numbering.head_of:
                cause = f"the head must be a number from -1 to {len(rows) - 1}, not {row[HEAD]!r}"
                raise fault(path, number, cause)
        columns = [*map(list, zip(*rows)), [], []]
        yield Sentence(
            columns[WORD],
            xpos=given(columns[TAG]),
            heads=numbering.parse(columns[HEAD]),
            labels=given(columns[LABEL]),
            _source=Source(path, first, "zpar-dep"),
        )


def write(results: Iterable[Result]) -> Iterator[str]:
    """One block for each sentence, with as many columns as it fills."""
    for result in results:
        yield "".join(map(_block, segmented(result, "zpar-dep")))


def _block(sentence: Sentence) -> str:
    heads = numerals(len(sentence), ROOT).spell(sentence)
    if not (heads or sentence.tags):
        raise lacks(sentence, "zpar-dep", "tags or heads")
    check_cells(sentence, "zpar-dep", (sentence.words, sentence.tags, sentence.labels))
    blanks = [BLANK] * len(sentence)
    columns = [sentence.words, sentence.tags or blanks]
    if sentence.labels:
        columns += [heads or blanks, sentence.labels]
    elif heads:
        columns.append(heads)
    return "\n".join(map("\t".join, zip(*columns))) + "\n\n"
