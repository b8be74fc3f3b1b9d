"""Words with their formal spellings, and lists of such spellings.

`normalised` is `tagged` with tokens such as ``神马|什么/PN``. `norm` has a word a line, then a tab
and its formal spelling, which may be several words, or none if the word before takes it in.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from zpar_py.data import layers
from zpar_py.data.batch import Batch
from zpar_py.data.informal import PAIR, with_normal
from zpar_py.data.sentence import Sentence, Source
from zpar_py.data.text.tokens import WHITESPACE, split_words
from zpar_py.formats.cells import as_blocks, cannot_hold, lacks, segmented
from zpar_py.formats.format import Format
from zpar_py.formats.io.streams import SPOILED, Lines
from zpar_py.formats.lines import tagged


def read_tagged(file: Lines) -> Iterator[Sentence]:
    return map(with_normal, tagged.read(file))


def write_tagged(batch: Batch) -> bytes:
    results = [list(map(_with_pairs, sentences)) for sentences in batch.results()]
    return tagged.write(Batch.of_results(results, batch.backend))


def _with_pairs(sentence: Sentence) -> Sentence:
    segmented([sentence], "normalised")
    tokens = []
    for word, formal in zip(sentence.words, sentence.get(layers.NORMAL) or sentence.words):
        tokens.append(word if word == formal else f"{word}|{formal}")
        if (word == formal) == bool(PAIR.fullmatch(tokens[-1])):
            raise cannot_hold(sentence, "normalised", tokens[-1])
    return replace(sentence, words=tokens)


def read_columns(file: Lines) -> Iterator[Sentence]:
    """A sentence without any second column is input, which has no spellings yet."""
    for first, lines in file.blocks():
        rows = [[cell.strip(WHITESPACE) for cell in line.split("\t")] for line in lines]
        for number, (line, (word, *rest)) in enumerate(zip(lines, rows), first):
            if line is SPOILED or len(rest) > 1 or split_words(word) != [word]:
                yield file.refuse(number, f"expected a word, a tab and a spelling: {line[:60]!r}")
                break
        else:
            sentence = Sentence([row[0] for row in rows], _source=Source(file.name, first, "norm"))
            if any(row[1:] for row in rows):
                sentence.set(layers.NORMAL, ["".join(row[1:]) for row in rows])
            yield sentence


def write_columns(sentences: list[Sentence]) -> str:
    lines = []
    for sentence in as_blocks(sentences, "norm"):
        normal = sentence.words if sentence.error else sentence.get(layers.NORMAL)
        if normal is None:
            raise lacks(sentence, "norm", "formal spellings")
        for word, formal in zip(sentence.words, normal):
            if split_words(word) != [word] or " ".join(split_words(formal)) != formal:
                raise cannot_hold(sentence, "norm", f"{word}|{formal}")
            lines.append(f"{word}\t{formal}\n")
        lines.append("\n")
    return "".join(lines)


def read_candidates(paths: Iterable[str], encoding: str) -> dict[str, list[str]]:
    """A line has an informal word, then whitespace, then its formal spellings between bars."""
    found: dict[str, dict[str, None]] = {}
    for path in paths:
        for number, line in (file := Lines(path, encoding, None)).numbered():
            if cells := split_words(line):
                formal = [cell.strip() for cell in " ".join(cells[1:]).split("|")]
                if not any(formal):
                    cause = f"expected a word and its formal spellings, found {line[:60]!r}"
                    raise file.fault(number, cause)
                new = (word for word in formal if word not in ("", cells[0]))
                found.setdefault(cells[0], {}).update(dict.fromkeys(new))
    return {word: list(formal) for word, formal in found.items() if formal}


TAGGED = Format(
    "normalised",
    read=read_tagged,
    holds=[layers.NORMAL],
    has_one_tag=True,
    new_batch_writer=lambda: write_tagged,
    omits=None,
)
COLUMNS = Format(
    "norm",
    (".norm",),
    read_columns,
    lambda: write_columns,
    (layers.NORMAL, layers.SENTENCES),
    omits=None,
)
