"""Between bytes and lines: files, standard streams, gzip and encodings."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import chain, compress, count, repeat
from typing import cast

from zpar_py.data.layers import Layer
from zpar_py.data.sentence import MAX_LINE_LENGTH, Sentence, stand_in
from zpar_py.errors import InputError, OnError
from zpar_py.files import atomic_write

CHUNK_SIZE = 1 << 16  # bytes
BOM = "\ufeff"
SPOILED = "\udc80"  # stands for a line that could not be decoded; no format with a syntax takes it
TRAILING_SPACES = " \t\r\xa0\u3000"  # which mean nothing in a format of blocks
_UNDECODED = re.compile("[\udc80-\udcff]")


class Lines:
    """The lines of a file, without their endings, as soon as they are complete.

    With `on_error`, a line that is too long or not in `encoding` comes as SPOILED.
    """

    def __init__(
        self, path: str, encoding: str, on_error: OnError | None, layers: Sequence[Layer] = ()
    ) -> None:
        self.layers = layers  # of the user's own, to look for
        self.path, self.encoding, self.on_error = path, encoding, on_error
        self.name = "<stdin>" if path == "-" else path
        self.spoiled: dict[int, str] = {}  # why, by line
        self.first = 1  # the number of the first line

    def refuse(self, number: int, cause: str = "") -> Sentence:
        """Raise the error for a record, or else report it and return what keeps its place."""
        error = self._fault(number, self.spoiled.pop(number, cause))
        if self.on_error is None:
            raise error from None
        self.on_error(error)
        return stand_in(error)

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(chain.from_iterable(self.batches()), self.first)

    def parts(self) -> Iterator[Part]:
        number = self.first
        for lines in filter(None, self.batches()):
            yield Part(self, number, lines)
            number += len(lines)

    def blocks(self, spaces: str = TRAILING_SPACES) -> Iterator[tuple[int, list[str]]]:
        """Each run of lines between blank ones, without trailing `spaces`, and where it begins."""
        number = self.first
        block: list[str] = []
        for batch in chain(self.batches(), [[""]]):
            lines = list(map(str.rstrip, batch, repeat(spaces)))
            start = 0
            for _ in range(lines.count("")):
                blank = lines.index("", start)
                block += lines[start:blank]
                if block:
                    yield number, block
                number += len(block) + 1
                block, start = [], blank + 1
            block += lines[start:]

    def batches(self) -> Iterator[list[str]]:
        """Lines travel in batches, so that a reader can leave the work on each to loops in C."""
        number, unfinished, at_start = 1, "", True
        undecoded = f"the text is not {self.encoding.upper()}; name its encoding with --encoding"
        errors = "surrogateescape" if self.on_error else "strict"
        try:
            for text in _decode(self.path, _decoder(self.name, self.encoding, errors)):
                if at_start and text:
                    text, at_start = text.removeprefix(BOM), False
                text = unfinished + text
                if "\r" in text:
                    text = text.replace("\r\n", "\n")
                lines = text.split("\n")
                # Only the first line can be longer than a chunk. A last CR may be half of a CRLF.
                if len(lines[0]) - lines[0].endswith("\r") > MAX_LINE_LENGTH:
                    self._spoil(
                        number,
                        f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters",
                    )
                if self.on_error and _UNDECODED.search(text):
                    for i in compress(count(), map(_UNDECODED.search, lines)):
                        self._spoil(number + i, undecoded)
                        lines[i] = SPOILED
                if number in self.spoiled:
                    lines[0] = SPOILED
                unfinished = lines.pop()
                number += len(lines)
                yield lines
        except UnicodeError:
            raise self._fault(number, undecoded) from None
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise self._fault(number, f"the gzip data is damaged or cut short ({error})") from None
        except OSError as error:
            raise InputError(f"{self.name}: cannot read: {error.strerror or error}") from None
        if number == 1 and "\r" in unfinished.strip():
            self._spoil(number, "the lines end with CR alone; save the file with LF or CRLF")
            unfinished = SPOILED
        if unfinished:
            yield [unfinished]

    def _spoil(self, number: int, cause: str) -> None:
        if self.on_error is None:
            raise self._fault(number, cause)
        self.spoiled.setdefault(number, cause)

    def _fault(self, number: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {number}: {cause}")


class Part(Lines):
    """Neighbouring lines of a file that have been read, and can be gone over again."""

    def __init__(self, file: Lines, first: int, lines: list[str]) -> None:
        vars(self).update(vars(file))
        self.first, self.lines = first, lines

    def batches(self) -> Iterator[list[str]]:
        yield self.lines

    def reader(self, read: Callable[[Lines], Iterator[Sentence]]) -> Callable[[], list[Sentence]]:
        return lambda: list(read(self))

    def text(self) -> str:
        return "\n".join([*self.lines, ""])


def _decoder(name: str, encoding: str, errors: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # unlike the look-up below, refuses codecs such as base64
    except (LookupError, ValueError):
        raise InputError(f"{name}: unknown encoding {encoding!r}") from None
    return codecs.getincrementaldecoder(encoding)(errors)


def _open(path: str) -> AbstractContextManager[io.BufferedIOBase]:
    if path == "-":
        return nullcontext(cast(io.BufferedIOBase, sys.stdin.buffer))
    return gzip.open(path) if path.lower().endswith(".gz") else open(path, "rb")


def _decode(path: str, decoder: codecs.IncrementalDecoder) -> Iterator[str]:
    """All the text before the end of the file, or before its first bad byte."""
    with _open(path) as file:
        while data := file.read1(CHUNK_SIZE):  # takes what a pipe has, without waiting for more
            state = decoder.getstate()
            try:
                yield decoder.decode(data)
            except UnicodeError:
                # Go over it again byte by byte, so that the error comes on the right line.
                decoder.setstate(state)
                for i in range(len(data)):
                    yield decoder.decode(data[i : i + 1])
                raise
        yield decoder.decode(b"", final=True)


def output_name(path: str) -> str:
    return "<stdout>" if path == "-" else path


def write_pieces(pieces: Iterable[str], path: str) -> None:
    """Write text as UTF-8, to standard output if `path` is ``"-"``."""
    try:
        if path == "-":
            _print(pieces)
        else:
            _save(pieces, path)
    except UnicodeEncodeError as error:
        name, character = output_name(path), error.object[error.start]
        raise InputError(f"{name}: UTF-8 cannot hold the lone surrogate {character!r}") from None


def _print(pieces: Iterable[str]) -> None:
    if not hasattr(sys.stdout, "buffer"):  # a notebook, or output redirected to a string
        sys.stdout.writelines(pieces)
        return
    sys.stdout.flush()
    file, interactive = sys.stdout.buffer, sys.stdout.isatty()
    for piece in pieces:
        file.write(piece.encode())
        if interactive:
            file.flush()
    file.flush()


def _save(pieces: Iterable[str], path: str) -> None:
    with atomic_write(path) as file, ExitStack() as stack:
        if path.lower().endswith(".gz"):
            # No name and no time in the header, so that equal text gives equal bytes.
            packed = gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0)
            file = stack.enter_context(io.BufferedWriter(packed, CHUNK_SIZE))
        file.writelines(map(str.encode, pieces))
