"""Trains the stages of a pipeline, each on input like that which it will meet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from zpar_py.data.sentence import WHITESPACE, Sentence, tokens
from zpar_py.data.unicode import is_unspaced
from zpar_py.formats.conll import spaces_after, starts_paragraph
from zpar_py.model.stage import Stage
from zpar_py.tasks.base import Options
from zpar_py.tasks.parse.task import Parse
from zpar_py.tasks.segment.task import Segment
from zpar_py.tasks.split import task as split
from zpar_py.tasks.split.task import Split
from zpar_py.tasks.tag.task import Tag
from zpar_py.training.chains import retagged, with_own_tags
from zpar_py.training.loop import Trainer


def train_pipeline(
    trainer: Trainer, corpus: list[Sentence], dev: list[Sentence], options: Options
) -> list[Stage]:
    # The parser's checks come first: they are the likeliest to fail, and it is trained last.
    parse, trees = Parse.prepare(corpus, options)
    tag, tagged = Tag.prepare(corpus, options)
    trainer.check(tag, parse)

    passages, dev_passages = list(_passages(corpus)), list(_passages(dev))
    dev_pieces = [Sentence(passage.words, text=passage.text) for passage in dev_passages]
    segmenter = trainer.fit(*Segment.prepare(passages, options), dev_pieces)
    dev_marks = [replace(passage, feats=None) for passage in dev_passages]
    splitter = trainer.fit(*Split.prepare(passages, options), dev_marks)
    tagger = trainer.fit(tag, tagged, dev)

    parser = trainer.fit(parse, with_own_tags(trainer, tag, trees), retagged(tagger, dev))
    return [segmenter, splitter, tagger, parser]


def _text(sentence: Sentence) -> str:
    """The sentence's text, or else the likeliest one."""
    if sentence.text is not None:
        return sentence.text.strip(WHITESPACE)
    forms, spaces = [form for _, _, form in tokens(sentence)], spaces_after(sentence)
    if all(spaces) and is_unspaced("".join(forms)):
        return "".join(forms)
    return "".join(form + " " * space for form, space in zip(forms, spaces)).strip(WHITESPACE)


def running_text(sentences: list[Sentence]) -> str:
    """The text of neighbouring sentences, with what likeliest lay between them."""
    text = ""
    for sentence in sentences:
        touches = not spaces_after(sentence)[-1] or (
            sentence.text is None and is_unspaced(_text(sentence))
        )
        text += _text(sentence) + " " * (not touches)
    return text


def _passages(corpus: list[Sentence]) -> Iterator[Sentence]:
    """Each two neighbours in a paragraph, and each sentence that is a paragraph by itself.

    They show every sentence end, and the perceptron learns far more from them than from whole
    paragraphs, which get only one update each.
    """
    starts = [i for i, sentence in enumerate(corpus) if i == 0 or starts_paragraph(sentence)]
    for first, stop in pairwise([*starts, len(corpus)]):
        for i in range(first, max(stop - 1, first + 1)):
            pair = corpus[i : min(i + 2, stop)]
            yield split.join(pair, running_text(pair))
