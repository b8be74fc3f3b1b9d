"""What a tokeniser learns from: each different run of characters, cut in its commonest way."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, chain, compress

import numpy as np

from zpar_py.data.arrays import bounds_of, lengths, totals
from zpar_py.data.sentence import Sentence
from zpar_py.data.text import unicode
from zpar_py.data.text.characters import FORBIDDEN, FORCED, FREE, Characters
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import split_words
from zpar_py.data.twins import for_backend, quickest_backend
from zpar_py.data.wordlists.hashed import Arrays
from zpar_py.tasks.base import surface
from zpar_py.tasks.segment import runs
from zpar_py.tasks.segment.runs import MIN_UNABBREVIATED, MIN_WORD, RunRules, simple_hashes

Runs = Counter[tuple[str, ...]]  # each as its words

MAX_CUT = 0.01  # of the stretches of letters that occur once, if such stretches are to stay whole
MIN_CUTS = 50  # of such stretches, before fine-tuning lets any stretch be cut
MIN_LONE, MIN_MARKS = 0.97, 10  # how often a lone mark is cut off, and how often it is seen
NO_RULES: Arrays = {
    "keeps_letters": np.zeros(1, np.int32),
    "lone_marks": np.zeros(0, np.int32),
    "exceptions": np.zeros(0, np.uint64),
}


def runs_in(examples: Iterable[Sentence]) -> Runs:
    found: Runs = Counter()
    for example in examples:
        words, start = example.words, 0
        ends = {*accumulate(map(len, split_words(surface.raw_text(example))))}
        for stop, end in enumerate(accumulate(map(len, words)), 1):
            if end in ends:
                found[tuple(words[start:stop])] += 1
                start = stop
    return found


def rules_for(seen: Runs, abbreviations: Iterable[str], old: Arrays | None = None) -> Arrays:
    """The arrays of the `RunRules` that these runs bear out.

    In fine-tuning they are the `old` ones, but for what the runs contradict. The weights have
    hardly met a boundary that the old rules settled.
    """
    n_whole, n_cut, n_beside, n_apart = (Counter[str]() for _ in range(4))
    for run, start, stop, cuts, count in _letters_in(seen):
        is_cut = any(start < cut < stop for cut in cuts)
        (n_cut if is_cut else n_whole)[run[start:stop].lower()] += count
        for mark, edge in ((run[start - 1 : start], start), (run[stop : stop + 1], stop)):
            if mark and stop - start >= MIN_WORD:
                n_beside[mark] += count
                n_apart[mark] += count * (edge in cuts)
    marks = [
        ord(mark)
        for mark, count in n_apart.items()
        if count >= max(MIN_LONE * n_beside[mark], MIN_MARKS)
        and unicode.encode(mark)[1][0] == unicode.PUNCTUATION
        and mark not in ".@"  # which abbreviations and handles hold
    ]
    # Passages overlap, so a word that occurs once is mostly counted twice.
    rare = [letters for letters, count in (n_whole + n_cut).items() if count <= 2]
    exceptions = [letters for letters, count in n_cut.items() if count > n_whole[letters]]
    exceptions += [word[:-1] for word in abbreviations if len(word) > MIN_UNABBREVIATED]
    n_rare_cuts, hashes = sum(letters in n_cut for letters in rare), simple_hashes(exceptions)
    keeps_letters = n_rare_cuts <= MAX_CUT * len(rare)
    if old:
        keeps_letters = bool(old["keeps_letters"][0]) and (keeps_letters or n_rare_cuts < MIN_CUTS)
        marks = [m for m in old["lone_marks"] if n_apart[chr(m)] >= MIN_LONE * n_beside[chr(m)]]
        hashes = np.append(hashes, old["exceptions"])
    return {
        "keeps_letters": np.array([keeps_letters], np.int32),
        "lone_marks": np.array(sorted(marks), np.int32),
        "exceptions": np.unique(hashes),
    }


def _letters_in(seen: Runs) -> Iterable[tuple[str, int, int, set[int], int]]:
    """Each stretch of letters: its run, its span there, the cuts of that run, and its count."""
    texts = Strings.of(list(map("".join, seen)))
    edges = np.flatnonzero(np.diff(runs.are_letters(texts.text), prepend=False)).reshape(-1, 2)
    owners = texts.starts.searchsorted(edges[:, 0], "right") - 1
    spans, items = edges - texts.starts.take(owners)[:, None], list(seen.items())
    for owner, (start, stop) in zip(owners.tolist(), spans.tolist()):
        words, count = items[owner]
        yield "".join(words), start, stop, {*accumulate(map(len, words))}, count


def examples_of(seen: Runs, rules: RunRules) -> list[Sentence]:
    """The runs that the rules leave open. A common one counts only a few times.

    What matters is the runs that are yet to come, and those are like the rare ones.
    """
    ways: defaultdict[str, Runs] = defaultdict(Counter)
    for words, count in seen.items():
        ways["".join(words)][words] = count
    best = [counts.most_common(1)[0] for counts in ways.values()]

    backend = quickest_backend()
    text = Characters(Strings.of(list(ways)), backend=backend)
    for_backend(runs.settle, backend)(text, text.is_after_space(), rules)
    is_cut = np.zeros(len(text.codes), np.bool_)
    is_cut[bounds_of(lengths(chain.from_iterable(words for words, _ in best)))[:-1]] = True
    is_possible = totals(text.boundary == np.where(is_cut, FORBIDDEN, FORCED), text.bounds) == 0
    is_open = is_possible & (totals(text.boundary == FREE, text.bounds) > 0)
    return [
        Sentence(list(words), text="".join(words))
        for words, count in compress(best, is_open if is_open.any() else is_possible)
        for _ in range(max(count.bit_length() - 1, 1))
    ]
