"""Words between spaces, a sentence a line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from zpar_py.formats.columns import Result, join_words, segmented
from zpar_py.formats.streams import Batches, numbered
from zpar_py.sentence import Sentence, Source, split_words


def read(batches: Batches, path: str) -> Iterator[Sentence]:
    """One sentence for each line."""
    for number, line in numbered(batches):
        yield Sentence(split_words(line), _source=Source(path, number, "words"))


def write(results: Iterable[Result]) -> Iterator[str]:
    """One line for each result."""
    for result in results:
        yield " ".join([join_words(s, "words", s.words) for s in segmented(result, "words")]) + "\n"
