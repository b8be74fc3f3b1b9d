"""What training saw of edits: which there are, which words took them, and what they gave."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from zpar_py.tasks.edits.edit import CASES, UNCHANGED, Edit, key_of

Use = tuple[str, str, Edit]  # a tag, a word, and the edit that it took
TagTable = dict[str, dict[str, str]]


class _Ending(NamedTuple):
    """A node in a tree of the endings that edits cut off, spelled backwards."""

    edits: list[tuple[str, int]]  # what each cuts from the start, and its number
    longer: dict[str, _Ending]


class EditTable:
    """Edits are known by their numbers, and 0 changes nothing. Lists are strings, to load quickly.

    Attributes
    ----------
    edits : list of list of str
    words : dict
        For each tag, and each list of numbers, the words that took just those, between tabs.
    productive : dict
        For each tag, the numbers of the edits that a new word may take.
    """

    def __init__(
        self, edits: list[list[str]], words: TagTable, productive: dict[str, list[int]]
    ) -> None:
        self.edits = [Edit(*edit) for edit in edits]
        self.words, self.productive = words, productive
        self.number = {edit: number for number, edit in enumerate(self.edits)}
        self.taken: dict[str, dict[str, list[int]]] = {tag: {} for tag in words}
        used = {number for numbers in productive.values() for number in numbers}
        for tag, groups in words.items():
            for listed, group in groups.items():
                used.update(numbers := list(map(int, listed.split(" "))))
                self.taken[tag].update(dict.fromkeys(group.split("\t"), numbers))
        if self.edits[0] != UNCHANGED or not used <= set(range(len(edits))):
            raise ValueError("an edit is missing")
        if not {edit.case for edit in self.edits} <= CASES.keys():
            raise ValueError("an edit has an unknown case")

    @classmethod
    def learn(cls, uses: Iterable[Use], earlier: EditTable | None = None) -> EditTable:
        """The edits of an `earlier` table keep their numbers."""
        number = dict(earlier.number) if earlier else {UNCHANGED: 0}
        taken: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for tag, word, edit in [*(earlier.uses() if earlier else ()), *uses]:
            taken[tag, word].add(number.setdefault(edit, len(number)))
        edits = list(number)
        groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        n_words: Counter[tuple[str, int]] = Counter()
        for (tag, word), own in sorted(taken.items()):
            groups[tag, " ".join(map(str, sorted(own)))].append(word)
            for n in own:
                n_words[tag, n] += 2 if _is_regular(edits[n], word) else 1
        words: TagTable = {}
        for (tag, listed), group in groups.items():
            words.setdefault(tag, {})[listed] = "\t".join(group)
        productive: dict[str, list[int]] = {}
        for tag, n in sorted(key for key, count in n_words.items() if count > 1):
            productive.setdefault(tag, []).append(n)
        return cls(list(map(list, edits)), words, productive)

    def uses(self) -> Iterable[Use]:
        for tag, words in self.taken.items():
            yield from ((tag, w, self.edits[n]) for w, numbers in words.items() for n in numbers)

    def tables(self) -> dict[str, Any]:
        return {"edits": self.edits, "words": self.words, "productive": self.productive}

    def seen(self, tag: str, word: str) -> list[int] | None:
        """The edits that this very word took with this tag."""
        return self.taken.get(tag, {}).get(word)

    def fitting(self, tag: str, word: str) -> list[int]:
        """The tag's productive edits that apply to the word and leave some of it, in no order."""
        key, node = key_of(word), self._by_ending.get(tag)
        found, n_left = [], len(key)
        while node and n_left:
            for cut_start, number in node.edits:
                if not cut_start or (key.startswith(cut_start) and len(cut_start) < n_left):
                    found.append(number)
            n_left -= 1
            node = node.longer.get(key[n_left])
        return found

    @cached_property
    def _by_ending(self) -> Mapping[str, _Ending]:
        roots = {tag: _Ending([], {}) for tag in self.productive}
        for tag, numbers in self.productive.items():
            for number in numbers:
                node, edit = roots[tag], self.edits[number]
                for character in reversed(edit.cut_end):
                    node = node.longer.setdefault(character, _Ending([], {}))
                node.edits.append((edit.cut_start, number))
        return roots


def _is_regular(edit: Edit, word: str) -> bool:
    """Whether one word is enough to show that others may take the edit: it changes an ending."""
    is_at_end = not (edit.cut_start or edit.add_start) and bool(edit.cut_end)
    return is_at_end and len(word) - len(edit.cut_end) >= 2
