"""The word lists that the embedded models learn with, made from open data."""

from __future__ import annotations

import gzip
import re
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

# A short word, or letters with full stops between them; then any full stop, and the next word.
_WORD = re.compile(
    r"(?<![\w.'’-])([A-Za-z]{2,6}|(?:[A-Za-z]{1,2}\.)+[A-Za-z])(?![\w'’-])"
    r"(\.?)(?!\w)(?=[^\w\n]*(\w*))"
)
_OPENERS = {"The", "It", "In", "He", "She", "This", "They", "We", "I", "But", "If", "A", "There"}


def _lines(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from file


def abbreviations(data: Path) -> list[str]:
    """Short words that nearly always have a full stop, and seldom one that ends a sentence.

    That is the idea of Kiss and Strunk (2006).
    """
    n_all, n_stops, n_ends = (Counter[str]() for _ in range(3))
    for path in sorted((data / "en_raw").glob("*.txt.gz")):
        for word, stop, following in _WORD.findall("".join(_lines(path))):
            n_all[word] += 1
            n_stops[word] += bool(stop)
            n_ends[word] += bool(stop) and following in _OPENERS
    return sorted(
        f"{word}."
        for word, n in n_stops.items()
        if n >= 5 and n >= 0.55 * n_all[word] and n_ends[word] <= 0.15 * n
    )


def jieba() -> Path:
    return Path(str(files("jieba").joinpath("dict.txt")))
