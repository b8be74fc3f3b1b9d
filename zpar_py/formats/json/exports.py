"""Entities as annotation tools and data sets write them in JSON. The keys tell which tool."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

from zpar_py.data.sentence import Sentence
from zpar_py.data.text.tokens import split_words
from zpar_py.formats.json.json_layers import Malformed
from zpar_py.formats.json.json_reader import text_fault
from zpar_py.formats.spans import characters, span_tags
from zpar_py.formats.spans.characters import BadMark, Mark, code_points, crlf_as_one, utf16_units
from zpar_py.formats.user_rows import PREFIX, TEXT, Record, UserRow, named

LOOK_AHEAD = 50  # tokens, which show whether they are characters
TAGS = "ner_tags"
_SPAN_KEYS = ("label", "labels", "entities", "spans", "annotations")
_OUR_KEYS = ("words", f"{PREFIX}words", "compressed")


def as_record(value: Any) -> Any:
    """spaCy's pair of a text and its annotation as an object. Anything else stays as it is."""
    if type(value) is list and len(value) == 2 and type(value[0]) is str:
        annotation = {"entities": value[1]} if type(value[1]) is list else value[1]
        if type(annotation) is dict:
            return {TEXT: value[0], **annotation}
    return value


def marked_text_in(record: Record, warn: Callable[[str], None]) -> Sentence | None:
    """None if the record is no export. Its entities are None if nobody has marked them all."""
    if any(record.get(key) for key in _OUR_KEYS):
        return None
    if type(record.get("data")) is dict and {"annotations", "completions"} & record.keys():
        fields, items = record["data"], _label_studio_spans(record, warn)
    else:
        fields, items = record, _spans_in(record)
        is_prodigy = "answer" in record and bool({"tokens", "spans"} & record.keys())
        if items is None and not (is_prodigy or "annotation_id" in record):
            return None
        # Prodigy's interface `ner` asks about one span, and says nothing of the rest of the text.
        is_whole = record["answer"] == "accept" if is_prodigy else True
        items = (items or []) if is_whole and record.get("_view_id") != "ner" else None
    marks = list(chain.from_iterable(map(_marks, items or ())))
    if (text := _text_in(fields, marks)) is None:
        if marks or fields is not record:
            raise Malformed('cannot tell which text the spans are in; call its key "text"')
        return None
    if fault := text_fault(text):
        raise Malformed(f"the text {fault}")
    try:
        sentence = characters.marked_text(text, marks, _countings(record, marks))
    except BadMark as error:
        raise Malformed(error.args[1]) from None
    if items is None:
        sentence.entities = None
    return sentence


def _spans_in(record: Record) -> list[Any] | None:
    """Label Studio's short form has them under a name of the user's."""
    keys = record if "annotation_id" in record else _SPAN_KEYS
    lists = [record[key] for key in keys if type(record.get(key)) is list]
    found = [items for items in lists if any(map(_is_span, items))]
    return list(chain.from_iterable(found)) if found or (lists and not any(lists)) else None


def _is_span(item: Any) -> bool:
    if type(item) is dict:
        return bool({"start", "start_offset"} & item.keys() and {"label", "labels"} & item.keys())
    return type(item) is list and len(item) == 3 and [*map(type, item[::2])] == [int, str]


def _label_studio_spans(task: Record, warn: Callable[[str], None]) -> list[Any] | None:
    """Its predictions are a model's, and are not read."""
    annotations = _objects(task.get("annotations") or task.get("completions") or [])
    done = [each for each in annotations if not (each.get("was_cancelled") or each.get("skipped"))]
    done = [each for each in done if each.get("ground_truth")] or done
    if not done:
        return None
    if len(done) > 1:
        warn("a text has several annotations and no single ground truth, so its last is read")
    results = _objects(done[-1].get("result") or [])
    return [result.get("value") for result in results if result.get("type") == "labels"]


def _objects(value: Any) -> list[Record]:
    if type(value) is list and all(type(item) is dict for item in value):
        return value
    raise Malformed(f"expected a list of objects, as Label Studio writes, found {value!r:.60}")


