"""Where a sentence may end, by the marks and capitals of a paragraph, in any script.

`survey` and `final_stops` have compiled twins.
"""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from zpar_py.data.arrays import Flags, Ints, sizes_of
from zpar_py.data.text import unicode
from zpar_py.data.text.hash_set import HashSet
from zpar_py.data.text.spelling import hash_words
from zpar_py.data.text.strings import Strings

# A piece's ending: what the nearest piece before it is, past any closing marks, emoji and
# footnotes. CLOSED is added if there were any. A piece that itself goes on ending the sentence, as
# "!" in "?!", is INSIDE. PAUSE is a colon or a semicolon.
NO_END, INSIDE, PAUSE, FULL_STOP, OTHER_MARK, ELLIPSIS, DOTTED_WORD, DOTTED_NUMBER = range(8)
CLOSED = 8
# A stretch runs from one end mark to the next. These are the bits of a piece's style: the stretch
# of the piece before it starts with no small letter; it has an ending; its whole paragraph is so.
CAPITALISED, FINISHED, EDITED = 1, 2, 4
MAX_DISTANCE = 6
QUOTES, COLONS = list(map(ord, '"“”「」«»')), list(map(ord, ":："))
_COMMAS = np.array(list(map(ord, ",，、")))
_OPENERS, _CLOSERS = list(map(ord, "“‘「『《〈（(【[")), list(map(ord, "”’」』》〉）)】]"))
_LIST_NUMBER = re.compile(r"\d{1,2}\.")
_DEGREES = re.compile(r"[°º][ \xa0\u202f]?[CFK]\.\s+(?=[A-Z])")
_WIDE_CRY = re.compile(
    "[？！](?=[A-Za-z一-鿿])"
)  # in Japanese, a particle may carry the sentence on

# `space` is 1 after whitespace. `behind` and `ahead` count the pieces to the ends of the stretch.
COLUMNS = SPACE, ENDING, STYLE, BEHIND, AHEAD = "space", "ending", "style", "behind", "ahead"


class Survey(NamedTuple):
    """`steps` has each paragraph's first piece, and the `n_doubts` that may start a sentence."""

    columns: Ints
    steps: Ints
    n_doubts: int

    def column(self, name: str) -> Ints:
        return self.columns[COLUMNS.index(name)]


class _Pieces:
    def __init__(self, pieces: Strings) -> None:
        codes, kinds = unicode.encode(pieces.text)
        self.first = unicode.FOLDED.take(codes.take(pieces.starts))
        self.last = unicode.FOLDED.take(lasts := codes.take(pieces.stops - 1))
        self.kind, traits = kinds.take(pieces.starts), unicode.TRAITS.take(lasts)
        self.is_mark = self.kind >= unicode.PUNCTUATION
        self.is_terminal = traits & unicode.TERMINAL != 0
        self.is_quote = (self.last == ord('"')) | (self.last == ord("'"))
        self.is_closer = self.is_mark & (self.is_quote | (traits & unicode.CLOSING != 0))
        self.is_closer |= traits & unicode.PICTURE != 0
        self.is_long = pieces.stops - pieces.starts > 1

    def as_endings(self) -> Ints:
        is_dot = (self.last == ord(".")) | (self.last == ord("。"))
        ending = np.where(is_dot, FULL_STOP, OTHER_MARK)
        ending[(self.last == ord("…")) | (is_dot & self.is_long)] = ELLIPSIS
        of_word = np.where(self.kind == unicode.DIGIT, DOTTED_NUMBER, DOTTED_WORD)
        ending = np.where(self.is_mark, ending, of_word)
        ending[~self.is_terminal] = NO_END
        ending[(self.first == ord(":")) | (self.first == ord(";"))] = PAUSE
        return ending


def survey(pieces: Strings, bounds: Ints, wrapped: Ints, least_ending: int) -> Survey:
    """`wrapped` numbers the pieces after a line break that counts as no space.

    A sentence can start only after at least `least_ending`. If that is NO_END, it can start
    anywhere in a stretch that is not finished, but in an edited paragraph only after some mark.
    """
    text, n = _Pieces(pieces), len(pieces.starts)
    is_spaced, is_first = np.ones(n, np.bool_), np.zeros(n, np.bool_)
    is_spaced[1:] = pieces.starts[1:] > pieces.stops[:-1]
    is_spaced[wrapped[wrapped < n]] = False
    is_first[bounds[bounds < n]] = True
    ending, after = _endings(text, is_spaced, is_first)

    style, behind, ahead = np.zeros((3, n), np.int64)
    for first, stop in pairwise(np.unique(bounds).tolist()):
        kinds, endings, has_ending = text.kind[first:stop], ending[first:stop], after[stop - 1] > 0
        style[first:stop], behind[first:stop], ahead[first:stop] = _styles(
            kinds, endings, has_ending
        )

    is_doubtful = ending >= max(least_ending, PAUSE)
    if least_ending == NO_END:
        follows_mark = (text.kind == unicode.UPPER) & np.roll(text.is_mark, 1)
        may_open = np.where(style & EDITED, follows_mark, text.kind != unicode.LOWER) & is_spaced
        is_doubtful |= (ending == NO_END) & (may_open | (style & FINISHED == 0))
    columns = np.array([is_spaced, ending, style, behind, ahead], np.int64)
    n_doubts = int(np.count_nonzero(is_doubtful & ~is_first))
    return Survey(columns, np.flatnonzero(is_doubtful | is_first), n_doubts)


