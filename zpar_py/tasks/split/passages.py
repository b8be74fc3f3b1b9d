"""Running text from a treebank, for the stages that must find its words and sentences."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from zpar_py.data.sentence import WHITESPACE, Sentence, tokens
from zpar_py.data.unicode import is_unspaced
from zpar_py.formats.conll import spaces_after, starts_paragraph
from zpar_py.tasks.split.marks import marked


def _text(sentence: Sentence) -> str:
    """The sentence's text, or else the likeliest one."""
    if sentence.text is not None:
        return sentence.text.strip(WHITESPACE)
    forms, spaces = [form for _, _, form in tokens(sentence)], spaces_after(sentence)
    if all(spaces) and is_unspaced("".join(forms)):
        return "".join(forms)
    return "".join(f"{form} " if space else form for form, space in zip(forms, spaces)).strip(
        WHITESPACE
    )


def running_text(sentences: list[Sentence]) -> str:
    """The text of neighbouring sentences, with what likeliest lay between them."""
    text = ""
    for sentence in sentences:
        touches = not spaces_after(sentence)[-1] or (
            sentence.text is None and is_unspaced(_text(sentence))
        )
        text += _text(sentence) + ("" if touches else " ")
    return text


def passages(corpus: list[Sentence]) -> Iterator[Sentence]:
    """Each two neighbours in a paragraph, and each sentence that is a paragraph by itself.

    They show every sentence end, and the perceptron learns far more from them than from whole
    paragraphs, which get only one update each.
    """
    starts = [i for i, sentence in enumerate(corpus) if i == 0 or starts_paragraph(sentence)]
    for first, stop in pairwise([*starts, len(corpus)]):
        for i in range(first, max(stop - 1, first + 1)):
            pair = corpus[i : min(i + 2, stop)]
            yield marked(pair, running_text(pair))
