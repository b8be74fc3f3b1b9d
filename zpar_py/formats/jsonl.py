"""JSON Lines: one flat object for each line of input, however many sentences it holds."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from zpar_py.data import layers
from zpar_py.data.grammar.dependencies import dependencies
from zpar_py.data.layers import Layer, as_layer
from zpar_py.data.sentence import WHITESPACE, Result, Sentence, Source, check_layers, layers_of
from zpar_py.errors import InputError
from zpar_py.formats import alternatives, json_layers
from zpar_py.formats.columns import sentences_of
from zpar_py.formats.format import Format
from zpar_py.formats.json_layers import Malformed, is_table, joined
from zpar_py.formats.streams import Lines
from zpar_py.formats.text import join_texts

Record = dict[str, Any]

_ALWAYS_OURS = frozenset(["text", "words", "offsets", "tags", "multiwords", "sentences"])
_STRICT = (*layers.TAGS, *layers.ARCS)  # any other built-in layer's key may also be a user's own
_KEYS = {layers.TREE: "phrases"}
_encode = json.JSONEncoder(ensure_ascii=False).encode


class PassThrough(NamedTuple):
    """The parts of an object that `Sentence` has no place for."""

    other_keys: Record
    continued: bool  # whether another sentence of the same line follows


def read(file: Lines) -> Iterator[Sentence]:
    """One sentence for each line, or as many as its ``sentences`` lists."""
    for number, line in file.numbered():
        if not line.strip(WHITESPACE):
            yield Sentence([], _source=Source(file.name, number, "jsonl"))
            continue
        try:
            record = _load(line)
            sentences = _sentences(record)
            _take_layers(record, sentences, file.layers)
        except Malformed as error:
            yield file.refuse(number, str(error))
            continue
        other_keys = {key: value for key, value in record.items() if key not in _ALWAYS_OURS}
        for sentence in sentences:
            rest = PassThrough(other_keys, continued=sentence is not sentences[-1])
            sentence._source = Source(file.name, number, "jsonl", rest)
            yield sentence


def _load(line: str) -> Record:
    try:
        record = json.loads(line)
        if "\\ud" in line or "\\uD" in line:
            _encode(record).encode()
    except json.JSONDecodeError as error:
        raise Malformed(f"bad JSON at column {error.colno}: {error.msg}") from None
    except UnicodeEncodeError:
        raise Malformed("a \\u escape stands for half of a surrogate pair") from None
    except (ValueError, RecursionError):
        raise Malformed("the JSON has too long a number or is nested too deeply") from None
    if not isinstance(record, dict) or (record.get("text") is None and record.get("words") is None):
        raise Malformed('expected a JSON object with "text" or "words"')
    return record


def _sentences(record: Record) -> list[Sentence]:
    """With their words and their text, but no annotation."""
    words, text = record.get("words"), record.get("text")
    if not (
        words is None or (type(words) is list and set(map(type, words)) <= {str} and all(words))
    ):
        raise Malformed('"words" must be a list of strings, none of them empty')
    if not isinstance(text, str | None):
        raise Malformed('"text" must be a string')
    whole, spans = Sentence(words or [], text=text), record.get("sentences")
    whole.multiwords = _multiwords(record.get("multiwords"), len(whole))
    if spans is not None and (spans != [] or whole.words):
        return _divided(whole, spans)
    if isinstance(record.get("compressed"), str):
        whole.compressed = record["compressed"]
    return [whole]


def _multiwords(rows: Any, n_words: int) -> list[tuple[int, int, str]] | None:
    if rows is None:
        return None
    if not is_table(rows, (int, int, str)):
        raise Malformed('"multiwords" must be a list of [first, stop, form]')
    position = 0
    for first, stop, form in rows:
        if not (position <= first < stop - 1 < n_words and form):
            raise Malformed(
                f"the multi-word token {[first, stop, form]} must have a form "
                "and cover two or more words after the one before"
            )
        position = stop
    return list(map(tuple, rows)) or None


def _divided(whole: Sentence, spans: Any) -> list[Sentence]:
    if not (
        is_table(spans, (int, int))
        and [first for first, _ in spans] + [len(whole)] == [0] + [stop for _, stop in spans]
        and all(first < stop for first, stop in spans)
    ):
        raise Malformed('"sentences" must be [first, stop] pairs that cover the words in order')

    opening = {first: (first, stop, form) for first, stop, form in whole.multiwords or ()}
    sentences = []
    for first, stop in spans:
        inside = [opening[i] for i in range(first, stop) if i in opening]
        if inside and inside[-1][1] > stop:
            raise Malformed(f"a multi-word token leaves the sentence {[first, stop]}")
        multiwords = [(a - first, b - first, form) for a, b, form in inside]
        sentences.append(Sentence(whole.words[first:stop], multiwords=multiwords or None))

    if whole.text is not None:
        try:
            offsets = whole.offsets or []
        except InputError:
            raise Malformed('"words" must occur in "text", in order') from None
        cuts = [0, *(offsets[first][0] for first, _ in spans[1:]), len(whole.text)]
        for sentence, (start, end) in zip(sentences, pairwise(cuts)):
            sentence.text, sentence.start = whole.text[start:end], start
    return sentences


def _take_layers(record: Record, sentences: list[Sentence], expected: Sequence[Layer]) -> None:
    """Move the annotation from `record` to the sentences."""
    if record.get("tags") is not None:
        if record.get("xpos") is not None:
            raise Malformed('"tags" is another name for "xpos"; give only one of them')
        record["xpos"] = record["tags"]
    strict = [*_STRICT, *expected, *_take_declared(record)]
    for layer in sorted({*layers.ANNOTATION, *strict}, key=lambda own: (own.kind == "link", own)):
        key = _KEYS.get(layer, layer.name)
        if record.get(key) is None or not (sentences[0].words or layer in strict):
            if layer in _STRICT:
                record.pop(key, None)
            continue
        try:
            values = _with_heads(record) if layer == layers.TREE else record[key]
            json_layers.check(layer, key, values, sum(map(len, sentences)))
            shares = json_layers.shared_out(sentences, layer, key, values)
        except Malformed:
            if layer in strict:
                raise
            continue  # the key is the user's own
        for sentence, share in zip(sentences, shares):
            sentence.set(layer, share)
        for taken in (key, "phrase_heads", "dependencies") if layer == layers.TREE else (key,):
            record.pop(taken, None)


def _take_declared(record: Record) -> list[Layer]:
    """The layers that ``layers`` declares, unless that key is the user's own."""
    kinds = record.get("layers")
    if not (isinstance(kinds, dict) and kinds and set(map(type, kinds.values())) == {str}):
        return []
    try:
        declared = [as_layer(Layer(name, *kinds[name].split(" over ", 1))) for name in kinds]
    except InputError:
        return []
    del record["layers"]
    return declared


