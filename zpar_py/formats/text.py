"""Raw text, a line or a hard-wrapped paragraph at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from zpar_py.columns.unicode import is_unspaced
from zpar_py.formats.columns import Result, cannot_hold, sentences_of
from zpar_py.formats.streams import Batches, blocks, fault, numbered
from zpar_py.sentence import MAX_LINE_LENGTH, WHITESPACE, Sentence, Source, tokens


def read(batches: Batches, path: str) -> Iterator[Sentence]:
    """Each line, untouched, as the text of a sentence that has no words yet."""
    for number, line in numbered(batches):
        yield Sentence([], text=line, _source=Source(path, number, "text"))


def read_wrapped(batches: Batches, path: str) -> Iterator[Sentence]:
    """Each run of lines between blank ones as one text.

    A line break becomes a space, except between two characters of a script that has no spaces.
    """
    stripped = ([line.strip(WHITESPACE) for line in batch] for batch in batches)
    for number, lines in blocks(stripped):
        pieces = [lines[0]]
        for line in lines[1:]:
            pieces.append(
                line if is_unspaced(pieces[-1][-1]) and is_unspaced(line[0]) else f" {line}"
            )
        text = "".join(pieces)
        if len(text) > MAX_LINE_LENGTH:
            raise fault(path, number, f"the paragraph has over {MAX_LINE_LENGTH:,} characters")
        yield Sentence([], text=text, _source=Source(path, number, "wrapped"))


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
