"""CCGbank's predicate-argument dependencies, between ``<s id="wsj_0001.1"> LAST`` and ``<\\s>``.

A line has the places of an argument and of its head, from 0, the head's category, the slot, the two
words, and perhaps a mark of a long-range dependency. Words in no dependency are read as ``_``.
"""

from __future__ import annotations

from collections.abc import Iterator

from zpar_py.data.layers import ARGUMENTS
from zpar_py.data.sentence import BLANK, Sentence, Source
from zpar_py.data.text.tokens import split_words
from zpar_py.formats.format import Format
from zpar_py.formats.io.streams import Lines
from zpar_py.lazy import lazy_pattern

_OPENING = lazy_pattern(r'<s id="([^"]*)" ?> ?([0-9]{1,4})')
_DEPENDENCY = lazy_pattern(r"([0-9]{1,4}) ([0-9]{1,4}) (\S+ [0-9]+) (\S+) (\S+)(?: <\w+>)?")
_CLOSING = ("<\\s>", "</s>")
Line = tuple[int, str]  # with its number


def read(file: Lines) -> Iterator[Sentence]:
    held: list[Line] = []
    for number, line in file.numbered():
        line = " ".join(split_words(line))
        if held and (line in _CLOSING or line.startswith("<s ")):
            is_closed = line in _CLOSING
            yield _sentence(file, held) if is_closed else _unclosed(file, held)
            held = [] if is_closed else [(number, line)]
        elif line:
            held.append((number, line))
    if held:
        yield _unclosed(file, held)


def _unclosed(file: Lines, lines: list[Line]) -> Sentence:
    return file.refuse(lines[0][0], 'expected a sentence from <s id="..."> to <\\s>')


def _sentence(file: Lines, lines: list[Line]) -> Sentence:
    if not (opening := _OPENING.fullmatch(lines[0][1])):
        return file.refuse(lines[0][0], 'expected <s id="..."> and the place of the last word')
    words, links = [BLANK] * (int(opening[2]) + 1), []
    for number, line in lines[1:]:
        if not (match := _DEPENDENCY.fullmatch(line)):
            return file.refuse(number, "expected two places, a category, a slot and two words")
        argument, head = int(match[1]), int(match[2])
        if max(argument, head) >= len(words):
            return file.refuse(number, f"the sentence's last word is number {len(words) - 1}")
        words[argument], words[head] = match[4], match[5]
        links.append((match[3], head, argument))
    source = Source(file.name, lines[0][0], "parg", opening[1])
    return Sentence(words, layers={ARGUMENTS: links}, _source=source)


FORMAT = Format("parg", (".parg",), read, holds=[ARGUMENTS])
