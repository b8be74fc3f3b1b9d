"""Running text from a treebank, for the stages that must find its words and sentences."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from zpar_py.data.sentence import Sentence, tokens
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.data.text.unicode import is_unspaced
from zpar_py.formats.conll.reader import spaces_after, starts_paragraph
from zpar_py.tasks.split.marks import marked

SENTENCES_PER_PARAGRAPH = 5  # for a treebank that marks no paragraphs


def text_of(sentence: Sentence) -> str:
    """The sentence's text, or else the likeliest one."""
    if sentence.text is not None:
        return sentence.text.strip(WHITESPACE)
    forms, spaces = [form for _, _, form in tokens(sentence)], spaces_after(sentence)
    if all(spaces) and is_unspaced("".join(forms)):
        return "".join(forms)
    return "".join(f"{form} " if space else form for form, space in zip(forms, spaces)).strip(
        WHITESPACE
    )


def _gap_after(sentence: Sentence) -> str:
    """What likeliest lay between the sentence and the next."""
    is_unspaced_guess = sentence.text is None and is_unspaced(text_of(sentence))
    return "" if is_unspaced_guess or not spaces_after(sentence)[-1] else " "


def _paragraph_starts(corpus: list[Sentence]) -> list[int]:
    return [i for i, sentence in enumerate(corpus) if i == 0 or starts_paragraph(sentence)]


def paragraphs(corpus: list[Sentence]) -> list[str]:
    """The raw text of a treebank, as a user would bring it."""
    starts = _paragraph_starts(corpus)
    if len(starts) == 1:
        starts = list(range(0, len(corpus), SENTENCES_PER_PARAGRAPH))
    groups = (corpus[first:stop] for first, stop in pairwise([*starts, len(corpus)]))
    return ["".join(text_of(s) + _gap_after(s) for s in group).rstrip(" ") for group in groups]


def neighbours(corpus: list[Sentence]) -> Iterator[list[Sentence]]:
    """Each two neighbours in a paragraph, and each sentence that is a paragraph by itself.

    They show every sentence end, and the perceptron learns far more from them than from whole
    paragraphs, which get only one update each.
    """
    for first, stop in pairwise([*_paragraph_starts(corpus), len(corpus)]):
        for i in range(first, max(stop - 1, first + 1)):
            yield corpus[i : min(i + 2, stop)]


def whole_paragraphs(corpus: list[Sentence]) -> list[list[Sentence]]:
    """Those that a treebank marks, or else runs of sentences that show every sentence end."""
    if len(starts := _paragraph_starts(corpus)) > 1:
        return [corpus[first:stop] for first, stop in pairwise([*starts, len(corpus)])]
    firsts = range(0, max(len(corpus) - 1, len(starts)), 2)
    return [corpus[first : first + 3] for first in firsts]


def passage(
    sentences: list[Sentence], whole_tokens: bool, copies: list[Sentence] | None = None
) -> Sentence:
    """The sentences as one paragraph to learn from, or else `copies` with the same gaps."""
    copies = copies or sentences
    text = "".join(text_of(variant) + _gap_after(s) for variant, s in zip(copies, sentences))
    return marked(copies, text, whole_tokens)
