"""Annotated sentences as a segmenter meets them: raw text, and the pieces it should be cut into."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from zpar_py.data.layers import TAG_COLUMNS
from zpar_py.data.sentence import Sentence, locate, tokens
from zpar_py.data.text import unicode
from zpar_py.data.text.tokens import split_words
from zpar_py.errors import InputError

SENTENCE_ENDS = frozenset("。！？")
MIN_LENGTH = 20  # characters before a cut; short sentences stay joined, to show what follows an end


def raw_text(sentence: Sentence) -> str:
    """The sentence's own text, or else its tokens with nothing between them."""
    if sentence.text is not None:
        return sentence.text
    return "".join(form for _, _, form in tokens(sentence))


def pieces(sentence: Sentence) -> Iterator[tuple[int, str]]:
    """What a segmenter can find in the text, each with the index of the word that it stands for.

    Whitespace cuts a word apart, and a token stays whole unless its words spell it.
    """
    for first, stop, form in tokens(sentence):
        words = sentence.words[first:stop]
        for index, word in enumerate(words if "".join(words) == form else [form], first):
            for piece in split_words(word):
                yield index, piece


def examples(sentence: Sentence, cuts: bool = True) -> Iterator[Sentence]:
    """The pieces with their text and tags. A paragraph is cut at sentence ends: early update
    would otherwise never see what follows the first mistake in a long line."""
    text = raw_text(sentence)
    indices: list[int] = []
    words: list[str] = []
    begin = position = 0

    def example() -> Sentence:
        found = Sentence(words, text=text[begin:position], _source=sentence._source)
        for name in TAG_COLUMNS:
            if tags := getattr(sentence, name):
                setattr(found, name, [tags[index] for index in indices])
        return found

    for index, piece in pieces(sentence):
        is_after_end = words and words[-1] in SENTENCE_ENDS and piece[0].isalnum()
        if cuts and is_after_end and position - begin >= MIN_LENGTH:
            yield example()
            indices, words, begin = [], [], position
        start = text.find(piece, position)
        if start < 0 or (start > position and split_words(text[position:start])):
            raise InputError(f"{locate(sentence)}: the text does not match the word {piece!r}")
        position = start + len(piece)
        indices.append(index)
        words.append(piece)
    if split_words(text[position:]):
        raise InputError(f"{locate(sentence)}: the text goes on after the last word")
    if words:
        yield example()


def writing_of(examples: list[Sentence]) -> tuple[bool, bool]:
    """A segmenter's `whole_runs` and `is_spaced` that suit a corpus."""
    codes, kinds = unicode.encode("".join(map(raw_text, examples)))
    n_spaces = int(np.count_nonzero(kinds == unicode.SPACE))
    n_latin = int(np.count_nonzero(unicode.TRAITS.take(codes) & unicode.LATIN))
    return 2 * n_latin <= len(codes) - n_spaces, 3 * n_spaces > sum(map(len, examples))