def _with_heads(record: Record) -> Any:
    items, heads = record["phrases"], record.get("phrase_heads")
    if not (is_table(items, (str, int, int)) and type(heads) is list and len(heads) == len(items)):
        return items
    return [item if head is None else [*item, head] for item, head in zip(items, heads)]


def rejoin(results: Iterable[Result]) -> Iterator[list[Sentence]]:
    """Each result as a list, and as one again the sentences that `read` took from one line."""
    held: list[Sentence] = []
    held_line = None
    for sentences in map(sentences_of, results):
        source = sentences[-1]._source if sentences else None
        if held and not (source and source[:2] == held_line):
            yield held
            held = []
        if (
            source
            and isinstance(source.pass_through, PassThrough)
            and source.pass_through.continued
        ):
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
    rest = sentences[0]._source.pass_through if sentences and sentences[0]._source else None
    record = dict(rest.other_keys) if isinstance(rest, PassThrough) else {}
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


def _offsets(sentence: Sentence, start: int) -> list[tuple[int, int]]:
    """The offsets of the words when the sentence's text begins at `start`."""
    offsets, shift = sentence.offsets or [], start - sentence.start
    return [(begin + shift, end + shift) for begin, end in offsets] if shift else offsets


def _annotation(sentences: list[Sentence]) -> Record:
    for sentence in sentences:
        check_layers(sentence)
    present = dict.fromkeys(layer for sentence in sentences for layer, _ in layers_of(sentence))
    record: Record = {layer.name: joined(sentences, layer) for layer in _STRICT if layer in present}
    spans = list(pairwise(accumulate(map(len, sentences), initial=0)))
    multiwords = [
        (a + first, b + first, form)
        for sentence, (first, _) in zip(sentences, spans)
        for a, b, form in sentence.multiwords or ()
    ]
    if multiwords:
        record["multiwords"] = multiwords
    if len(sentences) > 1:
        record["sentences"] = spans
    for layer in present:
        if layer not in (*_STRICT, layers.TREE):
            record[layer.name] = joined(sentences, layer)
    if len(sentences) == 1 and sentences[0].compressed is not None:
        record["compressed"] = sentences[0].compressed
    if layers.TREE in present:
        record |= _phrases(sentences, [first for first, _ in spans])
    if own := [layer for layer in present if layer not in layers.ANNOTATION]:
        record["layers"] = {layer.name: _declaration(layer) for layer in own}
    return record


def _phrases(sentences: list[Sentence], firsts: list[int]) -> Record:
    items = joined(sentences, layers.TREE)
    record: Record = {"phrases": [item[:3] for item in items]}
    if any(len(item) > 3 for item in items):
        record["phrase_heads"] = [item[3] if len(item) > 3 else None for item in items]
    if derived := [(s, first) for s, first in zip(sentences, firsts) if s.tree and s.categories]:
        record["dependencies"] = [
            (head + first, category, slot, argument + first)
            for sentence, first in derived
            for head, category, slot, argument in sorted(dependencies(sentence))
        ]
    return record


def _declaration(layer: Layer) -> str:
    return layer.kind if layer.over == layers.WORDS.name else f"{layer.kind} over {layer.over}"


FORMAT = Format("jsonl", (".jsonl",), read, lambda: write, holds=None)
