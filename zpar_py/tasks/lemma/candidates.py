"""Finds the edits that one word may take, with the evidence for each."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from zpar_py.data.arrays import NONE, Flags
from zpar_py.data.text.spelling import exact_hash, hash_words
from zpar_py.data.wordlists.hashed import WordSet, WordTable
from zpar_py.data.wordlists.lemmas import ANY_CLASS
from zpar_py.tasks.edits.edit import CASES, key_of
from zpar_py.tasks.edits.system import IN_CONTEXT, N_EVIDENCE
from zpar_py.tasks.edits.table import EditTable
from zpar_py.tasks.lemma.known import source_of
from zpar_py.tasks.lemma.lexicon import ATTESTED, LemmaLexicon, salt_of

# Evidence, as bits. The edit gives a lemma of the training data; one with this tag. The word took
# it, though with another tag or in another case. The lexicon has the result as a lemma; as that of
# this very form. Raw text has the result.
IS_LEMMA, HAS_TAG, WAS_TAKEN, IS_LISTED, IS_LISTED_FORM, IS_ATTESTED = 1, 2, 4, 8, 16, 32
ANY_EVIDENCE = 63
# An edit is common if so many words took it with a tag, or one in so many of the tag's words.
# One that cuts nothing fits every word, so it needs a larger share.
MIN_WORDS, ONE_IN, ONE_IN_WITHOUT_CUT = 3, 1000, 33
# Korean has thousands of rare endings, but one of two syllables seldom fits a word by chance.
_SYLLABLES = re.compile("[가-힣]{2}")


class Candidate(NamedTuple):
    number: int
    evidence: int
    result: int  # its hash
    precedence: int  # the lowest stands for all that give one result
    changes: bool  # more than the case


class Candidates:
    """`lemmas` has those that training saw, and `keys` the table's keys that are not words in it.

    Models of earlier releases have no `lexicon`, not even an empty one. Their weights were learned
    with every edit that fits on offer, so theirs are not narrowed.
    """

    def __init__(
        self, table: EditTable, lemmas: WordTable, keys: WordSet, lexicon: LemmaLexicon | None
    ) -> None:
        self.table, self.lemmas, self.keys, self.lexicon = table, lemmas, keys, lexicon
        if lexicon:
            lexicon.irregular.check_column(0, len(table.edits))
        self.tag_of_hash = dict(zip(hash_words(table.tags).view(np.int64).tolist(), table.tags))

    @cached_property
    def is_common(self) -> dict[str, Flags]:
        """For each tag, a flag beside each of its productive edits."""
        table, clear, n_edits = self.table, self.table.edits.clear, len(self.table.edits)
        tags, edits = table.words.rows.T.astype(np.int64)
        pairs, n_words = np.sort(tags * n_edits + edits), np.bincount(tags, None, len(table.tags))
        found = {}
        for number, tag in enumerate(table.tags):
            numbers = table.productive.get(tag, [])
            wanted = number * n_edits + np.array(numbers, np.int64)
            counts = pairs.searchsorted(wanted, "right") - pairs.searchsorted(wanted)
            its_edits = [clear[n] for n in numbers]
            is_telling = np.array([bool(_SYLLABLES.match(e.cut_end)) for e in its_edits], np.bool_)
            found[tag] = np.where(
                [bool(edit.cut_start or edit.cut_end) for edit in its_edits],
                (counts >= MIN_WORDS) | (counts * ONE_IN >= n_words[number]) | is_telling,
                counts * ONE_IN_WITHOUT_CUT >= n_words[number],
            )
        return found

    @cached_property
    def _common(self) -> dict[str, set[int]]:
        numbers = self.table.productive
        return {
            t: set(np.compress(f, numbers.get(t, [])).tolist()) for t, f in self.is_common.items()
        }

    def choices(self, tag: str, word: str) -> list[int]:
        """At least one of the system's choices, in rising order."""
        numbers = self.table.seen(tag, word)
        if len(numbers) == 1:  # which needs no evidence
            return [numbers[0] * N_EVIDENCE]
        if not numbers:
            return _as_choices(self._for_new_word(tag, word, NONE))
        found = _as_choices(self._weighed(tag, word, numbers, self._elsewhere(tag, word), NONE))
        return [choice | IN_CONTEXT for choice in found] if self.lexicon else found

    def choices_if_new(self, tag: str, word: str) -> list[int]:
        """For training. The word's lemma is known only if another word has it too."""
        source, taken = source_of(word), self.table.seen(tag, word)
        found = self._weighed(tag, word, taken, self._elsewhere(tag, word), source)
        results = {candidate.result for candidate in found}
        others = (c for c in self._for_new_word(tag, word, source) if c.result not in results)
        return _as_choices([*found, *others])

    def _for_new_word(self, tag: str, word: str, hidden: int) -> list[Candidate]:
        if self.lexicon and is_address(word):
            return [Candidate(0, 0, exact_hash(word), 0, False)]
        fitting, elsewhere = self.table.fitting(tag, word), self._elsewhere(tag, word)
        numbers = {*fitting, *elsewhere}
        if not self.lexicon:
            return self._weighed(tag, word, sorted(numbers) or [0], elsewhere, hidden)
        irregular = {number for (number,) in self.lexicon.irregular.rows_of(key_of(word))}
        found = self._weighed(tag, word, sorted({0, *numbers, *irregular}), elsewhere, hidden)
        found = [c for c in found if c.evidence & IS_LISTED_FORM or c.number in (0, *numbers)]
        return _distinct(_narrowed(found, self._common.get(tag, set()).intersection(fitting)))

    def _elsewhere(self, tag: str, word: str) -> set[int]:
        """The edits that the word took in another case, or else with other tags."""
        table, key = self.table, key_of(word)
        if key not in self.keys and key not in table.words:
            return set()
        spellings = {key, key.capitalize(), key.upper()} - {word}
        found = {number for other in spellings for number in table.seen(tag, other)}
        return found or {n for other, n in table.words.rows_of(word) if table.tags[other] != tag}

    def _weighed(
        self, tag: str, word: str, numbers: list[int], elsewhere: set[int], hidden: int
    ) -> list[Candidate]:
        """A lemma that only the source `hidden` had is taken for unknown."""
        tag_number, found = self.table.tag_numbers.get(tag), []
        salts, form = (salt_of(tag), salt_of(ANY_CLASS)), exact_hash(key_of(word))
        for number in numbers:
            edit = self.table.edits.get(number, word)
            result = exact_hash(edit.apply(word))
            known = [its_tag for its_tag, source in self.lemmas.rows_at(result) if source != hidden]
            evidence = IS_LEMMA * bool(known) + HAS_TAG * (tag_number in known)
            evidence += WAS_TAKEN * (number in elsewhere)
            if lexicon := self.lexicon:
                evidence += IS_ATTESTED * lexicon.has(ATTESTED, result)
                if listed := [salt for salt in salts if lexicon.has(salt, result)]:
                    is_form = any(lexicon.has(salt, result, form) for salt in listed)
                    evidence += IS_LISTED + IS_LISTED_FORM * is_form
            size = sum(map(len, edit[1:]))
            precedence = size * len(CASES) + list(CASES).index(edit.case)
            found.append(Candidate(number, evidence, result, precedence, size > 0))
        return found


