"""Pairing the words of two annotations of one text, by the rules of the CoNLL 2018 shared task."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from zpar_py.data.sentence import Sentence, locate, tokens
from zpar_py.data.text.tokens import split_words
from zpar_py.errors import InputError
from zpar_py.metrics.scorer import Passage

# These write a space inside a word as "_", so between them and others "_" counts as whitespace.
_UNDERSCORING = {"words", "tagged", "brackets", "zpar-tree", "auto"}


class Word(NamedTuple):
    """A word with the span of its token, counted in characters other than whitespace."""

    start: int
    end: int
    form: str
    in_multiword: bool


class Alignment(NamedTuple):
    """What two annotations of a passage have in common."""

    pairs: list[tuple[int, int]]  # gold and predicted word, counted from 0 across the passage
    n_tokens: int
    n_sentences: int


def passages(
    gold: Iterator[Sentence], predicted: Iterator[Sentence]
) -> Iterator[tuple[Passage, Passage]]:
    """Cut both sides into short runs of sentences that can be aligned on their own.

    Raises
    ------
    InputError
        If the two sides differ in more than whitespace.
    """
    held: tuple[Passage, Passage] = ([], [])
    while (following := _same_text(gold, predicted, held)) is not None:
        # The official scorer lets a multi-word token claim unmatched words just before it, even
        # across the end of a sentence, so there is no cut before one.
        if held[0] and not any(_opens_with_multiword(side[0]) for side in following):
            yield held
            held = ([], [])
        held[0].extend(following[0])
        held[1].extend(following[1])
    if held[0]:
        yield held


def _opens_with_multiword(sentence: Sentence) -> bool:
    return bool(sentence.multiwords and sentence.multiwords[0][0] == 0)


def _same_text(
    gold: Iterator[Sentence], predicted: Iterator[Sentence], before: tuple[Passage, Passage]
) -> tuple[Passage, Passage] | None:
    """The next sentences up to where both sides end one; None when both are used up."""
    ours, theirs = next(gold, None), next(predicted, None)
    if ours is None or theirs is None:
        if left_over := ours or theirs:
            raise _ends_early(before, 0 if ours is None else 1, left_over)
        return None
    sides = ([ours], [theirs])
    if same_tokens(*sides):
        return sides

    if ours.words == theirs.words and _characters(ours, "") != _characters(theirs, ""):
        # One side's format has no place for a token such as "du", which its words do not spell.
        shared = ours.multiwords or theirs.multiwords
        if not (ours.multiwords and theirs.multiwords):
            return [replace(ours, multiwords=shared)], [replace(theirs, multiwords=shared)]

    ignored = _ignored(*sides)
    unmatched = [_characters(ours, ignored), _characters(theirs, ignored)]
    while unmatched[0] != unmatched[1]:
        behind = 0 if len(unmatched[0]) < len(unmatched[1]) else 1
        ahead = 1 - behind
        if not unmatched[ahead].startswith(unmatched[behind]):
            raise _texts_differ(sides[0][-1], sides[1][-1], *unmatched)
        sentence = next((gold, predicted)[behind], None)
        if sentence is None:
            raise _ends_early(sides, behind, sides[ahead][-1])
        sides[behind].append(sentence)
        unmatched[ahead] = unmatched[ahead][len(unmatched[behind]) :]
        unmatched[behind] = _characters(sentence, ignored)
    return sides


def _ignored(gold: Passage, predicted: Passage) -> str:
    sources = gold[0]._source, predicted[0]._source
    return "_" if any(source and source.format in _UNDERSCORING for source in sources) else ""


def _characters(sentence: Sentence, ignored: str) -> str:
    return _squeeze("".join(form for _, _, form in tokens(sentence)), ignored)


def _squeeze(text: str, ignored: str) -> str:
    return "".join(split_words(text)).replace(ignored, "")


def _texts_differ(gold: Sentence, predicted: Sentence, ours: str, theirs: str) -> InputError:
    at = next(i for i, (a, b) in enumerate(zip(ours, theirs)) if a != b)
    return InputError(
        f"the texts differ: {locate(gold)} has {ours[at : at + 20]!r} "
        f"where {locate(predicted)} has {theirs[at : at + 20]!r}"
    )


def _ends_early(sides: tuple[Passage, Passage], short: int, left_over: Sentence) -> InputError:
    name = ("gold", "predicted")[short]
    ending = f"ends with {locate(sides[short][-1])}" if sides[short] else "has no words"
    return InputError(
        f"the texts differ: the {name} text {ending}, but {locate(left_over)} goes on"
    )


def same_tokens(gold: Passage, predicted: Passage) -> bool:
    """Whether the sentences, tokens and words are the same, which leaves nothing to align."""
    return len(gold) == len(predicted) and all(
        ours.words == theirs.words and (ours.multiwords or None) == (theirs.multiwords or None)
        for ours, theirs in zip(gold, predicted)
    )


def align(gold: Passage, predicted: Passage) -> Alignment:
    """Match the words, tokens and sentences of two annotations of the same characters."""
    ignored = _ignored(gold, predicted)
    our_words, our_sentences = _lay_out(gold, ignored)
    their_words, their_sentences = _lay_out(predicted, ignored)
    common_tokens = {word[:2] for word in our_words} & {word[:2] for word in their_words}
    return Alignment(
        list(_pair_words(our_words, their_words)),
        len(common_tokens),
        len(our_sentences & their_sentences),
    )


def _lay_out(passage: Passage, ignored: str) -> tuple[list[Word], set[tuple[int, int]]]:
    """The passage's words, and the spans of its sentences."""
    words, sentences, end = [], set(), 0
    for sentence in passage:
        opening = end
        for first, stop, form in tokens(sentence):
            form = form if form.isalnum() else _squeeze(form, ignored)
            start, end = end, end + len(form)
            if stop - first == 1:
                words.append(Word(start, end, form, False))
            else:
                words += [Word(start, end, part, True) for part in sentence.words[first:stop]]
        sentences.add((opening, end))
    return words, sentences


