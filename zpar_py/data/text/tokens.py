"""A sentence's tokens, and where they stand in its text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

Token = tuple[int, int, str]  # its first word, the word after its last, and its form

# The Unicode White_Space property. `str.split` also splits at U+001C to U+001F, which it excludes.
WHITESPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
INNER_SPACES = " \xa0\u202f"  # those that a word may hold


def split_words(line: str) -> list[str]:
    """Split at Unicode White_Space."""
    if "\x1c" in line or "\x1d" in line or "\x1e" in line or "\x1f" in line:
        return re.findall(f"[^{WHITESPACE}]+", line)  # `str.split` would swallow these four
    return line.split()


def tokens_of(words: list[str], multiwords: Sequence[Token] | None) -> Iterator[Token]:
    position = 0
    for first, stop, form in [*(multiwords or ()), (len(words), len(words), "")]:
        for i in range(position, first):
            yield i, i + 1, words[i]
        if stop > first:
            yield first, stop, form
        position = stop


def word_places(
    words: list[str], multiwords: Sequence[Token] | None, text: str, shift: int
) -> list[tuple[int, int]]:
    """Each word's span in `text`, plus `shift`. Raises LookupError for a token that it lacks."""
    spans: list[tuple[int, int]] = []
    end, is_wrapped = 0, "\n" in text
    for first, stop, form in tokens_of(words, multiwords):
        begin, end = _span_of(form, text, end, is_wrapped)
        if begin < 0:
            raise LookupError(f"{form!r} is not in the sentence's text")
        if stop == first + 1:
            spans.append((begin + shift, end + shift))
        else:
            spans += places_in_token(words[first:stop], form, begin + shift, end + shift)
    return spans


def places_in_token(words: list[str], form: str, start: int, stop: int) -> list[tuple[int, int]]:
    """Words that spell their token as it stands in the text divide its span. Others share it."""
    if "".join(words) == form and stop - start == len(form):
        return list(pairwise(accumulate(map(len, words), initial=start)))
    return [(start, stop)] * len(words)


def _span_of(form: str, text: str, start: int, is_wrapped: bool) -> tuple[int, int]:
    """Where a token next stands, perhaps with a line break inside it; from -1 if it does not."""
    if is_wrapped:
        while start < len(text) and text[start] in WHITESPACE:
            start += 1
        if not text.startswith(form, start):
            letters = (r"\s+" if c in WHITESPACE else re.escape(c) for c in form)
            if found := re.compile(r"(?:\s*\n\s*)?".join(letters)).match(text, start):
                return found.span()
    begin = text.find(form, start)
    return begin, begin + len(form)
