"""Trains the stages of a pipeline, each on input like that which it will meet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from zpar_py.columns.unicode import is_unspaced
from zpar_py.formats.conll import spaces_after, starts_paragraph
from zpar_py.sentence import WHITESPACE, Sentence, copy, tokens
from zpar_py.stage import Stage
from zpar_py.tasks import Options, Parse, Segment, Split, Tag, split
from zpar_py.training.loop import Trainer

N_FOLDS = 4
MAX_SENTENCES = 12  # in a paragraph to learn from


def train_pipeline(
    trainer: Trainer, corpus: list[Sentence], dev: list[Sentence], options: Options
) -> list[Stage]:
    # The parser's checks come first: they are the likeliest to fail, and it is trained last.
    parse, trees = Parse.prepare(corpus, options)
    tag, tagged = Tag.prepare(corpus, options)

    paragraphs, dev_paragraphs = list(_paragraphs(corpus)), list(_paragraphs(dev))
    dev_pieces = [Sentence(paragraph.words, text=paragraph.text) for paragraph in dev_paragraphs]
    segmenter = trainer.fit(*Segment.prepare(paragraphs, options), dev_pieces)
    dev_marks = [replace(paragraph, feats=None) for paragraph in dev_paragraphs]
    splitter = trainer.fit(*Split.prepare(paragraphs, options), dev_marks)
    tagger = trainer.fit(tag, tagged, dev)

    # Jack-knifing: the parser learns from tags that come from taggers which never saw the sentence.
    # The folds are runs of sentences, so that a document's rare words are as new as they will be.
    trees, dev = list(map(copy, trees)), list(map(copy, dev))
    if len(trees) >= N_FOLDS:
        gold = list(map(copy, trees))
        for fold in range(N_FOLDS):
            first, stop = (len(trees) * n // N_FOLDS for n in (fold, fold + 1))
            title = f"jack-knife {fold + 1}/{N_FOLDS}"
            trainer.fit(tag, gold[:first] + gold[stop:], [], title).annotate(trees[first:stop])
    tagger.annotate(dev)
    return [segmenter, splitter, tagger, trainer.fit(parse, trees, dev)]


def _text(sentence: Sentence) -> str:
    """The sentence's text, or else the likeliest one."""
    if sentence.text is not None:
        return sentence.text.strip(WHITESPACE)
    forms, spaces = [form for _, _, form in tokens(sentence)], spaces_after(sentence)
    if all(spaces) and is_unspaced("".join(forms)):
        return "".join(forms)
    return "".join(form + " " * space for form, space in zip(forms, spaces)).strip(WHITESPACE)


def _joined(sentences: list[Sentence]) -> Sentence:
    text = ""
    for sentence in sentences:
        touches = not spaces_after(sentence)[-1] or (
            sentence.text is None and is_unspaced(_text(sentence))
        )
        text += _text(sentence) + " " * (not touches)
    return split.join(sentences, text)


def _paragraphs(corpus: list[Sentence]) -> Iterator[Sentence]:
    """The treebank's paragraphs where it marks them, and runs of sentences where it does not."""
    run: list[Sentence] = []
    for sentence in corpus:
        if run and (starts_paragraph(sentence) or len(run) == MAX_SENTENCES):
            yield _joined(run)
            run = []
        run.append(sentence)
    if run:
        yield _joined(run)
