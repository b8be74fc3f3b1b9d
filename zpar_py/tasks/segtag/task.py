"""From raw text to tagged words, in one search."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data import unicode
from zpar_py.data.arrays import Paths, cut
from zpar_py.data.characters import Characters
from zpar_py.data.sentence import BLANK, Sentence
from zpar_py.data.wordlists.dictionary import Dictionary
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.data.wordlists.matcher import Matcher
from zpar_py.engine.backends import Backend
from zpar_py.engine.system import System
from zpar_py.errors import InputError
from zpar_py.tasks import surface
from zpar_py.tasks.base import Guide, Options, with_new
from zpar_py.tasks.segment import system as segmenter
from zpar_py.tasks.segment.task import Segment, writing_of
from zpar_py.tasks.segtag import system as joint
from zpar_py.tasks.tag.system import Tag
from zpar_py.tasks.tagset import TagSet, fill_tags, tags_of, with_tags

# A tag is closed if its words seen only once make up less than one in this many of its tokens.
# By Good-Turing, that is also how rarely it will meet a new word.
CLOSED_ODDS = 300


class SegTag(Segment):
    """`joint.Pruning` describes the tables, but for `categories`, which lists the characters
    that were seen with each set of tags."""

    name = "segtag"

    def __init__(
        self,
        lexicon: Lexicon | None,
        whole_runs: bool,
        is_spaced: bool,
        predicts: list[str],
        tags: list[list[str]],
        n_open: int,
        n_closed: int,
        max_lengths: list[int],
        known: dict[str, list[int]],
        categories: list[str],
    ) -> None:
        super().__init__(lexicon, whole_runs, is_spaced)
        self.predicts, self.tags, self.max_lengths = predicts, tags, max_lengths
        self.known, self.categories = known, categories
        self.metrics = ("word_f1", *predicts)
        self.tagset, self.tag_columns = TagSet(predicts, tags), predicts
        self.closed = range(n_open, n_open + n_closed)
        self.number = {tag: number for number, tag in enumerate(self.tagset.tags)}
        self.values = np.array(tags, object).reshape(len(tags), len(predicts)).T
        self.pruning = joint.Pruning(
            list(map(" ".join, tags)), n_open, n_closed, max_lengths, known
        )
        self.matcher = Matcher(list(known))
        self.category = np.zeros(len(unicode.FOLDED), np.int32)
        for number, characters in enumerate(categories, 1):
            self.category[unicode.encode(characters)[0]] = number
        self.layout = self.pruning.layout
        self.columns = (*self.columns, "match", "cat")

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[SegTag, list[Sentence]]:
        corpus = with_tags(corpus, options.tags)
        examples = [example for sentence in corpus for example in surface.examples(sentence)]
        counts = _count_pairs(examples, options.tags)
        closed = _closed_tags(counts, options.closed_tags)
        tags = sorted({tag for _, tag in counts}, key=lambda tag: (tag in closed, tag))
        number = {tag: i for i, tag in enumerate(tags)}
        numbered = {(word, number[tag]): count for (word, tag), count in counts.items()}
        max_lengths = [0] * len(tags)
        for word, i in numbered:
            max_lengths[i] = max(max_lengths[i], len(word))
        n_open = len(tags) - len(closed)
        task = SegTag(
            options.lexicon,
            *writing_of(examples),
            list(options.tags),
            list(map(list, tags)),
            n_open,
            len(closed),
            max_lengths,
            _known_words(numbered, n_open),
            _categories(numbered),
        )
        return task, examples

    def extended(self, new: Any, examples: list[Sentence]) -> SegTag:
        tags = with_new(self.tags, new.tags)
        number = {tuple(tag): i for i, tag in enumerate(tags)}
        max_lengths = self.max_lengths + [0] * (len(tags) - len(self.tags))
        known, open_tags = dict(self.known), set(range(len(tags))).difference(self.closed)
        for word, tag in _count_pairs(examples, self.predicts):
            max_lengths[number[tag]] = max(max_lengths[number[tag]], len(word))
            if word in known or number[tag] in self.closed:
                known[word] = sorted({*known.get(word, open_tags), number[tag]})
        changed: dict[str, Any] = {"tags": tags, "max_lengths": max_lengths, "known": known}
        return SegTag(self.lexicon, **self.tables() | changed)

    def tables(self) -> dict[str, Any]:
        return super().tables() | {
            "predicts": self.predicts,
            "tags": self.tags,
            "n_open": self.closed.start,
            "n_closed": len(self.closed),
            "max_lengths": self.max_lengths,
            "known": self.known,
            "categories": self.categories,
        }

    def describe(self) -> dict[str, Any]:
        values = {name: sorted(set(tags)) for name, tags in zip(self.predicts, self.values)}
        return {**values, "closed_tags": [" ".join(self.tags[tag]) for tag in self.closed]}

    def system(self, backend: Backend) -> System:
        return backend.twin(joint.Joint, self.pruning)

    def own_columns(
        self, sentences: list[Sentence], view: Characters, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        own: dict[str, ArrayLike] = {
            "match": self.matcher.longest(view),
            "cat": self.category.take(view.folded),
        }
        return {**super().own_columns(sentences, view, names), **own}

    def choices(self, sentences: list[Sentence], view: Characters, guide: Guide) -> Paths | None:
        """The tags that a dictionary or the input gives, at the first character of each word."""
        starts, numbers = view.entries
        entry_tags = guide.dictionary.tag_names if guide.dictionary else []
        given = list(map(self.tagset.of_entry, entry_tags))
        if any(sentences):
            has_words = np.repeat([bool(s.words) for s in sentences], np.diff(view.bounds))
            firsts = np.flatnonzero(has_words & (view.boundary == segmenter.FORCED))
            starts = np.append(starts, firsts)
            numbers = np.append(numbers, len(given) + np.arange(len(firsts)))
            given += [tag for sentence in sentences for tag in tags_of(sentence, self.predicts)]
        if not len(starts):
            return None
        lists = Paths.of([*map(self.tagset.limits, given), []])
        which = np.full(len(view.codes), len(given))
        which[starts] = numbers
        return Paths(lists.actions + joint.FIRST_TAG, lists.bounds).take(which)

    def oracle(self, sentence: Sentence) -> list[int]:
        tags = [self.number[tag] for tag in tags_of(sentence, self.predicts)]
        return joint.oracle(sentence.words, tags)

    def annotate(
        self, sentences: list[Sentence], view: Characters, paths: Paths, system: Any, guide: Guide
    ) -> None:
        raw = [sentence for sentence in sentences if not sentence.words]
        actions, bounds = self.set_words(sentences, view, paths)
        for column, values in zip(self.predicts, self.values):
            found = cut(values.take(actions - joint.FIRST_TAG).tolist(), bounds)
            for sentence, tags in zip(sentences, found):
                fill_tags(sentence, column, tags)
        if guide.dictionary and not self.knows_tags_of(guide.dictionary):
            self.tagset.look_up(raw, guide.dictionary, overrule=True)

    def knows_tags_of(self, dictionary: Dictionary) -> bool:
        return set(dictionary.tag_names) <= {BLANK}.union(*self.tagset.values.values())


def _count_pairs(examples: list[Sentence], columns: Sequence[str]) -> Counter[tuple[str, Tag]]:
    pairs = Counter(pair for e in examples for pair in zip(e.words, tags_of(e, columns)))
    counts: Counter[tuple[str, Tag]] = Counter()
    for (word, tag), count in pairs.items():
        counts[unicode.fold(word), tag] += count
    return counts


def _closed_tags(counts: Counter[tuple[str, Tag]], named: Sequence[str] | None) -> set[Tag]:
    n_tokens: Counter[Tag] = Counter()
    n_once: Counter[Tag] = Counter()
    for (_, tag), count in counts.items():
        n_tokens[tag] += count
        n_once[tag] += count == 1
    if named is None:
        closed = {tag for tag in n_tokens if (n_once[tag] + 1) * CLOSED_ODDS < n_tokens[tag]}
        return closed - {max(n_tokens, key=lambda tag: (n_once[tag], tag))}  # new words need a tag

    if unknown := sorted(set(named).difference(*n_tokens)):
        raise InputError(f"the training data has no tag {', '.join(unknown)} to close")
    closed = {tag for tag in n_tokens if not set(named).isdisjoint(tag)}
    if len(closed) == len(n_tokens):
        raise InputError("every tag is closed, which leaves none for new words")
    return closed


def _known_words(counts: Mapping[tuple[str, int], int], n_open: int) -> dict[str, list[int]]:
    """The tags allowed to each word that may take other tags than a new word may."""
    totals: Counter[str] = Counter()
    seen: defaultdict[str, set[int]] = defaultdict(set)
    for (word, tag), count in counts.items():
        totals[word] += count
        seen[word].add(tag)
    frequent = max(totals.values()) / 5000 + 5
    return {
        word: sorted(seen[word].union(() if totals[word] >= frequent else range(n_open)))
        for word in sorted(seen)
        if totals[word] >= frequent or max(seen[word]) >= n_open
    }


def _categories(counts: Mapping[tuple[str, int], int]) -> list[str]:
    seen: defaultdict[str, set[int]] = defaultdict(set)
    for word, tag in counts:
        for character in word:
            seen[character].add(tag)
    members: defaultdict[frozenset[int], str] = defaultdict(str)
    for character in sorted(seen):
        members[frozenset(seen[character])] += character
    return list(members.values())
