"""Checks the sentences that a user gives for training, and finds out what they hold."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from zpar_py.data import layers
from zpar_py.data.batch import Batch
from zpar_py.data.features import features_in
from zpar_py.data.layers import TAG_COLUMNS
from zpar_py.data.sentence import (
    BLANK,
    Sentence,
    check_layers,
    copy,
    flatten,
    layers_of,
    locate,
    overwrite,
)
from zpar_py.data.text.tokens import split_words
from zpar_py.engine.settings import check_choice, names_in
from zpar_py.errors import InputError, OnError
from zpar_py.files import StrPath
from zpar_py.formats.corpora import read_corpus
from zpar_py.model.model import Model
from zpar_py.model.stage import Stage
from zpar_py.tasks.base.recipe import Recipe
from zpar_py.tasks.base.running import Task
from zpar_py.tasks.base.teaching import Teaching
from zpar_py.tasks.registry import TASKS

Corpus = Iterable[Sentence | list[Sentence]] | StrPath


def sentences_of(
    corpus: Corpus, role: str, recipe: Recipe, takes_raw_text: bool, on_error: OnError | None
) -> list[Sentence]:
    """Copies, which training may write into."""
    if sentences := list(each_sentence_of(corpus, role, recipe, takes_raw_text, on_error)):
        return sentences
    raise InputError(f"the {role} data holds no sentences")


def each_sentence_of(
    corpus: Corpus, role: str, recipe: Recipe, takes_raw_text: bool, on_error: OnError | None
) -> Iterator[Sentence]:
    if isinstance(corpus, str | os.PathLike):
        corpus = read_corpus(os.fspath(corpus), recipe.formats.train, on_error=on_error)
    for sentence in flatten(corpus):
        try:
            if sentence.words or (takes_raw_text and split_words(sentence.text or "")):
                check_layers(sentence)
                sentence = recipe.as_gold(sentence)
                if on_error:  # or else the stage that trips over it will say so
                    recipe.check(sentence)
                yield compact(sentence)
            elif sentence.text and not sentence.text.isspace():
                raise InputError(f"{locate(sentence)}: {role} data needs words, not raw text")
        except InputError as error:
            if on_error is None:
                raise
            on_error(error)


def compact(sentence: Sentence) -> Sentence:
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
    run = parser._run(split_sentences=False)._replace(suppliers=parser._suppliers)
    found = list(flatten(run.pipe(inputs, threads)))
    for sentence, given in zip(found, sentences, strict=True):
        sentence.compressed, sentence.entities = given.compressed, given.entities
        for layer, values in layers_of(given):
            if layer not in (*layers.TAGS, *layers.ARCS):
                sentence.set(layer, values)
    return found


def tag_columns(
    recipe: Recipe,
    named: str | Sequence[str] | None,
    only: Sequence[str] | None,
    data: list[list[Sentence]],
    tuned: Sequence[Stage],
) -> tuple[str, ...]:
    """The tag columns to learn or to read. `tuned` has the stages of a model to fine-tune."""
    corpus = data[0]
    with_tags = [s.task for s in tuned if set(_tag_names(s.task)) & set(TAG_COLUMNS)]
    if not with_tags and recipe.can_gain(TASKS["tag"]):
        tuned = []
    if TASKS["tag"] in recipe.stages and with_tags and with_tags[0].name == "tag":
        # It fills in any column that the data lacks.
        return tuple(_same_columns(with_tags[0], named, data))
    if tuned:
        named = _same_columns(with_tags[-1] if with_tags else tuned[-1].task, named, data)
    elif named is None:
        named = [name for name in only or () if name in ("upos", "xpos")] or None
    filled = [name for name in TAG_COLUMNS if any(sentence.get(name) for sentence in corpus)]
    is_without = not (filled or named) or (bool(tuned) and not named)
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


def _tag_names(task: Task) -> list[str]:
    """A task that learned from data without tags has none, or only a blank one."""
    is_blank = not task.tagset or set(chain.from_iterable(task.tagset.tags)) <= {BLANK}
    return task.tagset.names if task.tagset and not is_blank else []


def _same_columns(
    task: Task, named: str | Sequence[str] | None, data: list[list[Sentence]]
) -> list[str]:
    """The tag columns of the task to fine-tune. Tags from a one-tag format move into them."""
    columns = _tag_names(task)
    if named is not None and set(names_in(named)) != set(columns):
        raise InputError(f"the model to fine-tune has the tags {','.join(columns)}")
    if task.tagset and columns:
        sentences = list(chain.from_iterable(data))
        task.tagset.name_lone_tags(batch := Batch.of(sentences))
        for sentence, changed in zip(sentences, batch.to_sentences()):
            overwrite(sentence, changed)
    return columns


def supplied_by(
    kinds: Sequence[type[Teaching]], tags: Sequence[str], corpus: list[Sentence]
) -> set[str]:
    """The layers that a model of these stages has for its templates, and the features in FEATS.

    Japanese text also supplies "kana", as its words often end where the script changes.
    """
    found = {*tags, *(layer.name for kind in kinds for layer in kind.supplies)}
    if "feats" in found:
        bundles = {bundle for sentence in corpus for bundle in sentence.feats or ()}
        found.update(*map(features_in, bundles))
    sample = ["".join(sentence.words) for sentence in corpus[:: len(corpus) // 100 + 1]]
    if 2 * sum(bool(re.search("[ぁ-ヿ]", text)) for text in sample) > len(sample):
        found.add("kana")
    return found
