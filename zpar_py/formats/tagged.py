"""``word/TAG`` or ``word_TAG`` between spaces, a sentence a line; also People's Daily."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, repeat

from zpar_py.data.sentence import Sentence, Source, split_words
from zpar_py.formats.columns import cannot_hold, given, join_words, lacks, segmented
from zpar_py.formats.format import Format
from zpar_py.formats.streams import SPOILED, Lines

SEPARATORS = ("/", "_")  # the first wins a tie
MAX_LOOK_AHEAD = 100  # lines

# People's Daily: `19980101-01-001-002/m  [中国/ns  政府/n]nt`, in later editions `政府/n]/nt`.
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}/m")
_GROUP_END = re.compile(r"(.+/[A-Za-z0-9]+)((?:\]/?[A-Za-z]+)+)")


def read(file: Lines) -> Iterator[Sentence]:
    """One sentence for each line, with the tags in `xpos`."""
    lines = file.numbered()
    separator, seen = _find_separator(lines)
    for number, line in chain(seen, lines):
        source = Source(file.name, number, "tagged", separator, has_lone_tags=True)
        tokens = split_words(line)
        if tokens and _LINE_ID.fullmatch(tokens[0]):
            del tokens[0]
        if "]" in line and separator == "/":
            _ungroup(tokens)
        if not tokens:
            yield Sentence([], _source=source)
            continue
        words, _, tags = zip(*map(str.rpartition, tokens, repeat(separator)))
        if not (all(words) and all(tags)):
            token = next(token for token in tokens if not _is_tagged(token, separator))
            yield file.refuse(number, f"expected word{separator}TAG, found {token[:60]!r}")
            continue
        yield Sentence(list(words), xpos=given(list(tags)), _source=source)


def _is_tagged(token: str, separator: str) -> bool:
    return 0 < token.rfind(separator) < len(token) - 1


def _find_separator(lines: Iterator[tuple[int, str]]) -> tuple[str, list[tuple[int, str]]]:
    """The separator that suits more tokens of the first line that tells, and the lines taken."""
    seen = []
    for number, line in lines:
        seen.append((number, line))
        tokens = [] if line is SPOILED else split_words(line)
        suited = [sum(_is_tagged(token, mark) for token in tokens) for mark in SEPARATORS]
        if suited[0] != suited[1] or suited[0] < len(tokens) or len(seen) == MAX_LOOK_AHEAD:
            return SEPARATORS[suited.index(max(suited))], seen
    return SEPARATORS[0], seen


def _ungroup(tokens: list[str]) -> None:
    """Take the brackets and the tag off each group. A bracket without its partner is text."""
    opened: list[int] = []
    for i, token in enumerate(tokens):
        word = token.rpartition("/")[0]
        opened += [i] * min(len(word) - len(word.lstrip("[")), len(word) - 1)
        if opened and (end := _GROUP_END.fullmatch(token)):
            tokens[i] = end[1]
            for _ in range(min(end[2].count("]"), len(opened))):
                first = opened.pop()
                tokens[first] = tokens[first][1:]


def write(sentences: list[Sentence]) -> str:
    """One line, with the separator that it was read with."""
    return " ".join(map(_line, segmented(sentences, "tagged"))) + "\n"


def _line(sentence: Sentence) -> str:
    tags, source = sentence.tags, sentence._source
    if tags is None:
        raise lacks(sentence, "tagged", "tags")
    separator = "_" if source and source.pass_through == "_" else "/"
    tokens = list(map(separator.join, zip(sentence.words, tags)))
    if separator in "".join(tags) or not (all(tags) and all(sentence.words)):
        for word, tag, token in zip(sentence.words, tags, tokens):
            if separator in tag or not (word and tag):
                raise cannot_hold(sentence, "tagged", token)
    return join_words(sentence, "tagged", tokens)


FORMAT = Format("tagged", (".tagged", ".pos"), read, lambda: write, has_one_tag=True)
