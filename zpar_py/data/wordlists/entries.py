"""The entries of a word list, in the layouts of jieba, HanLP and spreadsheets."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from zpar_py.data.sentence import BLANK
from zpar_py.data.text.tokens import WHITESPACE, split_words
from zpar_py.data.text.unicode import is_unspaced
from zpar_py.errors import InputError
from zpar_py.lazy import lazy_pattern

_NUMBER = lazy_pattern(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_CHINESE_TAG = lazy_pattern(r"[a-z]{1,5}\d?")
# After a space, these are tags and not the second half of a phrase: jieba's, and the universal.
_COMMON_TAGS = frozenset(
    split_words(
        "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrf nrfg nrt ns nsf nt nw nx "
        "nz o p q r rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x y z zg "
        "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB"
    )
)


class Entry(NamedTuple):
    """A frequency of 0 says that the string is not one word, as it does to jieba."""

    number: int  # of its line
    word: str
    tag: str = BLANK
    frequency: float | None = None
    overrules: bool = True  # an earlier tag of the word, which is otherwise a contradiction
    lemma: str | None = None
    entity: str | None = None  # its label
    phrase: str | None = None  # the whole line, if it may be a name such as "Windows 10"


def entries_of(
    lines: Iterable[str], tags: Container[str] = (), has_phrases: bool = True
) -> Iterator[Entry]:
    """`tags` are known to be such. Without `has_phrases`, so is all that follows a first word."""
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str):
            raise InputError(f"entry {number}: expected a word or a line of text, not {line!r:.60}")
        if line := line.lstrip("\ufeff").strip(WHITESPACE):
            yield entry_of_line(number, line, tags, has_phrases)


def entry_of_line(number: int, line: str, tags: Container[str], has_phrases: bool) -> Entry:
    if line.isalnum():
        return Entry(number, line)
    if "\t" in line:
        return entry_of_cells(number, line.split("\t"))
    for delimiter in ",;":
        word, *rest = cells = [cell.strip() for cell in line.split(delimiter)]
        is_plain = word and not word[-1].isdecimal() and any(rest)  # unlike 1,000
        if is_plain and all(not c or is_number(c) or _is_tag(c, word, tags) for c in rest):
            return entry_of_cells(number, cells)
    fields = split_words(line)
    n_parts = _n_parts_of_word(fields, tags, has_phrases)
    if n_parts == len(fields):
        return Entry(number, line)
    cells = [" ".join(fields[:n_parts]), *fields[n_parts:]]
    entry = entry_of_cells(number, cells)._replace(overrules=True)
    may_be_name = len(cells) == 2 and entry.frequency and line.isascii() and not line.islower()
    return entry._replace(phrase=" ".join(fields)) if may_be_name else entry


def _n_parts_of_word(fields: list[str], tags: Container[str], has_phrases: bool) -> int:
    """How many of the fields between spaces belong to the word."""
    if _has_pairs(fields) and all(_is_tag(tag, fields[0], tags) for tag in fields[1::2]):
        return 1
    for place in (len(fields) - 1, len(fields) - 2):
        if place > 0 and is_number(fields[place]):
            return 1 if not has_phrases and is_number(fields[1]) else place
    if not has_phrases:
        return 1
    return len(fields) - (len(fields) > 1 and _is_tag(fields[-1], fields[-2], tags))


def entry_of_cells(number: int, cells: Sequence[str]) -> Entry:
    """A word, and then a frequency and a tag in either order, or tags with their frequencies."""
    word, *rest = (cell.strip(WHITESPACE) for cell in cells)
    rest = list(filter(None, rest))
    if _has_pairs([word, *rest]):
        counts = list(map(frequency_in, rest[1::2]))
        return Entry(number, word, rest[2 * counts.index(max(counts))], sum(counts))
    if rest and is_number(rest[0]):
        return Entry(number, word, " ".join(rest[1:]) or BLANK, frequency_in(rest[0]))
    return Entry(number, word, " ".join(rest) or BLANK, overrules=False)


def _has_pairs(fields: list[str]) -> bool:
    """Whether the fields are as HanLP has them: a word, and each tag before its frequency."""
    tags, counts = fields[1::2], fields[2::2]
    is_paired = 0 < len(tags) == len(counts)
    return is_paired and all(map(is_number, counts)) and not any(map(is_number, tags))


def _is_tag(field: str, word: str, tags: Container[str]) -> bool:
    if field in _COMMON_TAGS or (field in tags and field.isalnum()):
        return True
    return bool(_CHINESE_TAG.fullmatch(field)) and is_unspaced(word)


def looks_like_entity_label(tag: str) -> bool:
    return len(tag) > 2 and tag.isupper() and tag.isascii() and tag not in _COMMON_TAGS


def is_number(field: str) -> bool:
    return field.isdecimal() or bool(_NUMBER.fullmatch(field))


def frequency_in(field: str) -> float:
    return min(float(field.replace(",", ".")), 1e18)
