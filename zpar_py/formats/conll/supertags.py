"""ZPar's input for CCG: a word, its tag and its candidate categories on each line. Only read."""

from __future__ import annotations

from collections.abc import Iterator

from zpar_py.data.sentence import Sentence, Source
from zpar_py.data.text.tokens import split_words
from zpar_py.formats.cells import categories_fault, given
from zpar_py.formats.format import Format
from zpar_py.formats.io.streams import Lines


def read(file: Lines) -> Iterator[Sentence]:
    for first, lines in file.blocks():
        rows = list(map(split_words, lines))
        for number, row in enumerate(rows, first):
            cause = categories_fault(Sentence(row[2:], categories=row[2:]))
            if cause or len(row) < 3:
                yield file.refuse(number, cause or "expected a word, a tag and its categories")
                break
        else:
            yield Sentence(
                [row[0] for row in rows],
                xpos=given([row[1] for row in rows]),
                candidates=[list(dict.fromkeys(row[2:])) for row in rows],
                _source=Source(file.name, first, "supertags", has_lone_tags=True),
            )


FORMAT = Format("supertags", (".supertags",), read)
