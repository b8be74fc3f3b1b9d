"""Raw text, a line or a hard-wrapped paragraph at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, repeat

from zpar_py.data import layers
from zpar_py.data.batch import Batch
from zpar_py.data.sentence import MAX_LINE_LENGTH, WHITESPACE, Sentence, Source, tokens
from zpar_py.data.strings import Strings
from zpar_py.data.unicode import is_unspaced
from zpar_py.errors import warn
from zpar_py.formats.columns import cannot_hold
from zpar_py.formats.format import Format
from zpar_py.formats.streams import SPOILED, Lines, Part


def read(file: Lines) -> Iterator[Sentence]:
    """Each line, untouched, as the text of a sentence that has no words yet."""
    return chain.from_iterable(map(_read, _parts(file)))


def _read(part: Lines) -> Iterator[Sentence]:
    for number, line in part.numbered():
        if line is SPOILED:
            yield part.refuse(number)
        else:
            yield Sentence([], text=line, _source=Source(part.name, number, "text"))


def _parts(file: Lines) -> Iterator[Part]:
    """Raw text may hold a stray CR. A new line there would shift all the lines after it."""
    file.takes_cr, has_warned = True, False
    for part in file.parts():
        if not has_warned and "\r" in part.text():
            has_warned, number = True, next(n for n, line in part.numbered() if "\r" in line)
            warn(str(file.fault(number, "a CR alone ends a sentence, but not the line")))
        yield part


def read_batches(file: Lines, backend: str) -> Iterator[Batch | list[Sentence]]:
    for part in _parts(file):
        texts, sentences = Strings.of(part.lines), part.reader(_read)
        yield sentences() if SPOILED in texts.text else Batch.of_texts(texts, sentences)


def read_wrapped(file: Lines) -> Iterator[Sentence]:
    """Each run of lines between blank ones as one text.

    A line break becomes a space, except between two characters of a script that has no spaces.
    """
    for number, lines in file.blocks(WHITESPACE):
        pieces: list[str] = []
        for line in map(str.lstrip, lines, repeat(WHITESPACE)):
            touches = not pieces or (is_unspaced(pieces[-1][-1]) and is_unspaced(line[0]))
            pieces.append(line if touches else f" {line}")
        text = "".join(pieces)
        if SPOILED in lines:
            yield file.refuse(number + lines.index(SPOILED))
        elif len(text) > MAX_LINE_LENGTH:
            yield file.refuse(number, f"the paragraph has over {MAX_LINE_LENGTH:,} characters")
        else:
            yield Sentence([], text=text, _source=Source(file.name, number, "wrapped"))


def write(sentences: list[Sentence]) -> str:
    """The text, or its compression if a model has made one."""
    line, _ = join_texts(sentences)
    if any(sentence.kept for sentence in sentences):
        line = " ".join(sentence.compressed or "" for sentence in sentences)
    if "\n" in line:
        raise cannot_hold(sentences[0], "text", "\n")
    return line + "\n"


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


FORMAT = Format("text", (), read, lambda: write, [layers.KEPT], read_batches=read_batches)
WRAPPED = Format("wrapped", (), read_wrapped)
