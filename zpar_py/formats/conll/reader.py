"""CoNLL-U and CoNLL-X: ten tab-separated columns a word, and a blank line after each sentence.

This works on whole columns, which keeps the loops in C. Lines are visited one by one
only to set ranges and empty nodes aside, and to word an error.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from zpar_py.data.sentence import BLANK, Sentence, Source, WordRows
from zpar_py.data.text.tokens import Token, tokens_of
from zpar_py.formats.cells import given, numerals
from zpar_py.formats.conll import plus, spaces
from zpar_py.formats.conll.plus import STANDARD, Names
from zpar_py.formats.conll.spaces import NO_SPACE
from zpar_py.formats.io.streams import Lines
from zpar_py.formats.spans import bio, span_tags
from zpar_py.lazy import lazy_pattern

N_COLUMNS = 10
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(N_COLUMNS)
NER = "NER="  # in MISC, before a tag such as B-PER
ENTITY_KEYS = lazy_pattern(r"(?:NER|ner|NE|name)=")  # ours, Stanza's, and the two that spaCy reads

_RANGE = lazy_pattern(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_EMPTY_NODE = lazy_pattern(r"(0|[1-9][0-9]{0,8})\.[1-9][0-9]*")
_TEXT = lazy_pattern(r"#\s*text\s*=\s*")
_NEW_PARAGRAPH = lazy_pattern(r"#\s*new(par|doc)(\s|$)")


@dataclass(slots=True)
class PassThrough(WordRows):
    """The parts of a block that `Sentence` has no place for."""

    comments: list[str]
    deps: list[str]  # PHEAD in CoNLL-X
    misc: list[str]  # PDEPREL in CoNLL-X
    extras: list[tuple[int, str]]  # ranges and empty nodes: (words before it, line)
    heads: list[int | None] | None = None  # as they were read, if DEPS has values
    labels: list[str] | None = None  # likewise
    names: Names = STANDARD  # of the columns
    cells: Sequence[dict[str, str]] = ()  # of every row, if those are not the standard ones


def read(file: Lines, format: str, names: Names = STANDARD) -> Iterator[Sentence]:
    """One sentence for each block. Comments in a block of their own go with the next."""
    comments: list[str] = []
    for first, lines in file.blocks():
        n_comments = 0
        for line in lines:
            if line[0] != "#":
                break
            n_comments += 1
        comments += lines[:n_comments]
        names = plus.names_after(lines[:n_comments], names)
        if n_comments == len(lines):
            continue
        rows, cells = lines[n_comments:], []
        if names != STANDARD:
            if fault := plus.fault_in(rows, names):
                yield file.refuse(first + n_comments + fault[0], fault[1])
                comments = []
                continue
            cells = plus.cells_of(rows, names)
            rows = plus.rows_of(cells, STANDARD)
        if format == "conllx" and all(row.count("\t") == FEATS for row in rows):
            # The shared task's blind data stops before the heads.
            rows = [row + "\t_" * (N_COLUMNS - HEAD) for row in rows]
        sentence = _parse(rows, comments, file.name, first, format)
        if cells and sentence is not None and (rest := pass_through_of(sentence)):
            rest.names, rest.cells = names, cells
        yield file.refuse(*_find_fault(rows, first + n_comments)) if sentence is None else sentence
        comments = []
    if comments:
        yield file.refuse(first, "the file ends with comments that no sentence follows")


def _parse(
    rows: list[str], comments: list[str], path: str, line: int, format: str
) -> Sentence | None:
    """The sentence, or None if one of the rows is malformed."""
    extras: list[tuple[int, str]] = []
    multiwords: list[tuple[int, int, str]] = []
    if not rows[-1].startswith(f"{len(rows)}\t"):
        rows, extras = _set_aside(rows)
        if not rows or any(extra_fault(*extra, len(rows), multiwords) for extra in extras):
            return None

    # The line breaks stay as cells, which proves that each row has all its columns.
    cells, step = "\t\n\t".join(rows).split("\t"), N_COLUMNS + 1
    numbering = numerals(len(rows))
    if not (
        len(cells) == step * len(rows) - 1
        and cells[N_COLUMNS::step].count("\n") == len(rows) - 1
        and cells[ID::step] == numbering.ids
        and all(cells)
    ):
        return None
    try:
        heads = numbering.parse(cells[HEAD::step])
    except KeyError:
        return None
    rest = PassThrough(comments, cells[DEPS::step], cells[MISC::step], extras)
    if given(rest.deps):
        rest.heads, rest.labels = heads and heads.copy(), cells[DEPREL::step]
    words = cells[FORM::step]
    return Sentence(
        words,
        given(cells[UPOS::step]),
        given(cells[XPOS::step]),
        given(cells[FEATS::step]),
        heads,
        given(cells[DEPREL::step]),
        text_of(rest, words, multiwords) if format == "conllu" else _text(comments),
        0,
        multiwords or None,
        entities=entities_in(rest.misc) if format == "conllu" else None,
        lemmas=given(cells[LEMMA::step]),
        _source=Source(path, line, format, rest),
    )


def text_of(rest: PassThrough, words: list[str], multiwords: list[Token] | None) -> str | None:
    """From the whitespace in MISC, if that has any of note, or else from the comment."""
    if "Spaces" in "".join([*rest.misc, *(row for _, row in rest.extras)]):
        return spaces.text_of(_surface(rest, words, multiwords))
    return _text(rest.comments)


def _text(comments: list[str]) -> str | None:
    for comment in reversed(comments):  # it is usually the last
        if match := _TEXT.match(comment):
            return comment[match.end() :] or None
    return None


def entities_in(misc: list[str]) -> list[tuple[str, int, int]] | None:
    """None if no word has the key, or if its values are some other program's and not tags."""
    if not ENTITY_KEYS.search("|".join(misc)):
        return None
    found = [next(filter(None, map(entity_tag, cell.split("|"))), None) for cell in misc]
    return span_tags.spans_of(tag or span_tags.OUTSIDE for tag in found) if any(found) else None


