"""What features know of a code point, from tables that fill as new characters turn up."""

from __future__ import annotations

import unicodedata
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from zpar_py.data.text.tokens import WHITESPACE

if TYPE_CHECKING:
    import regex

Codes = NDArray[np.uint32]
Kinds = NDArray[np.uint8]

N_CODES = 0x110000
# Kinds of character. Model files depend on these numbers.
SPACE, UPPER, LOWER, DIGIT, NUMERAL, HAN, LETTER, MARK, PUNCTUATION, SYMBOL = range(1, 11)
# Traits, as bits.
LATIN, CLUSTERS, UNSPACED, TERMINAL, CLOSING, PICTURE = 1, 2, 4, 8, 16, 32

_TRAITS = {
    LATIN: r"(?=\p{L})\p{Latin}",
    # What can share a grapheme cluster with a neighbour. Hangul syllables do so only with jamo.
    CLUSTERS: r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=LV}\p{GCB=LVT}\r\n]",
    # Scripts that are written without spaces between words, and their punctuation.
    UNSPACED: r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
    r"\u3001-\u303f\uff01-\uff60]",
    TERMINAL: r"[\p{Sentence_Terminal}…⋯]",
    CLOSING: r"[\p{Pe}\p{Pf}]",
    PICTURE: r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\ufe0f\u20e3]",
}
_ASCII_TRAITS = dict.fromkeys(".!?", TERMINAL) | dict.fromkeys(")]}", CLOSING)
_KIND_OF_CATEGORY = {"Lu": UPPER, "Lt": UPPER, "Ll": LOWER, "Nd": DIGIT}
_KIND_OF_CLASS = {"L": LETTER, "M": MARK, "N": NUMERAL, "P": PUNCTUATION}
_NUMERALS = "○〇零一二两兩三四五六七八九十百千万萬亿億"
_COMMON_HAN = range(0x4E00, 0x9FA6)

# Pages of these that no text touches take no memory.
FOLDED = np.zeros(N_CODES, np.uint32)  # full-width forms as their plain twins
SIMPLE = np.zeros(N_CODES, np.uint32)  # folded, in lower case, and with every digit as 0
TRAITS = np.zeros(N_CODES, np.uint8)
KINDS = np.zeros(N_CODES, np.uint8)  # 0 until the character's other entries are filled


def codes_of(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def encode(text: str) -> tuple[Codes, Kinds]:
    """The code points of `text` and their kinds. The tables above then hold for them."""
    codes = codes_of(text)
    return codes, kinds_of(codes)


def kinds_of(codes: Codes) -> Kinds:
    kinds = KINDS.take(codes)
    if not kinds.all():
        for code in set(codes[kinds == 0].tolist()):
            if not KINDS[code]:
                describe(code)
        kinds = KINDS.take(codes)
    return kinds


def decode(codes: Codes) -> str:
    return str(codes.astype("<u4", copy=False).data, "utf-32-le", "surrogatepass")


def fold(text: str) -> str:
    return decode(FOLDED.take(encode(text)[0]))


def has_trait(character: str, trait: int) -> bool:
    return bool(TRAITS[encode(character)[0][0]] & trait)


def is_unspaced(text: str) -> bool:
    """Whether `text` holds a script that is written without spaces."""
    return not text.isascii() and pattern(_TRAITS[UNSPACED]).search(text) is not None


@cache
def pattern(source: str) -> regex.Pattern[str]:
    """A regular expression that knows Unicode's properties."""
    import regex  # slow to import, and plain English never needs it

    return regex.compile(source)


def describe(code: int) -> None:
    """Fill a character's entries in the tables."""
    character = chr(code)
    if code in _COMMON_HAN:  # all at once, as Chinese text soon brings thousands
        codes = np.arange(_COMMON_HAN.start, _COMMON_HAN.stop)
        FOLDED[codes], SIMPLE[codes], TRAITS[codes] = codes, codes, UNSPACED
        KINDS[codes] = np.where(np.isin(codes, codes_of(_NUMERALS)), NUMERAL, HAN)
        return
    folded = character
    if unicodedata.decomposition(character).startswith(("<wide>", "<narrow>")):
        folded = unicodedata.normalize("NFKC", character)[-1]
    kind = _kind(character)
    FOLDED[code] = ord(folded)
    SIMPLE[code] = ord("0" if kind == DIGIT else folded.lower()[0])
    if character.isascii():
        TRAITS[code] = LATIN if character.isalpha() else _ASCII_TRAITS.get(character, 0)
    elif character.isalpha() and unicodedata.name(character, "").startswith("LATIN "):
        TRAITS[code] = LATIN  # which spares importing `regex`
    else:
        TRAITS[code] = sum(trait for trait in _TRAITS if pattern(_TRAITS[trait]).match(character))
    KINDS[code] = kind


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in WHITESPACE:
        return SPACE
    if character in _NUMERALS:
        return NUMERAL
    if category == "Lo" and unicodedata.name(character, "").startswith("CJK"):
        return HAN
    return _KIND_OF_CATEGORY.get(category) or _KIND_OF_CLASS.get(category[0], SYMBOL)
