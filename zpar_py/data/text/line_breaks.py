"""Tells the line breaks that only wrap a text from those that set its lines apart."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from zpar_py.data.arrays import Ints
from zpar_py.data.text import unicode
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.lazy import lazy_pattern

# Kinds of break. One that is APART ends a sentence, and one that is DOUBTFUL is evidence of an end.
# A wrap reads as a space, or in a script without spaces as nothing.
APART, DOUBTFUL, AS_SPACE, AS_NOTHING = range(4)

MIN_MARGIN, MAX_MARGIN = 40, 132  # characters that a wrapped line of a script with spaces holds
MIN_UNSPACED_MARGIN = 14
SLACK = 0.88  # of the margin, which a full line takes with the next word; `fmt` leaves some

_ITEM = lazy_pattern(
    r"[-*+•‣◦▪–—|]\s|#{1,6}\s|[-=*_~`]{3}|\(?(?:\d{1,2}(?:\.\d+)*|[a-z])[.)]\s"  # lists, Markdown
    r"|\[?\d\d?:\d\d\b|<[\w-]+>\s|[A-Z][\w.-]*(?: [A-Z][\w.-]*)?:\s"  # chat
    r"|[\d一二三四五六七八九十]{1,3}、|（[\d一二三四五六七八九十]+）|\w{1,4}："
)
_WHOLE_LINE = lazy_pattern(r"#{1,6}\s|[-=*_~`]{3}|\|")  # a heading, a rule or a table's row
_MARKS = ".!?…。！？｡؟۔।։።"
_CLOSERS = "\"'”’»)]」』）*_"
_INNER_END = lazy_pattern(rf"[{_MARKS}][{re.escape(_CLOSERS)}]*\s+\S|[。！？]\w")


class Breaks(NamedTuple):
    """For each break, its kind, and the place of the first character after its whitespace."""

    kinds: Ints
    places: Ints

    def of_kind(self, kind: int) -> Ints:
        return self.places[self.kinds == kind]


NO_BREAKS = Breaks(np.zeros(0, np.int64), np.zeros(0, np.int64))


def breaks_in(texts: Strings) -> Breaks:
    """Those that have text on both sides. Each text is judged alone."""
    whole = texts.text
    if whole.count("\n") <= len(texts.starts) and whole.endswith("\n") and "\r" not in whole:
        return NO_BREAKS
    found = [
        (kind, start + place)
        for start, text in zip(texts.starts.tolist(), texts.tolist())
        if "\n" in text or "\r" in text
        for kind, place in _breaks_of(text)
    ]
    return Breaks(*np.array(found, np.int64).T) if found else NO_BREAKS


def _breaks_of(text: str) -> Iterator[tuple[int, int]]:
    lines = text.split("\n")
    starts = accumulate((len(line) + 1 for line in lines), initial=0)
    places = [
        start + len(line) - len(line.lstrip(WHITESPACE)) for start, line in zip(starts, lines)
    ]
    lines = [line.rstrip(WHITESPACE) for line in lines]
    for kind, line, place in zip(kinds_of(lines), lines[1:], places[1:]):
        if line:
            yield kind, place
    for stray in re.finditer(r"\r[ \t]*(?=\S)", text):
        yield APART, stray.end()


def kinds_of(lines: Sequence[str]) -> list[int]:
    """The kind of break after each line but the last. No line ends with whitespace."""
    margin, bare = margin_of(lines), [line.lstrip(WHITESPACE) for line in lines]
    are_full = [is_full(line, following, margin) for line, following in zip(lines, bare[1:])]
    are_open = [not ends_sentence(a) or _cuts_decimal(a, b) for a, b in pairwise([*bare, ""])]
    # With two open lines that reach it, the margin is no accident, and a short line means an end.
    has_margin = sum(full and is_open for full, is_open in zip(are_full, are_open)) >= 2
    has_margin &= 2 * sum(are_full) >= sum(map(all, pairwise(bare)))
    has_items = sum(1 for line in bare if _ITEM.match(line)) >= 2
    will_close = _will_close(bare)

    kinds: list[int] = []
    is_edited = False
    for n, (line, following) in enumerate(pairwise(bare)):
        if not kinds or kinds[-1] == APART:
            is_edited = not line[:1].islower() and not _ITEM.match(line)  # as chat is not
        is_prose = will_close[n + 1] or (is_edited and not unicode.is_unspaced(line))
        is_wrap = are_full[n] and (has_margin or (are_open[n] and is_prose))
        is_item = _ITEM.match(following) and not (is_wrap and are_open[n] and not has_items)
        is_tight = is_full(lines[n], following, margin, share=1)
        if not (line and following) or is_item or _WHOLE_LINE.match(line):
            kinds.append(APART)
        elif is_wrap and (not _may_open(following) or (has_margin and is_tight)):
            kinds.append(_wrap_between(line, following))
        elif is_wrap or (not are_open[n] and line[-1] == "." and line[-2:-1].isalpha()):
            kinds.append(DOUBTFUL)  # perhaps a long heading; perhaps an abbreviation
        elif has_margin or not (are_open[n] and will_close[n + 1] and is_edited):
            kinds.append(APART)
        elif following[0].islower() or line[-1] in "，、":
            kinds.append(_wrap_between(line, following))
        else:
            kinds.append(APART if unicode.is_unspaced(line[-1]) else DOUBTFUL)
    return kinds


def _may_open(line: str) -> bool:
    """A capital may start a sentence, but in a script without spaces it only starts a name."""
    return line[0].isupper() and not unicode.is_unspaced(line)


def _cuts_decimal(line: str, following: str) -> bool:
    """A script without spaces is wrapped anywhere, even after the point of 3.5."""
    return bool(re.fullmatch(r"\d\.\d", line[-2:] + following[:1])) and unicode.is_unspaced(line)


def _will_close(lines: Sequence[str]) -> list[bool]:
    """For each line, whether a sentence ends in it or later, before a blank line or an item."""
    found, closes = [], False
    for line in reversed(lines):
        closes = bool(line) and (closes or ends_sentence(line) or bool(_INNER_END.search(line)))
        found.append(closes)
        closes = closes and not _ITEM.match(line)
    return found[::-1]


def _wrap_between(line: str, following: str) -> int:
    last, first = line[-1], following[0]
    if last.isascii() and first.isascii():
        in_number = last in "0123456789." and first.isdigit() and unicode.is_unspaced(line)
        return AS_NOTHING if in_number else AS_SPACE
    return AS_NOTHING if unicode.is_unspaced(last + first) else AS_SPACE


def margin_of(lines: Sequence[str]) -> int:
    """The length of the longest line, but for one in twenty, such as those with a long address."""
    lengths = sorted(len(line) for line in lines if " " in line or unicode.is_unspaced(line))
    return lengths[-1 - len(lengths) // 20] if lengths else 0


def is_full(line: str, following: str, margin: int, share: float = SLACK) -> bool:
    """Whether the next word would have taken the line past this share of the margin."""
    if not (line and following) or margin > MAX_MARGIN:
        return False
    next_word = following.partition(" ")[0]
    if not unicode.is_unspaced(line):
        return margin >= MIN_MARGIN and len(line) + 1 + len(next_word) > share * margin
    # Such a line may have been filled by columns or by bytes, so its length in characters varies.
    was_cut_at_space = line[-1].isascii() or following[0].isascii()
    length = len(line) + len(next_word) * was_cut_at_space
    return margin >= MIN_UNSPACED_MARGIN and length > 0.7 * margin


def ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS)[-1:] in _MARKS and bool(line)


def looks_wrapped(lines: Sequence[str]) -> bool:
    """Whether the lines of a file are filled to a margin, and are not a sentence or a post each."""
    lines = [line.rstrip(WHITESPACE) for line in lines]
    margin = margin_of(lines)
    pairs = [(a, b.lstrip(WHITESPACE)) for a, b in pairwise(lines) if a and b]
    wraps = [b for a, b in pairs if is_full(a, b, margin) and not ends_sentence(a)]
    if len(wraps) < max(0.35 * len(pairs), 1 if len(pairs) < 3 and margin >= 55 else 2):
        return False
    # Posts can be alike in length too. But they start with capitals, or never end a sentence.
    n_capitals = sum(line[0].isupper() and not line.isupper() for line in wraps)
    n_ends = sum(ends_sentence(line) + len(_INNER_END.findall(line)) for line in lines)
    return n_capitals <= 0.75 * len(wraps) and 12 * n_ends >= len(wraps)


def without_breaks(words: Strings) -> Strings:
    """The words, each without the break that wraps it, and the whitespace around that."""
    breaks = np.flatnonzero(unicode.codes_of(words.text) == ord("\n"))
    numbers = np.flatnonzero(breaks.searchsorted(words.starts) < breaks.searchsorted(words.stops))
    mended = [re.sub(r"\s*\n\s*", "", word) for word in words.take(numbers).tolist()]
    return words.replaced(numbers, mended)
