"""What the formats share: cells for output and the checks on them, blank columns, numerals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from zpar_py.data.batch import Batch
from zpar_py.data.batch.columns import Labels
from zpar_py.data.grammar import categories
from zpar_py.data.sentence import BLANK, Result, Sentence, check_layers, locate, many
from zpar_py.data.text.encoded import Encoded, Section, encode, join
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import INNER_SPACES, WHITESPACE, split_words
from zpar_py.data.trees.phrases import FRAGMENTS, LEAF
from zpar_py.data.twins import for_backend
from zpar_py.errors import InputError


def encoded(batch: Batch, column: Strings | Labels, for_json: bool = False) -> Encoded:
    """A column of the batch as a cell for `joined`."""
    if isinstance(column, Labels):
        return encoded(batch, column.vocabulary.strings, for_json).take(column.numbers)
    return for_backend(encode, batch.backend)(column, for_json)


def joined(batch: Batch, n_records: int, sections: Sequence[Section]) -> Encoded:
    return for_backend(join, batch.backend)(n_records, sections)


def sentences_of(result: Result) -> list[Sentence]:
    """A result as a list."""
    return [result] if isinstance(result, Sentence) else list(many(result))


def segmented(sentences: list[Sentence], format: str) -> list[Sentence]:
    """The sentences of a result that have words. Raw text would be lost, so it is refused."""
    found = []
    for sentence in sentences:
        if sentence.words:
            check_layers(sentence)
            found.append(sentence)
        elif sentence.text and sentence.text.strip(WHITESPACE):
            raise InputError(
                f"{locate(sentence)}: the {format} format needs words, and this is read as a text "
                "alone; run a model on it"
            )
    return found


def as_blocks(sentences: list[Sentence], format: str) -> list[Sentence]:
    """The same for a format of blocks, where one word keeps the place of a skipped record."""
    if sentences and sentences[0].error:
        return [
            Sentence(
                [BLANK], ["X"], ["X"], None, [0], ["root"], tree=[LEAF], error=sentences[0].error
            )
        ]
    return segmented(sentences, format)


def lacks(sentence: Sentence, format: str, what: str) -> InputError:
    """The error for a sentence without a column that `format` needs."""
    return InputError(f"{locate(sentence)}: the {format} format needs {what}, and there are none")


def cannot_hold(sentence: Sentence, format: str, value: str) -> InputError:
    """The error for a word or tag that would not be read back as it is."""
    return InputError(
        f"{locate(sentence)}: the {format} format cannot hold {value!r}; write jsonl instead"
    )


_UNDERSCORED = dict.fromkeys(map(ord, INNER_SPACES), "_")


def underscored(word: str) -> str:
    """As a format with spaces between its words spells one that holds a space."""
    return word.translate(_UNDERSCORED)


def check_words(sentence: Sentence, format: str, words: list[str]) -> None:
    """Check that `split_words` would find each, once a space inside it has become "_"."""
    line = " ".join(words)
    # A quick proof: the only printable whitespace is the space.
    if not (line.isprintable() and all(words)):
        for word in map(underscored, words):
            if split_words(word) != [word]:
                raise cannot_hold(sentence, format, word)


def check_cells(sentence: Sentence, format: str, columns: Iterable[Sequence[str] | None]) -> None:
    """Check that each value can stand between tabs."""
    for column in columns:
        if column and not _fit_in_cells(column):
            value = next(value for value in column if not _fit_in_cells([value]))
            raise cannot_hold(sentence, format, value)


def _fit_in_cells(values: Sequence[str]) -> bool:
    joined = "".join(values)
    return "\t" not in joined and "\n" not in joined and "\r" not in joined and all(values)


def categories_fault(sentence: Sentence) -> str | None:
    """What is wrong with the categories of a derivation, if the sentence is one."""
    if not sentence.categories:
        return None
    if len(sentence.categories) != len(sentence):
        return "some words have a category and some have none"
    labels = [node.label for node in sentence.tree or () if node.n_children]
    try:
        for label in {*sentence.categories, *labels} - {FRAGMENTS}:
            categories.parse(label)
    except ValueError as error:
        return str(error)
    return None


def given(column: list[str]) -> list[str] | None:
    """The column, or None if it is blank throughout."""
    if column and (column[0] != BLANK or column.count(BLANK) < len(column)):
        return column
    return None


class Numerals(NamedTuple):
    """How the words of a sentence are numbered in a file.

    A look-up converts a head and checks its range at once, and is quicker than `int` or `str`.
    """

    ids: list[str]
    head_of: dict[str, int | None]
    name_of: dict[int | None, str]

    def parse(self, column: list[str]) -> list[int | None] | None:
        """Heads from their numerals; raises KeyError on one that is not a head."""
        return list(map(self.head_of.__getitem__, column)) if given(column) else None

    def spell(self, sentence: Sentence) -> list[str] | None:
        """The numerals of the sentence's heads."""
        try:
            return list(map(self.name_of.__getitem__, sentence.heads)) if sentence.heads else None
        except KeyError as error:
            raise InputError(f"{locate(sentence)}: no word has the number {error}") from None


def _numerals(n_words: int, root: int) -> Numerals:
    names = [str(number) for number in range(root, root + n_words + 1)]
    name_of: dict[int | None, str] = {None: BLANK}
    name_of.update(enumerate(names))
    return Numerals(names[1:], {name: head for head, name in name_of.items()}, name_of)


_cached_numerals = cache(_numerals)


def numerals(n_words: int, root: int = 0) -> Numerals:
    """The numbering of a sentence in a format that calls the root `root`."""
    return _cached_numerals(n_words, root) if n_words <= 200 else _numerals(n_words, root)
