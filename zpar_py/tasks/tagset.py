"""The combinations of tags that training saw, and what they say about partly tagged input."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from numpy.typing import ArrayLike

from zpar_py.data.sentence import BLANK, ONE_TAG_FORMATS, TAG_COLUMNS, Sentence, copy, locate
from zpar_py.data.spelling import combine, hash_words
from zpar_py.data.wordlists.dictionary import Dictionary
from zpar_py.errors import InputError
from zpar_py.tasks.base import report
from zpar_py.tasks.tag.system import Tag


class TagSet:
    """Each of `tags` has a value for each of `columns`. The commonest come first."""

    def __init__(self, columns: Sequence[str], tags: Sequence[Sequence[str]]) -> None:
        self.columns, self.tags = columns, list(map(tuple, tags))
        if not set(columns) <= {*TAG_COLUMNS, "categories"} or set(map(len, tags)) != {
            len(columns)
        }:
            raise ValueError("each tag needs a value for each column")
        self.fitting = lru_cache(10_000)(self._fitting)

    @cached_property
    def values(self) -> dict[str, set[str]]:
        return dict(zip(self.columns, map(set, zip(*self.tags))))

    def _fitting(self, given: Tag) -> list[int]:
        """The tags that agree with the given values, as far as any does."""
        fitting = list(range(len(self.tags)))
        for i, value in enumerate(given):
            if value != BLANK:
                fitting = [n for n in fitting if self.tags[n][i] == value] or fitting
        return fitting

    def limits(self, given: Tag) -> list[int]:
        """The same, but none if all of them do."""
        fitting = self.fitting(given)
        return fitting if len(fitting) < len(self.tags) else []

    def column_of(self, tags: Iterable[str]) -> str:
        """The column that knows most of these tags, which came without the name of one."""
        tags = list(tags)
        known = {name: sum(map(self.values[name].__contains__, tags)) for name in self.columns}
        return max(known, key=lambda name: (known[name], name == "xpos"))

    def name_lone_tags(self, sentence: Sentence) -> None:
        """A one-tag format puts its tags in XPOS. Move them if another column knows them better."""
        source, tags = sentence._source, sentence.xpos
        if tags and source and source.format in ONE_TAG_FORMATS and not sentence.upos:
            sentence.xpos = None
            setattr(sentence, self.column_of(tags), tags)

    def of_entry(self, tag: str) -> Tag:
        """What a dictionary's tag gives for each column."""
        column = self.column_of([tag])
        return tuple(tag if name == column else BLANK for name in self.columns)

    def look_up(self, sentences: list[Sentence], dictionary: Dictionary, overrule: bool) -> None:
        """Give the dictionary's words their tags: where they have none, or else everywhere."""
        if dictionary.tag_names == [BLANK]:
            return
        column_of = {tag: self.column_of([tag]) for tag in dictionary.tag_names}
        for sentence in sentences:
            changed: dict[str, list[str]] = {}
            for i, tag in enumerate(map(dictionary.tags.get, sentence.words)):
                if tag and tag != BLANK:
                    if (name := column_of[tag]) not in changed:
                        changed[name] = [*(getattr(sentence, name) or [BLANK] * len(sentence))]
                        setattr(sentence, name, changed[name])
                    if overrule or changed[name][i] == BLANK:
                        changed[name][i] = tag

    def is_complete(self, sentence: Sentence) -> bool:
        given = [getattr(sentence, name) for name in self.columns]
        return all(given) and (self.columns[0] == "feats" or BLANK not in given[0])

    def complete(self, sentence: Sentence) -> None:
        """Fill the blanks from the commonest tag that fits."""
        likeliest = [self.tags[self.fitting(tag)[0]] for tag in tags_of(sentence, self.columns)]
        for name, values in zip(self.columns, zip(*likeliest)):
            fill_tags(sentence, name, list(values))


def tag_columns(tagset: TagSet, sentences: list[Sentence]) -> dict[str, ArrayLike]:
    """What a parser's templates read: `p` (all but FEATS), `u` (the first) and `f` (FEATS)."""
    tagged = [_tagged(tagset, sentence) for sentence in sentences]
    hashes = {
        name: hash_words(chain(*[getattr(s, name) or [BLANK] * len(s) for s in tagged]))
        for name in tagset.columns
    }
    fine = [hashes[name] for name in tagset.columns if name != "feats"] or [hashes["feats"]]
    return {"p": combine(fine), "u": fine[0], "f": hashes.get("feats", fine[0])}


def _tagged(tagset: TagSet, sentence: Sentence) -> Sentence:
    """The sentence, or a stand-in for it whose missing columns follow from the others."""
    if not sentence.words or tagset.is_complete(sentence):
        return sentence
    sentence, reads = copy(sentence), tagset.columns
    tagset.name_lone_tags(sentence)
    if list(reads) != ["feats"] and not any(getattr(sentence, name) for name in reads):
        raise InputError(
            f"{locate(sentence)}: the parser needs {' or '.join(reads)} tags, and these "
            "words have none. Tag them first, or use a pipeline model."
        )
    tagset.complete(sentence)
    return sentence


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
    complete: list[Sentence] = []
    lacking: list[Sentence] = []
    for sentence in corpus:
        first = getattr(sentence, columns[0]) or [BLANK]
        (complete if columns[0] == "feats" or BLANK not in first else lacking).append(sentence)
    if not complete:
        raise InputError(
            f"{locate(corpus[0])}: no sentence has {columns[0]} tags for all its words"
        )
    report(lacking, f"with missing {columns[0]} tags", "left out")
    return complete


def fill_tags(sentence: Sentence, column: str, values: list[str]) -> None:
    """Set the column, but keep the values that it has."""
    if given := getattr(sentence, column):
        values = [new if old == BLANK else old for old, new in zip(given, values)]
    setattr(sentence, column, values if values.count(BLANK) < len(values) else None)
