"""What stays whole in raw text, whatever a segmenter would make of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from zpar_py.data.arrays import Flags, Ints
from zpar_py.data.text.unicode import CLUSTERS, DIGIT, FOLDED, LATIN, TRAITS, Codes, Kinds, pattern

_URL_MARKS = r"\-.~:/?#\[@!$&'()*+,;=%|"
_NO_LINK = r"\](?!\()"  # in Markdown, "](" lies between a link's text and its address
# Each pattern can start only at "http" or where a run of its characters does,
# so a search takes linear time.
_URL = re.compile(
    r"(?:https?://|(?<![A-Za-z0-9])(?:ftp://|www\.))[A-Za-z0-9\[]"
    rf"(?:[\w{_URL_MARKS}]|{_NO_LINK})*",
    re.ASCII | re.IGNORECASE,
)
_MAIL = re.compile(
    r"(?<![\w.%+-])[.%+-]*(\w[\w.%+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)(?<!-)", re.ASCII
)
# Letters and digits of the scripts that have spaces, so that no Chinese word joins an address.
_L = r"\w\u00c0-\u0dff\u1e00-\u1fff"
_EVERYDAY = re.compile(
    rf"(?<![{_L}.%+@/-])(?:"
    rf"(?P<url>(?:(?:https?|ftp)://|www\.|[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{{2,6}}/)"
    rf"[{_L}](?:[{_L}{_URL_MARKS}]|{_NO_LINK})*)"
    rf"|[{_L}][{_L}.%+-]*@[{_L}-]+(?:\.[{_L}]+(?:-[{_L}]+)*)+"  # mail
    rf"|@(?!\d)[{_L}]+(?![{_L}]|\.\w)"  # a handle
    r")",
    re.ASCII | re.IGNORECASE,
)
_PLUSES = re.compile(r"(?<=[A-Za-z])\+\+(?!\+)")
# Later letters are mostly units, and so is the b of $3b. A digit leads, as that is found fastest.
_NUMBER_WITH_LETTER = re.compile(r"[0-9](?<![\w$£€¥].)(?<!\d[.,].)[0-9]?[a-e]\b")
_FLAGS = re.compile("[\U0001f1e6-\U0001f1ff]{2}(?=[\U0001f1e6-\U0001f1ff])")


def addresses(text: str) -> Iterator[tuple[int, int]]:
    """The spans of mail addresses, then of URLs, which may hold them."""
    if "@" in text:
        yield from (match.span(1) for match in _MAIL.finditer(text))
    if ("/" in text and "://" in text) or "w." in text or "W." in text:  # far quicker than _URL
        for match in _URL.finditer(text):
            yield match.start(), match.start() + _url_length(match[0])


def everyday_addresses(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """More spans: addresses in any alphabet, those without "http://", and handles such as @ann."""
    for match in _EVERYDAY.finditer(text, start, stop):
        yield match.start(), match.start() + (_url_length if match["url"] else len)(match[0])


def endings_of_names(text: str) -> list[int]:
    """The places of the pluses in C++, and of the letter in 3b."""
    places = [match.end() - 1 for match in _NUMBER_WITH_LETTER.finditer(text)]
    if "++" in text:
        places += [place for match in _PLUSES.finditer(text) for place in range(*match.span())]
    return places


def _url_length(url: str) -> int:
    """The length of `url` without the punctuation of the sentence around it."""
    surplus = {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    length = len(url)
    while (last := url[length - 1]) in ".,;:!?'*([" or surplus.get(last, 0) > 0:
        surplus[last] = surplus.get(last, 0) - 1
        length -= 1
    return length


def inside_runs(codes: Codes, kinds: Kinds) -> Flags:
    """For each character, whether it continues a number or a run of Latin letters."""
    latin, digit = TRAITS.take(codes) & LATIN != 0, kinds == DIGIT
    inside = np.zeros(len(codes), np.bool_)
    inside[1:] = (latin[1:] & latin[:-1]) | (digit[1:] & digit[:-1])

    between = np.flatnonzero(digit[:-2] & ~digit[1:-1] & digit[2:]) + 1
    # A comma belongs to a number only before three digits, and never in its full-width form.
    following = np.append(digit, [False] * 3)[between[:, None] + np.arange(2, 5)]
    thousands = (codes[between] == ord(",")) & (following == [True, True, False]).all(axis=1)
    joining = between[(FOLDED[codes[between]] == ord(".")) | thousands]
    inside[joining] = inside[joining + 1] = True
    return inside


def inside_clusters(text: str, codes: Codes) -> Ints:
    """The characters that continue a grapheme cluster."""
    places = np.flatnonzero(TRAITS.take(codes) & CLUSTERS)
    if not len(places):
        return places
    # Two ordinary characters always have a boundary between them, so only the rest is searched.
    gaps = np.flatnonzero(np.diff(places) > 2)
    firsts = np.maximum(places[np.append(0, gaps + 1)] - 1, 0)
    stops = places[np.append(gaps, -1)] + 2
    inside: list[int] = []
    for first, stop in zip(firsts.tolist(), stops.tolist()):
        # Cut between flags first: \X would count back through all of them at each one.
        cuts = [first, *(match.end() for match in _FLAGS.finditer(text, first, stop)), stop]
        for begin, end in pairwise(cuts):
            for cluster in pattern(r"\X").finditer(text[begin:end]):
                inside += range(begin + cluster.start() + 1, begin + cluster.end())
    return np.array(inside, np.int64)