def is_address(word: str) -> bool:
    """Of a web page, with or without its scheme, of a mailbox, or a handle such as @Ann."""
    host, slash, _ = word.partition("/")
    last = host.rpartition(".")[2]
    has_host = slash and len(host) - len(last) - 1 > 0 and len(last) > 1 and _is_lower(last)
    return bool(has_host) or "://" in word or "@" in word[:-1] or word.startswith("www.")


def _is_lower(text: str) -> bool:
    return all("a" <= character <= "z" for character in text)


def _narrowed(found: list[Candidate], common: set[int]) -> list[Candidate]:
    """A listed form gets a listed lemma. Otherwise words beat non-words, but for the word itself.

    Only a common edit can rule others out, as a rare one may well give some word by chance.
    """
    if any(c.evidence & IS_LISTED_FORM for c in found):
        return [c for c in found if c.evidence & (IS_LISTED_FORM if c.changes else IS_LISTED)]
    has_word = any(
        c.number in common and c.evidence & (IS_LISTED | IS_ATTESTED * c.changes) for c in found
    )
    return [
        c
        for c in found
        if c.number == 0
        or c.evidence & (ANY_EVIDENCE if c.changes else HAS_TAG | WAS_TAKEN | IS_LISTED)
        or (c.number in common and not (has_word and c.changes))
    ]


def _distinct(found: list[Candidate]) -> list[Candidate]:
    """One edit for each result, with the evidence of all that give it."""
    first: dict[int, Candidate] = {}
    for candidate in sorted(found, key=lambda c: (c.precedence, c.number)):
        kept = first.get(candidate.result, candidate)
        first[candidate.result] = kept._replace(evidence=kept.evidence | candidate.evidence)
    return list(first.values())


def _as_choices(found: list[Candidate]) -> list[int]:
    return sorted(candidate.number * N_EVIDENCE + candidate.evidence for candidate in found)
