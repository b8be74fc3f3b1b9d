"""The combinations of tags that training saw, and what they say about partly tagged input."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, product

from zpar_py.errors import InputError
from zpar_py.sentence import BLANK, ONE_TAG_FORMATS, TAG_COLUMNS, Sentence, locate
from zpar_py.systems.tagger import Tag
from zpar_py.tasks.base import report


class TagSet:
    """Each of `tags` has a value for each of `columns`. The commonest come first."""

    def __init__(self, columns: Sequence[str], tags: Sequence[Sequence[str]]) -> None:
        self.columns, self.tags = columns, list(map(tuple, tags))
        if not set(columns) <= set(TAG_COLUMNS) or set(map(len, tags)) != {len(columns)}:
            raise ValueError("each tag needs a value for each column")

    @cached_property
    def values(self) -> dict[str, set[str]]:
        return dict(zip(self.columns, map(set, zip(*self.tags))))

    @cached_property
    def commonest(self) -> dict[Tag, Tag]:
        """The commonest tag that fits, for each tag with any of its values left blank."""
        return {
            tuple(value if given else BLANK for value, given in zip(tag, pattern)): tag
            for tag in reversed(self.tags)
            for pattern in product([True, False], repeat=len(self.columns))
        }

    def name_lone_tags(self, sentence: Sentence) -> None:
        """A one-tag format puts its tags in XPOS. Move them, if another column knows them better."""
        source, tags = sentence._source, sentence.xpos
        if tags and source and source.format in ONE_TAG_FORMATS and not sentence.upos:
            known = {name: sum(map(self.values[name].__contains__, tags)) for name in self.columns}
            sentence.xpos = None
            setattr(sentence, max(known, key=lambda name: (known[name], name == "xpos")), tags)

    def is_complete(self, sentence: Sentence) -> bool:
        given = [getattr(sentence, name) for name in self.columns]
        return all(given) and (self.columns[0] == "feats" or BLANK not in given[0])

    def complete(self, sentence: Sentence, guess: Sentence | None = None) -> None:
        """Fill the blanks from `guess` where it fits what is given, else with the commonest tag."""
        given = tags_of(sentence, self.columns)
        completed = []
        for old, new in zip(given, tags_of(guess or sentence, self.columns)):
            is_given = [value != BLANK for value in old]
            if not guess or list(compress(old, is_given)) != list(compress(new, is_given)):
                new = self.commonest.get(old, new)
            completed.append([a if a != BLANK else b for a, b in zip(old, new)])
        for name, values in zip(self.columns, zip(*completed)):
            set_tags(sentence, name, list(values))


def collect_tags(corpus: list[Sentence], columns: Sequence[str]) -> list[list[str]]:
    """The tags of a corpus, as a `TagSet` takes them."""
    counts = Counter(tag for sentence in corpus for tag in tags_of(sentence, columns))
    return [list(tag) for tag, _ in counts.most_common()]


def tags_of(sentence: Sentence, columns: Sequence[str]) -> list[tuple[str, ...]]:
    """Each word's values in the given tag columns."""
    return list(zip(*(getattr(sentence, name) or [BLANK] * len(sentence) for name in columns)))


def with_tags(corpus: list[Sentence], columns: Sequence[str]) -> list[Sentence]:
    """The sentences that have a tag for every word.

    A blank is a value like any other in FEATS and in a second column, which treebanks leave
    empty where it does not apply.
    """
    complete, lacking = [], []
    for sentence in corpus:
        first = getattr(sentence, columns[0]) or [BLANK]
        (complete if columns[0] == "feats" or BLANK not in first else lacking).append(sentence)
    if not complete:
        raise InputError(
            f"{locate(corpus[0])}: no sentence has {columns[0]} tags for all its words"
        )
    report(lacking, f"with missing {columns[0]} tags", "left out")
    return complete


def set_tags(sentence: Sentence, column: str, values: list[str]) -> None:
    setattr(sentence, column, values if values.count(BLANK) < len(values) else None)
