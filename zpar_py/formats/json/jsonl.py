"""JSON Lines: one flat object for each line of input, however many sentences it holds."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial

from zpar_py.data.sentence import Result, Sentence, Source, many
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.formats.cells import sentences_of
from zpar_py.formats.format import Format
from zpar_py.formats.io.streams import MAX_RECORD_LENGTH, SPOILED, Lines
from zpar_py.formats.json import exports
from zpar_py.formats.json.json_layers import Malformed
from zpar_py.formats.json.json_reader import sentences_in
from zpar_py.formats.json.json_writer import Writer, encode
from zpar_py.formats.user_rows import TEXT, Record, UserRow, column_fault, named


def read(file: Lines) -> Iterator[Sentence]:
    """One sentence for each line, or as many as its ``sentences`` lists."""
    return exports.noting_characters(_read(file))


def _read(file: Lines) -> Iterator[Sentence]:
    """In the user's own records, one may lack the text if others near it or before it have it."""
    file.limit, has_texts = MAX_RECORD_LENGTH, False
    for part in file.parts():
        if file.text_column and not has_texts:
            has_texts = any(_has_key(line, file.text_column) for line in part.lines)
        for number, line in part.numbered():
            yield from _read_line(file, number, line, has_texts)


def _has_key(line: str, key: str) -> bool:
    with suppress(Malformed):
        return bool(named(_load(line), key))
    return False


def _read_line(file: Lines, number: int, line: str, may_lack_text: bool) -> list[Sentence]:
    source = Source(file.name, number, "jsonl")
    if not line.strip(WHITESPACE):
        return [Sentence([], _source=source)]
    try:
        record = _load(line)
    except Malformed as error:
        return with_row([file.refuse(number, str(error))], source, {}, TEXT, ())
    return read_record(file, source, record, may_lack_text)


def read_record(file: Lines, source: Source, record: Record, may_lack_text: bool) -> list[Sentence]:
    try:
        if not file.text_column and (found := _read_export(file, source, record)):
            return found
        text_key = _text_key(record, file.text_column, may_lack_text)
        sentences, ours = sentences_in(record, text_key, file.layers, not file.text_column)
    except Malformed as error:
        sentences, ours, text_key = [file.refuse(source.line, str(error))], set(), TEXT
    return with_row(sentences, source, record, text_key, ours)


def _read_export(file: Lines, source: Source, record: Record) -> list[Sentence] | None:
    if (sentence := exports.tagged_tokens_in(record, file.tag_names)) is not None:
        return with_row([sentence], source, record, TEXT, ("tokens", exports.TAGS))
    sentence = exports.marked_text_in(record, partial(file.warn_once, source.line))
    if sentence is None:
        return None
    return with_row([sentence], source._replace(words_are="pieces"), record, TEXT, ())


def with_row(
    sentences: list[Sentence], source: Source, record: Record, text_key: str, ours: Collection[str]
) -> list[Sentence]:
    for sentence in sentences:
        row = UserRow(record, text_key, ours, continued=sentence is not sentences[-1])
        sentence._source = source._replace(pass_through=row)
    return sentences


def _load(line: str) -> Record:
    if line is SPOILED:
        raise Malformed
    try:
        record = exports.as_record(json.loads(line))
        if "\\ud" in line or "\\uD" in line:
            encode(record).encode()
    except json.JSONDecodeError as error:
        raise Malformed(f"bad JSON at column {error.colno}: {error.msg}") from None
    except UnicodeEncodeError:
        raise Malformed("a \\u escape stands for half of a surrogate pair") from None
    except (ValueError, RecursionError):
        raise Malformed("the JSON has too long a number or is nested too deeply") from None
    if not isinstance(record, dict):
        raise Malformed("expected a JSON object on each line")
    return record


def _text_key(record: Record, text_column: str | None, may_lack_text: bool) -> str:
    wanted = text_column or TEXT
    found = [wanted] if wanted in record else named(record, wanted)
    if len(found) == 1:
        return found[0]
    if not found and (may_lack_text or (wanted == TEXT and record.get("words") is not None)):
        return wanted
    if text_column or found:
        raise Malformed(column_fault(record, wanted))
    raise Malformed('expected a JSON object with "text" or "words"')


def rejoin(results: Iterable[Result]) -> Iterator[list[Sentence]]:
    """Each result as a list, and as one again the sentences that `read` took from one line."""
    held: list[Sentence] = []
    held_line = None
    for sentences in map(sentences_of, many(results)):
        source = sentences[-1]._source if sentences else None
        if held and not (source and source[:2] == held_line):
            yield held
            held = []
        if source and isinstance(source.pass_through, UserRow) and source.pass_through.continued:
            held += sentences
            held_line = source[:2]
        else:
            yield held + sentences if held else sentences
            held = []
    if held:
        yield held


FORMAT = Format("jsonl", (".jsonl", ".ndjson"), read, holds=None, new_batch_writer=Writer)