def _marks(item: Any) -> list[Mark]:
    start = end = labels = quote = None
    if type(item) is list and len(item) == 3:
        start, end, labels = item[0], item[1], item[2:]
    elif type(item) is dict:
        start, end = (item.get(key, item.get(f"{key}_offset")) for key in ("start", "end"))
        labels, quote = item.get("labels", [item.get("label")]), item.get("text")
    are_names = type(labels) is list and all(type(x) is str and x.strip() for x in labels)
    if not (type(start) is int and type(end) is int and labels and are_names):
        raise Malformed(f"a span needs a start, an end and a label's name, unlike {item!r:.80}")
    quote = quote if type(quote) is str else None
    return [Mark(" ".join(split_words(label)), start, end, quote) for label in labels]


def _text_in(fields: Record, marks: Sequence[Mark]) -> str | None:
    """In Label Studio its key is the user's choice, and doccano has called it ``data``."""
    texts = {key: value for key, value in fields.items() if type(value) is str}
    if keys := named(texts, TEXT) or named(texts, "data"):
        return texts[keys[0]]
    for key in ("id", "annotator", "created_at", "updated_at"):
        texts.pop(key, None)
    found = {text for text in texts.values() if all((m.quote or "") in text for m in marks)}
    return found.pop() if len(found) == 1 else None


def _countings(record: Record, marks: Sequence[Mark]) -> list[characters.Counting]:
    """doccano counts as JavaScript does, though programs that imitate its files seldom do."""
    if marks and all(mark.quote for mark in marks):
        return [code_points, utf16_units, crlf_as_one]
    is_doccano = "Comments" in record or {"id", "relations"} <= record.keys()
    return [utf16_units, code_points] if is_doccano else [code_points, utf16_units]


def tagged_tokens_in(record: Record, names: Sequence[str]) -> Sentence | None:
    """``tokens`` with ``ner_tags``, as Hugging Face's data sets have them."""
    if TAGS not in record or "tokens" not in record or any(record.get(k) for k in _OUR_KEYS):
        return None
    tokens, tags = record["tokens"], record[TAGS]
    if not (type(tokens) is list and all(type(token) is str for token in tokens)):
        raise Malformed('"tokens" must be a list of strings')
    if not (type(tags) is list and len(tags) == len(tokens)):
        raise Malformed(f'"{TAGS}" must have a tag for each of the {len(tokens)} tokens')
    tags = [_tag_name(tag, names) for tag in tags]
    are_bare = bool(span_tags.are_bare(names or tags))
    if fault := span_tags.fault_in(tags, are_bare):
        raise Malformed(fault[1])
    entities = span_tags.spans_of(span_tags.with_letters(tags) if are_bare else tags)
    if not characters.drop_spaces(sentence := Sentence(tokens, entities=entities)):
        raise Malformed("an entity covers only whitespace")
    return sentence


def _tag_name(tag: Any, names: Sequence[str]) -> str:
    if type(tag) is str:
        return tag
    if type(tag) is int and 0 <= tag < len(names):
        return names[tag]
    if names:
        raise Malformed(f"the tag {tag!r:.60} is no number from 0 to {len(names) - 1}, of --labels")
    advice = "name them in order, as in --labels O,B-PER,I-PER (labels= of read, in Python)"
    raise Malformed(f'"{TAGS}" has numbers; {advice}')


def noting_characters(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    """The same, with their texts if the file's tokens turn out to be characters."""
    seen, words = [], []
    for sentence in sentences:
        seen.append(sentence)
        words += sentence.words
        if len(words) >= LOOK_AHEAD or not (_tokens_of(sentence) or sentence.error):
            break
    are_characters = characters.are_characters(words)
    for sentence in chain(seen, sentences):
        if are_characters and sentence._source and (tokens := _tokens_of(sentence)):
            sentence.text = "".join(tokens)
            sentence._source = sentence._source._replace(words_are="characters")
        yield sentence


def _tokens_of(sentence: Sentence) -> list[str] | None:
    row = sentence._source and sentence._source.pass_through
    return row.cells["tokens"] if isinstance(row, UserRow) and TAGS in row.ours else None
