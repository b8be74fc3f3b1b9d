"""Raw text, a line or a hard-wrapped paragraph at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

from zpar_py.data import layers
from zpar_py.data.batch import Batch
from zpar_py.data.sentence import MAX_LINE_LENGTH, Sentence, Source, tokens
from zpar_py.data.text import line_breaks
from zpar_py.data.text.line_breaks import ends_sentence
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.data.text.unicode import is_unspaced
from zpar_py.errors import warn
from zpar_py.formats.format import Format
from zpar_py.formats.io.streams import SPOILED, Lines, Part, stdin_is_dry

TOO_LONG = f"the paragraph has over {MAX_LINE_LENGTH:,} characters"
N_TO_JUDGE = 1000  # lines at the start of a file, which show whether it is wrapped
PATIENCE = 0.25  # seconds to wait for them, from a program that may be waiting for an answer


def read(file: Lines) -> Iterator[Sentence]:
    """Each paragraph, if the lines are filled to a margin, and else each line."""
    margin, parts = _judged(file)
    return _paragraphs(parts, margin) if margin else chain.from_iterable(map(_read, parts))


def read_lines(file: Lines) -> Iterator[Sentence]:
    """Each line, untouched, as the text of a sentence that has no words yet."""
    return chain.from_iterable(map(_read, _parts(file)))


def _judged(file: Lines) -> tuple[int, Iterator[Part]]:
    """The margin that the file is wrapped to, or 0, and all its parts."""
    parts, first_parts = _parts(file), []
    for part in parts:
        first_parts.append(part)
        if file.n_lines >= N_TO_JUDGE or (file.path == "-" and stdin_is_dry(PATIENCE)):
            break
    lines = [line.rstrip(WHITESPACE) for part in first_parts for line in part.lines][:N_TO_JUDGE]
    margin = line_breaks.margin_of(lines) if line_breaks.looks_wrapped(lines) else 0
    if margin:
        warn(f"{file.name} is read as wrapped text; with --lines, each line is a text of its own")
    return margin, chain(first_parts, parts)


def _paragraphs(parts: Iterator[Part], margin: int) -> Iterator[Sentence]:
    """With their line breaks. One ends at a blank line, or a short one that nothing continues."""
    lines: list[str] = []
    length = 0
    for part in parts:
        for number, line in part.numbered():
            bare, last = line.strip(WHITESPACE), lines[-1].rstrip(WHITESPACE) if lines else ""
            may_end = ends_sentence(last) or not bare[:1].islower()
            is_end = may_end and not line_breaks.is_full(last, bare, margin)
            if lines and (is_end or not bare or line is SPOILED):
                yield _paragraph(part, number - len(lines), lines)
                lines, length = [], 0
            if line is SPOILED:
                yield part.refuse(number)
            elif bare:
                lines.append(line)
                length += len(line) + 1
            if length > MAX_LINE_LENGTH:
                yield part.refuse(number + 1 - len(lines), TOO_LONG)
                lines, length = [], 0
    if lines:
        yield _paragraph(part, number + 1 - len(lines), lines)


def _paragraph(file: Lines, number: int, lines: list[str]) -> Sentence:
    return Sentence([], text="\n".join(lines), _source=Source(file.name, number, "text"))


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
    margin, parts = _judged(file)
    if not margin:
        yield from (_batch(part, backend) for part in parts)
        return
    paragraphs = _paragraphs(parts, margin)
    while some := list(islice(paragraphs, 1 if file.path == "-" and stdin_is_dry() else 100)):
        yield some


def read_batches_of_lines(file: Lines, backend: str) -> Iterator[Batch | list[Sentence]]:
    return (_batch(part, backend) for part in _parts(file))


def _batch(part: Part, backend: str) -> Batch | list[Sentence]:
    texts, source = Strings.of(part.lines), Source(part.name, part.first, "text")
    if SPOILED in texts.text:
        return list(_read(part))
    return Batch.of_texts(texts, backend).read_from(source, part.numbers())


def read_wrapped(file: Lines) -> Iterator[Sentence]:
    """Each run of lines between blank ones as one text, in which every break is a wrap."""
    for number, lines in file.blocks(WHITESPACE):
        text = unwrapped("\n".join(lines).lstrip(WHITESPACE))
        if SPOILED in lines:
            yield file.refuse(number + lines.index(SPOILED))
        elif len(text) > MAX_LINE_LENGTH:
            yield file.refuse(number, TOO_LONG)
        else:
            yield Sentence([], text=text, _source=Source(file.name, number, "wrapped"))


def unwrapped(text: str) -> str:
    """On one line. A break becomes a space, but between two characters of a script without them."""
    if "\n" not in text:
        return text
    pieces: list[str] = []
    for line in filter(None, (line.strip(WHITESPACE) for line in text.split("\n"))):
        touches = not pieces or (is_unspaced(pieces[-1][-1]) and is_unspaced(line[0]))
        pieces.append(line if touches else f" {line}")
    return "".join(pieces)


def write(sentences: list[Sentence]) -> str:
    """The text; or its compression or its formal spelling, if a model has made one."""
    line = join_texts(sentences, is_normalised=True)
    if any(sentence.kept for sentence in sentences):
        line = " ".join(sentence.compressed or "" for sentence in sentences)
    return unwrapped(line) + "\n"


def join_texts(sentences: list[Sentence], is_normalised: bool = False) -> str:
    """The sentences as one text.

    A space goes between two that did not touch in the input, and between the tokens of one that
    has no text.
    """
    pieces: list[str] = []
    previous_end = None
    for sentence in sentences:
        if pieces and sentence.start != previous_end:
            pieces.append(" ")
        text = sentence.text
        previous_end = None if text is None else sentence.start + len(text)
        text = (is_normalised and sentence.normalised) or text
        pieces.append(" ".join(form for _, _, form in tokens(sentence)) if text is None else text)
    return "".join(pieces)


FORMAT = Format(
    "text",
    (),
    read,
    lambda: write,
    [layers.KEPT],
    read_batches=read_batches,
    omits=None,
    also_shows=[layers.NORMAL],
)
LINES = Format("lines", (), read_lines, read_batches=read_batches_of_lines)
WRAPPED = Format("wrapped", (), read_wrapped)