def entity_tag(entry: str) -> str | None:
    """The value of an entry of MISC that is about entities. Only our key always is."""
    value = entry.partition("=")[2]
    is_tag = entry.startswith(NER) or (ENTITY_KEYS.match(entry) and span_tags.parse(value))
    return value if is_tag else None


def _is_word(row: str) -> bool:
    return row.partition("\t")[0].isdigit()


def _set_aside(rows: list[str]) -> tuple[list[str], list[tuple[int, str]]]:
    """The rows of words, and the others with the number of words before each."""
    words: list[str] = []
    extras = []
    for row in rows:
        if _is_word(row):
            words.append(row)
        else:
            extras.append((len(words), row))
    return words, extras


def extra_fault(
    n_before: int, row: str, n_words: int, multiwords: list[tuple[int, int, str]]
) -> str | None:
    """What is wrong with a row that is not a word. A good range is added to `multiwords`."""
    cells = row.split("\t")
    if cause := _shape_fault(cells):
        return cause
    if match := _RANGE.fullmatch(cells[ID]):
        first, stop = int(match[1]) - 1, int(match[2])
        if first != n_before:
            return f"the range {cells[ID]} must come just before word {first + 1}"
        if not first + 1 < stop <= n_words:
            return f"the range {cells[ID]} must cover two or more of the {n_words} words"
        if multiwords and first < multiwords[-1][1]:
            return f"the range {cells[ID]} overlaps the one before"
        multiwords.append((first, stop, cells[FORM]))
        return None
    if n_words and (match := _EMPTY_NODE.fullmatch(cells[ID])) and int(match[1]) == n_before:
        return None
    return _id_fault(n_before, cells[ID])


def _word_fault(n_before: int, row: str) -> str | None:
    cells = row.split("\t")
    if cause := _shape_fault(cells):
        return cause
    return None if cells[ID] == str(n_before + 1) else _id_fault(n_before, cells[ID])


def _shape_fault(cells: list[str]) -> str | None:
    if len(cells) != N_COLUMNS:
        if cells[ID].startswith("#"):
            return "a comment inside a sentence; is a blank line missing before it?"
        cause = f"expected {N_COLUMNS} tab-separated columns, found {len(cells)}"
        if bio.looks_like_a_row("\t".join(cells)):
            return f"{cause}; for a file of entities or chunks, give --from bio"
        return cause
    if not all(cells):
        return f"column {cells.index('') + 1} is empty; write _ for no value"
    return None


def _id_fault(n_before: int, found: str) -> str:
    hint = "; is a blank line missing before it?" if found == "1" else ""
    return f"expected the ID {n_before + 1}, found {found[:60]!r}{hint}"


def _find_fault(rows: list[str], first: int) -> tuple[int, str]:
    """The line and the cause, for rows that `_parse` refused."""
    # A row without its tabs may well be a word, and must not make an earlier range look too long.
    n_words = sum(_is_word(row) or "\t" not in row for row in rows)
    n_before = 0
    multiwords: list[tuple[int, int, str]] = []
    heads = []
    for number, row in enumerate(rows, first):
        if not _is_word(row):
            cause = extra_fault(n_before, row, n_words, multiwords)
        elif not (cause := _word_fault(n_before, row)):
            heads.append((number, row.split("\t")[HEAD]))
            n_before += 1
        if cause:
            return number, cause
    # Heads come last: their range is known only once every row has been understood.
    known = numerals(n_words).head_of
    number, head = next((number, head) for number, head in heads if head not in known)
    return number, f"HEAD must be _ or a number from 0 to {n_words}, not {head[:60]!r}"


def pass_through_of(sentence: Sentence) -> PassThrough | None:
    """What was kept of the sentence's block, if that still fits its words."""
    rest = sentence._source and sentence._source.pass_through
    return rest if isinstance(rest, PassThrough) and len(rest.misc) == len(sentence.words) else None


def starts_paragraph(sentence: Sentence) -> bool:
    """Whether the sentence was read with a ``# newpar`` or ``# newdoc`` comment."""
    rest = pass_through_of(sentence)
    return rest is not None and any(map(_NEW_PARAGRAPH.match, rest.comments))


def spaces_after(sentence: Sentence) -> list[bool]:
    """For each surface token, whether a space follows: true unless MISC has ``SpaceAfter=No``."""
    found = _surface(pass_through_of(sentence), sentence.words, sentence.multiwords)
    return [NO_SPACE not in misc.split("|") for _, misc in found]


def _surface(
    rest: PassThrough | None, words: list[str], multiwords: list[Token] | None
) -> list[tuple[str, str]]:
    """The form and the MISC of each surface token."""
    misc = list(rest.misc) if rest else [BLANK] * len(words)
    for n_before, row in rest.extras if rest else ():
        cells = row.split("\t")
        if "-" in cells[ID]:
            misc[n_before] = cells[MISC]
    return [(form, misc[first]) for first, _, form in tokens_of(words, multiwords)]
