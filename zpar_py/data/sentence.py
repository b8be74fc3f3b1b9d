"""The one record that readers, models, writers and metrics pass to each other."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from zpar_py.errors import InputError

TAG_COLUMNS = ("upos", "xpos", "feats")
WORD_COLUMNS = (*TAG_COLUMNS, "heads", "labels", "categories", "kept")
# These do not say what kind of tag they hold.
ONE_TAG_FORMATS = ("tagged", "zpar-dep", "brackets", "zpar-tree", "auto", "supertags")
BLANK = "_"  # a tag or label that is not given, as in CoNLL

# The Unicode White_Space property. `str.split` also splits at U+001C to U+001F, which it excludes.
WHITESPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
MAX_LINE_LENGTH = 2_000_000  # characters


class Source(NamedTuple):
    """Where a sentence was read, and what a writer of the same format must give back."""

    path: str
    line: int
    format: str
    kept: object = None  # belongs to the format: comments, other columns, a separator


class Node(NamedTuple):
    """A phrase over the `n_children` subtrees that come before it in post-order, or with none, the
    next word. `head` counts its head child from 0, where that is known."""

    label: str
    n_children: int
    head: int | None = None


LEAF = Node("", 0)


@dataclass(slots=True)
class Sentence:
    """A sentence with as much annotation as is known; the rest is None.

    Attributes
    ----------
    words : list of str
        Empty for a blank line, and for raw text that no model has read yet.
    upos, xpos, feats : list of str or None
        One value a word, ``"_"`` where a word has none. A format with a single tag fills `xpos`.
    heads : list of int or None
        Counted from 1, with 0 for the root. None marks a word whose head is not given.
    labels : list of str or None
        The label of the arc into each word.
    text : str or None
        The raw text that the words come from.
    start : int
        Where `text` begins in the input that held it, such as a paragraph.
    multiwords : list of (int, int, str) or None
        Tokens that stand for several words: ``(first, stop, form)`` covers ``words[first:stop]``.
    tree : list of Node or None
        A phrase-structure tree or a CCG derivation, in post-order.
    categories : list of str or None
        Each word's CCG category.
    candidates : list of list of str or None
        The categories that each word may have, the likeliest first.
    kept : list of bool or None
        Whether a compression keeps each word.
    compressed : str or None
        The text of that compression.
    score : float or None
        The model's score, where `nbest` or `confidence` was asked for.
    confidence : list of float or None
        From 0 to 1, for each word with all its annotation.
    nbest : list of Sentence or None
        Distinct analyses, best first. The first is this one.
    error : str or None
        Why the record that this empty sentence stands for was skipped.
    """

    words: list[str]
    upos: list[str] | None = None
    xpos: list[str] | None = None
    feats: list[str] | None = None
    heads: list[int | None] | None = None
    labels: list[str] | None = None
    text: str | None = None
    start: int = 0
    multiwords: list[tuple[int, int, str]] | None = None
    tree: list[Node] | None = None
    categories: list[str] | None = None
    candidates: list[list[str]] | None = None
    kept: list[bool] | None = None
    compressed: str | None = None
    score: float | None = None
    confidence: list[float] | None = None
    nbest: list[Sentence] | None = None
    error: str | None = None
    _source: Source | None = field(default=None, repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.words)

    def _repr_html_(self) -> str | None:
        """How Jupyter shows it."""
        from zpar_py.data.drawing import draw

        return draw(self) if self.words else None

    @property
    def tags(self) -> list[str] | None:
        """The tags that a one-tag format shows: `xpos`, or else `upos`, or else `feats`."""
        return self.xpos or self.upos or self.feats

    @property
    def offsets(self) -> list[tuple[int, int]] | None:
        """Each word's ``(start, end)`` in the input, in code points; None without `text`.

        Words that do not spell their token (French "du" is "de le") each get the token's span.
        """
        if self.text is None:
            return None
        spans: list[tuple[int, int]] = []
        end = 0
        for first, stop, form in tokens(self):
            begin = self.text.find(form, end)
            if begin < 0:
                raise InputError(f"{locate(self)}: {form!r} is not in the sentence's text")
            end = begin + len(form)
            begin += self.start
            words = self.words[first:stop]
            if "".join(words) == form:
                for word in words:
                    spans.append((begin, begin + len(word)))
                    begin += len(word)
            else:
                spans += [(begin, begin + len(form))] * len(words)
        return spans


def check_lengths(sentence: Sentence) -> None:
    """Check that every column has one value a word."""
    n_words = len(sentence.words)
    s = sentence
    columns = (s.upos, s.xpos, s.feats, s.heads, s.labels, s.categories, s.kept)
    for column in columns:
        if column is not None and len(column) != n_words:
            name = WORD_COLUMNS[columns.index(column)]
            raise InputError(f"{locate(sentence)}: {len(column)} {name} for {n_words} words")


def split_words(line: str) -> list[str]:
    """Split at Unicode White_Space."""
    if "\x1c" in line or "\x1d" in line or "\x1e" in line or "\x1f" in line:
        return re.findall(f"[^{WHITESPACE}]+", line)  # `str.split` would swallow these four
    return line.split()


def copy(sentence: Sentence) -> Sentence:
    """A sentence that shares this one's annotation, but has no scores. Quicker than `replace`."""
    s = sentence
    return Sentence(
        s.words,
        s.upos,
        s.xpos,
        s.feats,
        s.heads,
        s.labels,
        s.text,
        s.start,
        s.multiwords,
        s.tree,
        s.categories,
        s.candidates,
        s.kept,
        s.compressed,
        None,
        None,
        None,
        s.error,
        s._source,
    )


def stand_in(error: InputError, skipped: Sentence | None = None) -> Sentence:
    """What keeps the place of a record that is skipped."""
    return Sentence([], error=str(error), _source=skipped._source if skipped is not None else None)


def tokens(sentence: Sentence) -> Iterator[tuple[int, int, str]]:
    """The surface tokens as ``(first, stop, form)``: multi-word tokens, and every other word."""
    words, position = sentence.words, 0
    for first, stop, form in [*(sentence.multiwords or ()), (len(words), len(words), "")]:
        for i in range(position, first):
            yield i, i + 1, words[i]
        if stop > first:
            yield first, stop, form
        position = stop


def flatten(results: Iterable[Sentence | list[Sentence]]) -> Iterator[Sentence]:
    """The sentences of a model's results, in order."""
    for result in results:
        if isinstance(result, Sentence):
            yield result
        else:
            yield from result


def locate(sentence: Sentence) -> str:
    """How an error message names a sentence: by file and line, or else by its first words."""
    if sentence._source is not None:
        return f"{sentence._source.path}, line {sentence._source.line}"
    return f"the sentence {(' '.join(sentence.words[:8]) or sentence.text or '')[:60]!r}"
