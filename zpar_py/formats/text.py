"""Raw text, a line at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from zpar_py.formats.columns import Result, cannot_hold, sentences_of
from zpar_py.formats.streams import Batches, numbered
from zpar_py.sentence import Sentence, Source, tokens


def read(batches: Batches, path: str) -> Iterator[Sentence]:
    """Each line, untouched, as the text of a sentence that has no words yet."""
    for number, line in numbered(batches):
        yield Sentence([], text=line, _source=Source(path, number, "text"))


def write(results: Iterable[Result]) -> Iterator[str]:
    """One line for each result."""
    for result in results:
        sentences = sentences_of(result)
        line, _ = join_texts(sentences)
        if "\n" in line:
            raise cannot_hold(sentences[0], "text", "\n")
        yield line + "\n"


def join_texts(sentences: list[Sentence]) -> tuple[str, list[int]]:
    """The sentences as one text, and where each begins in it.

    A space goes between two that did not touch in the input, and between the tokens of one that
    has no text.
    """
    pieces: list[str] = []
    starts: list[int] = []
    length, previous_end = 0, None
    for sentence in sentences:
        if pieces and sentence.start != previous_end:
            pieces.append(" ")
            length += 1
        text = sentence.text
        previous_end = None if text is None else sentence.start + len(text)
        pieces.append(" ".join(form for _, _, form in tokens(sentence)) if text is None else text)
        starts.append(length)
        length += len(pieces[-1])
    return "".join(pieces), starts