def _endings(text: _Pieces, is_spaced: Flags, is_first: Flags) -> tuple[Ints, Ints]:
    """The ending before each piece, and that after it."""
    is_footnote = (text.first[:-2] == ord("[")) & (text.kind[1:-1] == unicode.DIGIT)
    is_footnote &= (text.last[2:] == ord("]")) & ~(is_spaced[:-2] | is_first[1:-1] | is_first[2:])
    closes, footnotes = text.is_closer.copy(), np.flatnonzero(is_footnote)
    closes[footnotes] = closes[footnotes + 1] = True
    closes &= ~is_first  # no text sees the one before it

    nearest = np.maximum.accumulate(np.where(closes, 0, np.arange(len(closes))))
    after = text.as_endings().take(nearest)
    after = np.where(closes & (after > PAUSE), after + CLOSED, after)
    found, may_open = np.roll(after, 1), text.is_quote & is_spaced
    found[(found != NO_END) & ~may_open & (closes | (text.is_mark & text.is_terminal))] = INSIDE
    found[is_first] = NO_END
    return found, after


def _styles(kinds: unicode.Kinds, ending: Ints, has_ending: bool) -> Ints:
    """The columns `style`, `behind` and `ahead` of one paragraph."""
    n, edited = len(kinds), EDITED
    style, behind, ahead = np.zeros((3, n + 1), np.int64)
    marked = np.flatnonzero((ending % CLOSED >= FULL_STOP) & (ending % CLOSED <= ELLIPSIS))
    for start, stop in pairwise([0, *marked.tolist(), n]):
        kind = next((kind for kind in kinds[start:stop] if kind < unicode.PUNCTUATION), None)
        is_capitalised, is_finished = kind != unicode.LOWER, stop < n or has_ending
        # Edited text too may go on in lower case after a question or an ellipsis.
        if not is_finished or (not is_capitalised and (start == 0 or ending[start] == FULL_STOP)):
            edited = 0
        if kind == unicode.LETTER:  # a script without capitals cannot show that it is edited
            edited = 0
        style[start + 1 : stop + 1] = CAPITALISED * is_capitalised + FINISHED * is_finished
        behind[start + 1 : stop + 1] = np.minimum(np.arange(1, stop - start + 1), MAX_DISTANCE)
        ahead[start:stop] = np.minimum(np.arange(stop - start, 0, -1), MAX_DISTANCE)
    return np.array([style + edited, behind, ahead])[:, :n]


def final_stops(words: Strings, bounds: Ints, kept: HashSet) -> Ints:
    """The words that end a sentence with a full stop of their own, and are not among `kept`."""
    text = _Pieces(words)
    lasts = np.maximum.accumulate(np.where(text.is_closer, -1, np.arange(bounds[-1])))
    has_words = sizes_of(bounds) > 0
    lasts = lasts.take(bounds[1:][has_words] - 1)
    lasts = lasts[lasts >= bounds[:-1][has_words]]
    is_dotted = unicode.codes_of(words.text).take(words.stops.take(lasts) - 1) == ord(".")
    lasts = lasts[is_dotted & ~text.is_mark.take(lasts)]
    return lasts[~kept.holds(hash_words(words.take(lasts).tolist()))]


def may_open(pieces: Strings, numbers: Ints) -> Flags:
    """No sentence starts with a comma."""
    codes = unicode.codes_of(pieces.text).take(pieces.starts.take(numbers))
    return (codes[:, None] != _COMMAS).all(axis=1)


def after_list_numbers(pieces: Strings, bounds: Ints, opens: Flags) -> list[int]:
    """The pieces among `opens` that would leave a number such as "2." as a sentence by itself."""
    is_start = opens.copy()
    is_start[bounds[bounds < len(opens)]] = True
    starts = np.flatnonzero(is_start)
    return [
        stop
        for first, stop in (starts[n : n + 2].tolist() for n in np.flatnonzero(np.diff(starts) < 3))
        if _LIST_NUMBER.fullmatch(pieces.text, pieces.starts[first], pieces.stops[stop - 1])
    ]


def after_degrees(pieces: Strings) -> Flags:
    """Whether each piece has a capital and follows a unit such as "°C.", which is no initial."""
    return np.isin(pieces.starts, [found.end() for found in _DEGREES.finditer(pieces.text)])


def after_wide_cries(pieces: Strings, bounds: Ints) -> Ints:
    """The words that follow a full-width "？" or "！" outside all quotes and brackets.

    These start a sentence, which a treebank of an encyclopaedia is too sober to teach.
    """
    places = [found.end() for found in _WIDE_CRY.finditer(pieces.text)]
    numbers = np.flatnonzero(np.isin(pieces.starts, places))
    first = unicode.codes_of(pieces.text).take(pieces.starts)
    paragraphs = bounds.take(bounds.searchsorted(numbers, "right") - 1)

    def n_before(codes: list[int]) -> Ints:
        counts = np.concatenate(([0], np.isin(first, codes).cumsum()))
        return counts.take(numbers) - counts.take(paragraphs)

    is_outside = (n_before(_OPENERS) <= n_before(_CLOSERS)) & (n_before([ord('"')]) % 2 == 0)
    return numbers[is_outside & (numbers > paragraphs)]


def after_introduced_speech(pieces: Strings, bounds: Ints) -> Flags:
    """Whether each piece follows a quotation that a colon introduced.

    Such a quotation mostly ends its sentence, where any other goes on: “Why?” she asked.
    """
    first = unicode.codes_of(pieces.text).take(pieces.starts)
    quotes = np.flatnonzero(np.isin(first[1:-1], QUOTES)) + 1
    opens, closes = quotes[:-1], quotes[1:]
    is_inside = bounds.searchsorted(opens - 1, "right") == bounds.searchsorted(closes + 1, "right")
    found = np.zeros(len(first), bool)
    found[closes + 1] = np.isin(first[opens - 1], COLONS) & is_inside
    return found
