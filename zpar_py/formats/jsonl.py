"""JSON Lines: one flat object for each line of input, however many sentences it holds."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from zpar_py.data.grammar import phrases
from zpar_py.data.grammar.dependencies import dependencies
from zpar_py.data.sentence import BLANK, TAG_COLUMNS, WHITESPACE, Sentence, Source, check_lengths
from zpar_py.errors import InputError
from zpar_py.formats import alternatives
from zpar_py.formats.columns import Result, given, sentences_of
from zpar_py.formats.streams import Lines
from zpar_py.formats.text import join_texts

Record = dict[str, Any]

STRING_COLUMNS = (*TAG_COLUMNS, "labels")
KEYS = frozenset(
    ["text", "words", "offsets", *STRING_COLUMNS, "tags", "heads", "multiwords", "sentences"]
)

_encode = json.JSONEncoder(ensure_ascii=False).encode


class Kept(NamedTuple):
    """The parts of an object that `Sentence` has no place for."""

    other_keys: Record
    continued: bool  # whether another sentence of the same line follows


class _Malformed(Exception):
    """What is wrong with an object; `read` adds where."""


def read(file: Lines) -> Iterator[Sentence]:
    """One sentence for each line, or as many as its ``sentences`` lists."""
    for number, line in file.numbered():
        source = Source(file.name, number, "jsonl")
        if not line.strip(WHITESPACE):
            yield Sentence([], _source=source)
            continue
        try:
            record = _load(line)
            sentences = _split(_sentence(record), record.get("sentences"))
        except _Malformed as error:
            yield file.refuse(number, str(error))
            continue
        other_keys = {key: value for key, value in record.items() if key not in KEYS}
        for sentence in sentences:
            sentence._source = source._replace(kept=Kept(other_keys, sentence is not sentences[-1]))
            yield sentence


def _load(line: str) -> Record:
    try:
        record = json.loads(line)
        if "\\ud" in line or "\\uD" in line:
            _encode(record).encode()
    except json.JSONDecodeError as error:
        raise _Malformed(f"bad JSON at column {error.colno}: {error.msg}") from None
    except UnicodeEncodeError:
        raise _Malformed("a \\u escape stands for half of a surrogate pair") from None
    except (ValueError, RecursionError):
        raise _Malformed("the JSON has too long a number or is nested too deeply") from None
    if not isinstance(record, dict) or (record.get("text") is None and record.get("words") is None):
        raise _Malformed('expected a JSON object with "text" or "words"')
    return record


def _sentence(record: Record) -> Sentence:
    """The whole object as one sentence."""
    sentence = Sentence(_strings(record, "words") or [], text=record.get("text"))
    n_words = len(sentence.words)
    if not isinstance(sentence.text, str | None):
        raise _Malformed('"text" must be a string')
    if record.get("tags") is not None and record.get("xpos") is not None:
        raise _Malformed('"tags" is another name for "xpos"; give only one of them')
    for key in (*STRING_COLUMNS, "tags"):
        if (column := _strings(record, key)) is not None:
            if len(column) != n_words:
                raise _Malformed(f'"{key}" has {len(column)} values for {n_words} words')
            if "\t" in "".join(column):
                raise _Malformed(f'a value in "{key}" holds a tab')
            setattr(sentence, "xpos" if key == "tags" else key, given(column))
    if isinstance(record.get("compressed"), str):
        sentence.compressed = record["compressed"]
    sentence.heads = _heads(record.get("heads"), n_words)
    sentence.multiwords = _multiwords(record.get("multiwords"), n_words)
    return sentence


def _strings(record: Record, key: str) -> list[str] | None:
    column = record.get(key)
    if column is None or (type(column) is list and set(map(type, column)) <= {str} and all(column)):
        return column
    raise _Malformed(f'"{key}" must be a list of strings, none of them empty')


def _heads(heads: object, n_words: int) -> list[int | None] | None:
    if heads is None:
        return None
    if not isinstance(heads, list) or len(heads) != n_words:
        raise _Malformed(f'"heads" must be a list with a value for each of the {n_words} words')
    for head in heads:
        if head is not None and not (type(head) is int and 0 <= head <= n_words):
            raise _Malformed(f"a head must be null or a number from 0 to {n_words}, not {head!r}")
    return heads if heads.count(None) < n_words else None


def _is_table(rows: object, *types: type) -> bool:
    return isinstance(rows, list) and all(
        isinstance(row, list) and tuple(map(type, row)) == types for row in rows
    )


def _multiwords(rows: Any, n_words: int) -> list[tuple[int, int, str]] | None:
    if rows is None:
        return None
    if not _is_table(rows, int, int, str):
        raise _Malformed('"multiwords" must be a list of [first, stop, form]')
    position = 0
    for first, stop, form in rows:
        if not (position <= first < stop - 1 < n_words and form):
            raise _Malformed(
                f"the multi-word token {[first, stop, form]} must have a form "
                "and cover two or more words after the one before"
            )
        position = stop
    return list(map(tuple, rows)) or None


def _split(whole: Sentence, spans: Any) -> list[Sentence]:
    """Undo `_analysis` for an object of several sentences."""
    if spans is None or (spans == [] and not whole.words):
        return [whole]
    if not (
        _is_table(spans, int, int)
        and [first for first, _ in spans] + [len(whole)] == [0] + [stop for _, stop in spans]
        and all(first < stop for first, stop in spans)
    ):
        raise _Malformed('"sentences" must be [first, stop] pairs that cover the words in order')

    opening = {first: (first, stop, form) for first, stop, form in whole.multiwords or ()}
    sentences = []
    for first, stop in spans:
        sentence = Sentence(whole.words[first:stop])
        for key in STRING_COLUMNS:
            setattr(sentence, key, given((getattr(whole, key) or [])[first:stop]))
        heads = (whole.heads or [])[first:stop]
        inside = [opening[i] for i in range(first, stop) if i in opening]
        if any(h and not first < h <= stop for h in heads) or (inside and inside[-1][1] > stop):
            raise _Malformed(f"a head or multi-word token leaves the sentence {[first, stop]}")
        if heads.count(None) < len(heads):
            sentence.heads = [head and head - first for head in heads]
        sentence.multiwords = [(a - first, b - first, form) for a, b, form in inside] or None
        sentences.append(sentence)

    if whole.text is not None:
        try:
            offsets = whole.offsets or []
        except InputError:
            raise _Malformed('"words" must occur in "text", in order') from None
        cuts = [0, *(offsets[first][0] for first, _ in spans[1:]), len(whole.text)]
        for sentence, (start, end) in zip(sentences, pairwise(cuts)):
            sentence.text, sentence.start = whole.text[start:end], start
    return sentences


def rejoin(results: Iterable[Result]) -> Iterator[list[Sentence]]:
    """Each result as a list, and as one again the sentences that `read` took from one line."""
    held: list[Sentence] = []
    held_line = None
    for sentences in map(sentences_of, results):
        source = sentences[-1]._source if sentences else None
        if held and not (source and source[:2] == held_line):
            yield held
            held = []
        if source and isinstance(source.kept, Kept) and source.kept.continued:
            held += sentences
            held_line = source[:2]
        else:
            yield held + sentences if held else sentences
            held = []
    if held:
        yield held


def write(sentences: list[Sentence]) -> str:
    """One object, for an empty result too: a blank line is not JSON."""
    line = _encode(_record(sentences))
    # JSON allows these three bare, but many programs take them for line breaks.
    for character in "\x85\u2028\u2029":
        if character in line:
            line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"


def _record(sentences: list[Sentence]) -> Record:
    kept = sentences[0]._source.kept if sentences and sentences[0]._source else None
    record = dict(kept.other_keys) if isinstance(kept, Kept) else {}
    record |= _analysis(sentences)
    if sentences and sentences[0].error:
        record["error"] = sentences[0].error
    if any(sentence.confidence for sentence in sentences):
        record["confidence"] = [value for s in sentences for value in s.confidence or ()]
    if any(sentence.nbest is not None for sentence in sentences):
        ranked = alternatives.of_input(sentences)
        record["nbest"] = [{"score": score, **_analysis(analysis)} for score, analysis in ranked]
        for analysis in record["nbest"]:
            analysis.pop("text", None)
    return record


def _analysis(sentences: list[Sentence]) -> Record:
    record: Record = {}
    has_text = all(sentence.text is not None for sentence in sentences)
    if has_text:
        record["text"], starts = join_texts(sentences)
        if record["text"].strip(WHITESPACE) and not any(sentences):
            return record  # raw text, whose words are not known
    record["words"] = [word for sentence in sentences for word in sentence.words]
    if has_text:
        record["offsets"] = [
            span for s, start in zip(sentences, starts) for span in _offsets(s, start)
        ]
    return record | _annotation([sentence for sentence in sentences if sentence.words])


def _structure(sentence: Sentence) -> Record:
    """What the parsers of phrases and the compressor add. Only "compressed" is read back."""
    record = {key: getattr(sentence, key) for key in ("categories", "kept", "compressed")}
    if sentence.tree:
        nodes = phrases.spans(phrases.check(sentence))
        record["phrases"] = [(node.label, *span) for node, *span in nodes if node.n_children]
    if sentence.tree and sentence.categories:
        record["dependencies"] = sorted(dependencies(sentence))
    return {key: value for key, value in record.items() if value is not None}


def _offsets(sentence: Sentence, start: int) -> list[tuple[int, int]]:
    """The offsets of the words when the sentence's text begins at `start`."""
    offsets, shift = sentence.offsets or [], start - sentence.start
    return [(begin + shift, end + shift) for begin, end in offsets] if shift else offsets


def _annotation(sentences: list[Sentence]) -> Record:
    """The columns end to end, with words numbered across all the sentences."""
    record: Record = {}
    for sentence in sentences:
        check_lengths(sentence)
    spans = list(pairwise(accumulate(map(len, sentences), initial=0)))
    for key in (*TAG_COLUMNS, "heads", "labels"):
        if not any(getattr(sentence, key) for sentence in sentences):
            continue
        record[key] = column = []
        for sentence, (first, stop) in zip(sentences, spans):
            if key == "heads":
                column += [h and h + first for h in sentence.heads or [None] * (stop - first)]
            else:
                column += getattr(sentence, key) or [BLANK] * (stop - first)
    multiwords = [
        (a + first, b + first, form)
        for sentence, (first, _) in zip(sentences, spans)
        for a, b, form in sentence.multiwords or ()
    ]
    if multiwords:
        record["multiwords"] = multiwords
    if len(sentences) > 1:
        record["sentences"] = spans
    elif sentences:
        record |= _structure(sentences[0])
    return record