def _pair_words(gold: list[Word], predicted: list[Word]) -> Iterator[tuple[int, int]]:
    """Plain words pair up by span; those in and around multi-word tokens, by form."""
    g = p = 0
    while g < len(gold) and p < len(predicted):
        ours, theirs = gold[g], predicted[p]
        if ours.in_multiword or theirs.in_multiword:
            # A plain word that begins before the multi-word token has no part in it.
            if not ours.in_multiword and ours.start < theirs.start:
                g += 1
            elif not theirs.in_multiword and theirs.start < ours.start:
                p += 1
            end = ours.end if ours.in_multiword else theirs.end
            g_stop, p_stop = _close_region(gold, predicted, g, p, end)
            for i, j in _common_subsequence(gold[g:g_stop], predicted[p:p_stop]):
                yield g + i, p + j
            g, p = g_stop, p_stop
        elif ours.start == theirs.start and ours.end == theirs.end:
            yield g, p
            g, p = g + 1, p + 1
        elif ours.start <= theirs.start:
            g += 1
        else:
            p += 1


def _close_region(
    gold: list[Word], predicted: list[Word], g: int, p: int, end: int
) -> tuple[int, int]:
    """Advance `g` and `p` to character `end`, and on past multi-word tokens that straddle it."""

    def inside(words: list[Word], i: int) -> bool:
        if i == len(words):
            return False
        return words[i].start < end if words[i].in_multiword else words[i].end <= end

    while inside(gold, g) or inside(predicted, p):
        if p == len(predicted) or (g < len(gold) and gold[g].start <= predicted[p].start):
            taken, g = gold[g], g + 1
        else:
            taken, p = predicted[p], p + 1
        if taken.in_multiword:
            end = max(end, taken.end)
    return g, p


def _common_subsequence(gold: list[Word], predicted: list[Word]) -> Iterator[tuple[int, int]]:
    """A longest common subsequence of the forms, whatever their case."""
    ours, theirs = [w.form.lower() for w in gold], [w.form.lower() for w in predicted]
    longest = [[0] * (len(theirs) + 1) for _ in range(len(ours) + 1)]  # of ours[i:], theirs[j:]
    for i in reversed(range(len(ours))):
        for j in reversed(range(len(theirs))):
            if ours[i] == theirs[j]:
                longest[i][j] = longest[i + 1][j + 1] + 1
            else:
                longest[i][j] = max(longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while longest[i][j]:
        if ours[i] == theirs[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:  # on a tie, give up the gold word
            i += 1
        else:
            j += 1
