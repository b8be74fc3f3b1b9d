"""Trains the stages of a pipeline, each on input like that which it will meet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from zpar_py.columns.unicode import is_unspaced
from zpar_py.formats.conll import spaces_after, starts_paragraph
from zpar_py.sentence import WHITESPACE, Sentence, tokens
from zpar_py.stage import Stage
from zpar_py.tasks import Guide, Options, Parse, Segment, Split, Tag, split
from zpar_py.training.loop import Trainer, bare

N_FOLDS = 4


def train_pipeline(
    trainer: Trainer, corpus: list[Sentence], dev: list[Sentence], options: Options
) -> list[Stage]:
    # The parser's checks come first: they are the likeliest to fail, and it is trained last.
    parse, trees = Parse.prepare(corpus, options)
    tag, tagged = Tag.prepare(corpus, options)

    passages, dev_passages = list(_passages(corpus)), list(_passages(dev))
    dev_pieces = [Sentence(passage.words, text=passage.text) for passage in dev_passages]
    segmenter = trainer.fit(*Segment.prepare(passages, options), dev_pieces)
    dev_marks = [replace(passage, feats=None) for passage in dev_passages]
    splitter = trainer.fit(*Split.prepare(passages, options), dev_marks)
    tagger = trainer.fit(tag, tagged, dev)

    # Jack-knifing: the parser learns from tags that come from taggers which never saw the sentence.
    # The folds are runs of sentences, so that a document's rare words are as new as they will be.
    dev = bare(tag, dev)
    if len(trees) >= N_FOLDS:
        gold, trees = trees, bare(tag, trees)
        for fold in range(N_FOLDS):
            first, stop = (len(trees) * n // N_FOLDS for n in (fold, fold + 1))
            title = f"jack-knife {fold + 1}/{N_FOLDS}"
            trainer.fit(tag, gold[:first] + gold[stop:], [], title).annotate(
                trees[first:stop], Guide()
            )
    tagger.annotate(dev, Guide())
    return [segmenter, splitter, tagger, trainer.fit(parse, trees, dev)]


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
