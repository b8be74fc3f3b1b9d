"""``word/TAG`` or ``word_TAG`` between spaces, a sentence a line; also People's Daily."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import NONE, Ints, sizes_of
from zpar_py.data.batch import Batch
from zpar_py.data.batch.columns import Labels, Vocabulary
from zpar_py.data.sentence import Sentence, Source
from zpar_py.data.text import unicode
from zpar_py.data.text.encoded import Encoded
from zpar_py.data.text.strings import Strings, split
from zpar_py.data.text.tokens import split_words
from zpar_py.formats.cells import cannot_hold, check_words, encoded, given, lacks, underscored
from zpar_py.formats.format import Format
from zpar_py.formats.io.streams import SPOILED, Lines, Part
from zpar_py.formats.lines import word_lines
from zpar_py.lazy import lazy_pattern

SEPARATORS = ("/", "_")  # the first wins a tie
MAX_LOOK_AHEAD = 100  # lines

# People's Daily: `19980101-01-001-002/m  [中国/ns  政府/n]nt`, in later editions `政府/n]/nt`.
_LINE_ID = lazy_pattern(r"\d{8}-\d\d-\d{3}-\d{3}/m")
_TAG_AND_BRACKET = lazy_pattern(r"/[A-Za-z0-9]+\]")
_GROUP_END = lazy_pattern(r"(.+/[A-Za-z0-9]+)((?:\]/?[A-Za-z]+)+)")


def read(file: Lines) -> Iterator[Sentence]:
    """One sentence for each line, with the tags in `xpos`."""
    for part, separator in _with_separators(file):
        yield from _read(part, separator)


def _read(file: Lines, separator: str) -> Iterator[Sentence]:
    for number, line in file.numbered():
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
        if not all(tags):
            words, tags = zip(*map(_split, tokens, repeat(separator)))
        if not (all(words) and all(tags)):
            token = next(token for token in tokens if not _is_tagged(token, separator))
            yield file.refuse(number, f"expected word{separator}TAG, found {token[:60]!r}")
            continue
        yield Sentence(list(words), xpos=given(list(tags)), _source=source)


def _split(token: str, separator: str) -> tuple[str, str]:
    """At the last separator that has something after it, so that the separator can be a tag."""
    word, _, tag = token[:-1].rpartition(separator)
    is_tag = not (tag and token.endswith(separator))
    return word, tag + token[-1] if is_tag else ""


def _is_tagged(token: str, separator: str) -> bool:
    return all(_split(token, separator))


def _with_separators(file: Lines) -> Iterator[tuple[Part, str]]:
    """The separator is the one that suits more tokens of the first line that tells."""
    separator, held = None, []
    for part in file.parts():
        separator = separator or _separator_in(part)
        held.append(part)
        if separator or file.pauses_after(file.n_lines):
            yield from zip(held, repeat(separator or SEPARATORS[0]))
            held = []
    yield from zip(held, repeat(SEPARATORS[0]))


def _separator_in(part: Part) -> str | None:
    for number, line in part.numbered():
        tokens = [] if line is SPOILED else split_words(line)
        suited = [sum(_is_tagged(token, mark) for token in tokens) for mark in SEPARATORS]
        if suited[0] != suited[1] or suited[0] < len(tokens) or number == MAX_LOOK_AHEAD:
            return SEPARATORS[suited.index(max(suited))]
    return None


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


def read_batches(file: Lines, backend: str) -> Iterator[Batch | list[Sentence]]:
    for part, separator in _with_separators(file):
        if found := _columns(Strings.of(part.lines), separator):
            words, bounds, tags = found
            columns = {layers.XPOS: Labels.of_strings(tags, backend)}
            source = Source(file.name, part.first, "tagged", separator, has_lone_tags=True)
            yield Batch.of_words(words, bounds, columns, backend).read_from(source, part.numbers())
        else:
            yield list(_read(part, separator))


def _columns(lines: Strings, separator: str) -> tuple[Strings, Ints, Strings] | None:
    """The words, the bounds of the lines, and the tags, if every token is just a word and a tag."""
    text = lines.text
    has_groups = "]" in text and _TAG_AND_BRACKET.search(text)
    if SPOILED in text or has_groups or ("/m" in text and _LINE_ID.search(text)):
        return None
    (_, starts, stops), bounds = split(lines)
    separators = np.append(NONE, np.flatnonzero(unicode.codes_of(text) == ord(separator)))
    last = separators.take(separators.searchsorted(stops) - 1)
    if ((last <= starts) | (last == stops - 1)).any():
        return None
    return Strings(text, starts, last), bounds, Strings(text, last + 1, stops)


def write(batch: Batch) -> bytes:
    """A line for each input, with the separator that each sentence was read with."""
    batch = word_lines.with_words(batch, "tagged")
    sizes, tags = sizes_of(batch.bounds), _tags(batch)
    sources = [batch.source] if batch.source else batch.objects(layers.SOURCE)
    kinds = [SEPARATORS.index(_separator_of(source)) for source in sources]
    in_use = [SEPARATORS[kind] for kind in set(kinds)]
    words = word_lines.without_spaces(batch, batch.words)
    names = list(map(underscored, tags.vocabulary.names))
    is_odd = tags.where(lambda t: split_words(t) != [t] or any(mark in t for mark in in_use))
    if not words or is_odd.any() or not tags.is_filled(batch.bounds).all():
        for sentence in batch.to_sentences():
            _check(sentence)
    marks = Encoded.of([mark.encode() for mark in SEPARATORS])
    cells = [
        encoded(batch, words or batch.words),
        marks.take(np.broadcast_to(np.array(kinds, np.int64), batch.size).repeat(sizes)),
        encoded(batch, Labels(Vocabulary(names), tags.numbers)),
    ]
    return word_lines.lines(batch, cells, batch.bounds)


def _tags(batch: Batch) -> Labels:
    """`Sentence.tags` of each sentence."""
    found = None
    for tags in filter(None, map(batch.labels, (layers.XPOS, layers.UPOS, layers.FEATS))):
        if found:
            tags = tags.replaced(
                found.is_filled(batch.bounds).repeat(sizes_of(batch.bounds)), found
            )
        if (found := tags).is_filled(batch.bounds).all():
            break
    return found or Labels.blank(batch.bounds[-1])


def _check(sentence: Sentence) -> None:
    """Check that the sentence would be read back as it is."""
    tags, separator = sentence.tags, _separator_of(sentence._source)
    if tags is None:
        raise lacks(sentence, "tagged", "tags")
    tokens = list(map(separator.join, zip(sentence.words, tags)))
    for word, tag, token in zip(sentence.words, tags, tokens):
        if (separator in tag and tag != separator) or not (word and tag):
            raise cannot_hold(sentence, "tagged", token)
    check_words(sentence, "tagged", tokens)


def _separator_of(source: Source | None) -> str:
    return "_" if source and source.pass_through == "_" else "/"


FORMAT = Format(
    "tagged",
    (".tagged", ".pos"),
    read,
    has_one_tag=True,
    read_batches=read_batches,
    new_batch_writer=lambda: write,
    omits=None,
)
