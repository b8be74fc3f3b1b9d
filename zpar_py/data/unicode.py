"""What features know of a code point, from tables that fill as new characters turn up."""

from __future__ import annotations

import unicodedata

import numpy as np
import regex
from numpy.typing import NDArray

from zpar_py.data.sentence import WHITESPACE

Codes = NDArray[np.uint32]
Kinds = NDArray[np.uint8]

# Kinds of character. Model files depend on these numbers.
SPACE, UPPER, LOWER, DIGIT, NUMERAL, HAN, LETTER, MARK, PUNCTUATION, SYMBOL = range(1, 11)
# Traits, as bits.
LATIN, CLUSTERS, UNSPACED = 1, 2, 4

_TRAITS = {
    LATIN: regex.compile(r"(?=\p{L})\p{Latin}"),
    # What can share a grapheme cluster with a neighbour. Hangul syllables do so only with jamo.
    CLUSTERS: regex.compile(r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=LV}\p{GCB=LVT}\r\n]"),
    # Scripts that are written without spaces between words, and their punctuation.
    UNSPACED: regex.compile(
        r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3001-\u303f\uff01-\uff60]"
    ),
}
_KIND_OF_CATEGORY = {"Lu": UPPER, "Lt": UPPER, "Ll": LOWER, "Nd": DIGIT}
_KIND_OF_CLASS = {"L": LETTER, "M": MARK, "N": NUMERAL, "P": PUNCTUATION}
_NUMERALS = "○〇零一二两兩三四五六七八九十百千万萬亿億"

# Pages of these that no text touches take no memory.
FOLDED = np.zeros(0x110000, np.uint32)  # full-width forms as their plain twins
SIMPLE = np.zeros(0x110000, np.uint32)  # folded, in lower case, and with every digit as 0
TRAITS = np.zeros(0x110000, np.uint8)
_KINDS = np.zeros(0x110000, np.uint8)  # 0 until the character's other entries are filled


def encode(text: str) -> tuple[Codes, Kinds]:
    """The code points of `text` and their kinds. The tables above then hold for them."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    kinds = _KINDS.take(codes)
    if not kinds.all():
        for code in set(codes[kinds == 0].tolist()):
            _describe(code)
        kinds = _KINDS.take(codes)
    return codes, kinds


def decode(codes: Codes) -> str:
    return str(codes.astype("<u4", copy=False).data, "utf-32-le", "surrogatepass")


def fold(text: str) -> str:
    return decode(FOLDED.take(encode(text)[0]))


def is_unspaced(text: str) -> bool:
    """Whether `text` holds a script that is written without spaces."""
    return _TRAITS[UNSPACED].search(text) is not None


def _describe(code: int) -> None:
    character = chr(code)
    folded = character
    if unicodedata.decomposition(character).startswith(("<wide>", "<narrow>")):
        folded = unicodedata.normalize("NFKC", character)[-1]
    kind = _kind(character)
    FOLDED[code] = ord(folded)
    SIMPLE[code] = ord("0" if kind == DIGIT else folded.lower()[0])
    TRAITS[code] = sum(trait for trait, pattern in _TRAITS.items() if pattern.match(character))
    _KINDS[code] = kind


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in WHITESPACE:
        return SPACE
    if character in _NUMERALS:
        return NUMERAL
    if category == "Lo" and unicodedata.name(character, "").startswith("CJK"):
        return HAN
    return _KIND_OF_CATEGORY.get(category) or _KIND_OF_CLASS.get(category[0], SYMBOL)
