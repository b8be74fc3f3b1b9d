"""Checks the sentences that a user gives for training, and finds out what they hold."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from zpar_py.data import layers
from zpar_py.data.batch import Batch
from zpar_py.data.layers import TAG_COLUMNS
from zpar_py.data.sentence import (
    Sentence,
    check_layers,
    copy,
    flatten,
    layers_of,
    locate,
    split_words,
)
from zpar_py.engine.settings import check_choice, names_in
from zpar_py.errors import InputError
from zpar_py.model.model import Model
from zpar_py.tasks.recipe import Recipe
from zpar_py.tasks.task import Task

Corpus = Iterable[Sentence | list[Sentence]]


def sentences_of(corpus: Corpus, role: str, takes_raw_text: bool) -> list[Sentence]:
    """Copies, which training may write into."""
    sentences = []
    for sentence in flatten(corpus):
        if sentence.words or (takes_raw_text and split_words(sentence.text or "")):
            check_layers(sentence)
            sentences.append(_compact(sentence))
        elif sentence.text and not sentence.text.isspace():
            raise InputError(f"{locate(sentence)}: {role} data needs words, not raw text")
    if not sentences:
        raise InputError(f"the {role} data holds no sentences")
    return sentences


def _compact(sentence: Sentence) -> Sentence:
    """A copy whose strings are shared with other sentences, which saves much memory."""
    sentence = copy(sentence)
    for layer in (layers.WORDS, *layers.TAGS, layers.LABELS):
        if values := sentence.get(layer):
            sentence.set(layer, list(map(sys.intern, map(str, values))))
    return sentence


def annotated_by(parser: Model, sentences: list[Sentence], threads: int) -> list[Sentence]:
    """The sentences with what `parser` makes of their words, and with their own other layers.

    The tags of a one-tag format are dropped first, as they may be of a tag set unknown to it.
    """
    inputs = [
        replace(s, xpos=None) if s._source and s._source.has_lone_tags else s for s in sentences
    ]
    found = list(flatten(parser.pipe(inputs, split_sentences=False, threads=threads)))
    for sentence, given in zip(found, sentences, strict=True):
        sentence.compressed = given.compressed
        for layer, values in layers_of(given):
            if layer not in (*layers.TAGS, *layers.ARCS):
                sentence.set(layer, values)
    return found


def tag_columns(
    recipe: Recipe,
    named: str | Sequence[str] | None,
    data: list[list[Sentence]],
    tuned: Task | None,
) -> tuple[str, ...]:
    """The tag columns to learn or to read. `tuned` is the last task of a model to fine-tune."""
    corpus = data[0]
    if tuned is not None:
        named = _same_columns(tuned, named, data)
    filled = [name for name in TAG_COLUMNS if any(sentence.get(name) for sentence in corpus)]
    is_without = not filled or (tuned is not None and not named)
    if recipe.tags == "unused" or (recipe.tags == "optional" and is_without):
        return ()
    columns = [name for name in filled if name != "feats"] if named is None else names_in(named)
    for name in columns:
        check_choice("tag column", name, TAG_COLUMNS)
    if not columns or not set(columns) <= set(filled):
        missing = " or ".join(sorted(set(columns) - set(filled)) or ["upos", "xpos"])
        has = f"; it has {' and '.join(filled)}" if filled else ""
        raise InputError(f"{locate(corpus[0])}: the training data has no {missing} tags{has}")
    return tuple(name for name in TAG_COLUMNS if name in columns)


def _same_columns(
    task: Task, named: str | Sequence[str] | None, data: list[list[Sentence]]
) -> list[str]:
    """The tag columns of the task to fine-tune. Tags from a one-tag format move into them."""
    columns = task.tagset.names if task.tagset else []
    if named is not None and set(names_in(named)) != set(columns):
        raise InputError(f"the model to fine-tune has the tags {','.join(columns)}")
    if task.tagset:
        task.tagset.name_lone_tags(batch := Batch.of(list(chain.from_iterable(data))))
        batch.sentences()
    return columns
