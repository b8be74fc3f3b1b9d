"""From the pieces of a paragraph to sentences and multi-word tokens.

This stage is a tagger too. It gives each piece that is in doubt one of the marks of `marks.py`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, Paths
from zpar_py.data.batch import Batch
from zpar_py.data.batch.places import places_in_text
from zpar_py.data.sentence import Sentence
from zpar_py.data.text.hash_set import HashSet, holds
from zpar_py.data.text.line_breaks import APART, AS_NOTHING, DOUBTFUL, NO_BREAKS, Breaks, breaks_in
from zpar_py.data.text.spelling import hash_words
from zpar_py.data.text.strings import Strings
from zpar_py.data.twins import for_backend, quickest_backend
from zpar_py.data.wordlists.sealed import SealedLists
from zpar_py.engine.backends import twin
from zpar_py.engine.settings import SCALE
from zpar_py.engine.system import State, System
from zpar_py.tasks.base.examples import with_new
from zpar_py.tasks.base.narrator import Narrator
from zpar_py.tasks.base.options import Options
from zpar_py.tasks.base.running import Searcher
from zpar_py.tasks.base.surface import writing_of
from zpar_py.tasks.base.tagset import TagSet
from zpar_py.tasks.base.teaching import Teaching
from zpar_py.tasks.split import endings, stops
from zpar_py.tasks.split.division import divide, sentences, undivided
from zpar_py.tasks.split.endings import FULL_STOP, NO_END, PAUSE, Survey
from zpar_py.tasks.split.marks import EXPANSIONS, JOINED, MARKS, SENTENCE, TOKEN
from zpar_py.tasks.split.passages import passage
from zpar_py.tasks.split.presets import PRESETS
from zpar_py.tasks.split.stops import READS_RUNS
from zpar_py.tasks.split.system import Splitter
from zpar_py.tasks.tag.narrator import TagNarrator
from zpar_py.tasks.tag.system import NEXT
from zpar_py.tasks.tag.task import Labeller

MAX_UNMARKED = 0.03  # the share of sentence ends without a closing mark that can be given up
MAX_AT_PAUSE = 0.02  # likewise, of those at a colon or a semicolon
LINE_BREAK = 30  # perceptron steps that a doubtful one adds to the start of a sentence
MIN_COMMON = 4


class Split(Labeller):
    """`expansions` has the commonest words of each token that expands, in lower case and sealed.

    With `whole_tokens` it is empty, as a later stage does that. A sentence can start only
    where `endings` gives at least `least_ending`. `common` has the hashes of the words that
    training saw in lower case: a capital on one of those is a sign of a new sentence.

    `kept_stops` has the hashes of the abbreviations that keep their full stop at a sentence's end,
    and `cuts_stops` says that other words lose it; see `stops.py`. Older models have neither. They
    search every piece, as does a model that joins pieces. The others search only those in doubt.
    """

    name, presets, has_alternatives = "split", PRESETS, False
    head_spec = None  # the encoder reads sentences, which this stage has yet to find

    def __init__(
        self,
        tags: list[list[str]],
        expansions: dict[str, str],
        whole_tokens: bool,
        least_ending: int,
        common: np.ndarray,
        kept_stops: np.ndarray | None = None,
        cuts_stops: bool = False,
    ) -> None:
        if least_ending not in (NO_END, PAUSE, FULL_STOP):
            raise ValueError("the weakest ending of a sentence is not known")
        super().__init__(TagSet([MARKS], tags))
        self.tags, self.expansions = tags, SealedLists(expansions)
        self.whole_tokens, self.least_ending = whole_tokens, least_ending
        self.reads, self.columns = (layers.WORDS,), (*endings.COLUMNS, "common", "introduced")
        self.common, self.common_set = common, HashSet(common)
        self.kept_stops, self.cuts_stops = kept_stops, cuts_stops
        self.kept_set = HashSet(common[:0] if kept_stops is None else kept_stops)
        self.searches_only_doubts = kept_stops is not None and [JOINED] not in tags
        if self.searches_only_doubts:
            self.opening, self.columns = self.trie.number[SENTENCE,], (*self.columns, "skip")
            self.layout = self.trie.layout = replace(self.layout, columns=("w", "skip"))
        makes_words = expansions or [JOINED] in tags
        self.writes = layers.TOKENISATION if makes_words else (layers.SENTENCES, layers.MULTIWORDS)

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Teaching, list[Sentence]]:
        """`corpus` holds paragraphs from `marked`."""
        seen: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for paragraph in corpus:
            for form, words in zip(paragraph.words, paragraph.get(EXPANSIONS)):
                if words:
                    seen[form.lower()][tuple(map(str.lower, words))] += 1
        expansions = {form: list(seen[form].most_common(1)[0][0]) for form in sorted(seen)}
        tags = sorted({mark for paragraph in corpus for mark in paragraph.get(MARKS)})
        tables = [[tag] for tag in tags], SealedLists.table_of(expansions), options.is_everyday
        if not options.is_everyday:
            return Split(*tables, NO_END, hash_words([])), corpus
        kept = []
        if cuts_stops := bool(options.get(READS_RUNS, True)) and writing_of(corpus)[1]:
            found = stops.Stops(corpus, options.abbreviations)
            corpus, kept = list(map(found.attached, corpus)), found.kept_at_ends()
        hashes = hash_words(_common(corpus)), hash_words(kept)
        return Split(*tables, least_ending_in(corpus), *hashes, cuts_stops), corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Teaching:
        tags = with_new(self.tags, new.tags)
        expansions = self.expansions.table | new.expansions.table
        least_ending = min(self.least_ending, new.least_ending)
        same = self.common, self.kept_stops, self.cuts_stops
        return Split(tags, expansions, self.whole_tokens, least_ending, *same)

    def as_example(self, gold: Sentence) -> Sentence:
        return gold if gold.get(MARKS) else passage([gold], self.whole_tokens)

    def unused_sections(self) -> set[str]:
        used = {
            "joins": [JOINED] in self.tags,
            "unmarked": self.least_ending == NO_END,
            "speech": not self.cuts_stops,  # with spaces, a capital tells more, and costs less
        }
        return {section for section in used if not used[section]}

    def metrics(self) -> list[str]:
        return [MARKS.name]

    def tables(self) -> dict[str, Any]:
        return {
            "tags": self.tags,
            "expansions": self.expansions.table,
            "whole_tokens": self.whole_tokens,
            "least_ending": self.least_ending,
            "common": self.common,
            "kept_stops": self.kept_stops,
            "cuts_stops": self.cuts_stops,
        }

    def describe(self) -> dict[str, Any]:
        if self.whole_tokens:
            return {
                "needs_a_mark": self.least_ending > NO_END,
                "joins_words": [JOINED] in self.tags,
            }
        return {"expansions": len(self.expansions.table)}

    def system(self, backend: str) -> System:
        if not self.searches_only_doubts:
            return super().system(backend)
        return twin(Splitter, backend)(self.trie, self.opening)

    def oracle(self, example: Sentence) -> list[int]:
        actions = super().oracle(example)
        if not self.searches_only_doubts:
            return actions
        steps = self.survey(Batch.of([example], quickest_backend())).steps
        return [actions[step] for step in steps.tolist()]

    def survey(self, batch: Batch) -> Survey:
        if "survey" not in batch.cache:
            pieces, wrapped = _pieces(batch), _after_breaks(batch, AS_NOTHING)
            if self.kept_stops is None and batch.folding:
                pieces = pieces._replace(text=batch.folding.text(pieces.text))
            survey = for_backend(endings.survey, batch.backend)
            found = survey(pieces, batch.bounds, wrapped, self.least_ending)
            if len(doubtful := _after_breaks(batch, DOUBTFUL)):
                found = Survey(found.columns, np.union1d(found.steps, doubtful), found.n_doubts + 1)
            batch.cache["survey"] = found
        return batch.cache["survey"]

    def task_columns(self, batch: Batch, names: Sequence[str]) -> Mapping[str, ArrayLike]:
        survey = self.survey(batch)
        columns: dict[str, ArrayLike] = dict(zip(endings.COLUMNS, survey.columns))
        if self.searches_only_doubts:
            steps, size = survey.steps, batch.bounds[-1]
            columns["skip"] = skip = np.ones(size, np.int64)
            skip[steps] = np.concatenate((steps, [size]))[1:] - steps
        if "introduced" in names:
            columns["introduced"] = endings.after_introduced_speech(_pieces(batch), batch.bounds)
        if "common" in names:
            hashes = np.asarray(batch.spelling().column("simple"))
            columns["common"] = for_backend(holds, batch.backend)(self.common_set, hashes)
        return columns

    def decode(self, paths: Paths, batch: Batch) -> None:
        if self.searches_only_doubts:
            actions = np.full(batch.bounds[-1], self.trie.number.get((TOKEN,), 0), np.int32)
            actions[self.survey(batch).steps] = paths.actions
            paths = Paths(actions, paths.bounds)
        super().decode(paths, batch)

    def forget(self, batch: Batch) -> None:
        batch.put(MARKS, None)

    def needs_running(self, batch: Batch, keep: bool) -> bool:
        return batch.is_raw

    def narrator(self, batch: Batch) -> Narrator:
        return _SplitNarrator(self.trie, batch.words.tolist())

    def run(self, stage: Searcher, batch: Batch, beam_size: int | None) -> Batch:
        if not self.searches_only_doubts:
            stage.annotate(batch, beam_size)
            marks = batch.labels_or_blanks(MARKS)
            opens = marks.where(lambda mark: mark.startswith(SENTENCE))
            batch = divide(batch, marks, self.with_breaks(stage, batch, opens), self.expansions)
        elif batch.constraints.split_sentences and (
            self.survey(batch).n_doubts or len(_breaks(batch).kinds)
        ):
            paths = stage.best_paths(stage.encode(batch), stage.search)  # as no beam would help
            opens = np.zeros(batch.bounds[-1], np.bool_)
            firsts = self.survey(batch).steps[paths.actions == self.opening]
            opens[firsts[endings.may_open(pieces := _pieces(batch), firsts)]] = True
            if "°" in pieces.text or "º" in pieces.text:
                opens |= endings.after_degrees(pieces)
            if "？" in pieces.text or "！" in pieces.text:
                opens[endings.after_wide_cries(pieces, batch.bounds)] = True
            batch = sentences(batch, self.with_breaks(stage, batch, opens))
        else:
            batch = undivided(batch)
        if self.cuts_stops:
            final_stops = for_backend(endings.final_stops, batch.backend)
            if len(numbers := final_stops(batch.words, batch.bounds, self.kept_set)):
                stops.cut_off(batch, numbers)
        return batch

    def with_breaks(self, stage: Searcher, batch: Batch, opens: Flags) -> Flags:
        """The flags of the pieces that start a sentence, once the line breaks have had a say."""
        survey = self.survey(batch)
        if self.least_ending:
            opens &= survey.column(endings.ENDING) >= self.least_ending
        opens[apart := _after_breaks(batch, APART)] = True
        if self.searches_only_doubts and opens.any():
            opens[endings.after_list_numbers(_pieces(batch), batch.bounds, opens)] = False
            opens[apart] = True
        if len(doubtful := _after_breaks(batch, DOUBTFUL)):
            batch.put(MARKS, None)
            steps = survey.steps.searchsorted(doubtful) if self.searches_only_doubts else doubtful
            opens[doubtful] |= self.margins(stage.action_scores(batch)[steps]) < LINE_BREAK * SCALE
        return opens

    def margins(self, scores: Ints) -> Ints:
        """For each row of scores, how far the start of a sentence is behind the best other mark."""
        scores, marks = scores[:, 1:], self.vocabularies[0].names[1:]
        opens = np.char.startswith(marks, SENTENCE)
        least = np.iinfo(np.int32).min
        return scores[:, ~opens].max(axis=1, initial=least) - scores[:, opens].max(axis=1)


class _SplitNarrator(TagNarrator):
    def take(self, move: str, label: str, state: State) -> None:
        while self.buffer and len(self.stack) < state[NEXT]:
            self.stack.append(self.buffer.popleft())


def _pieces(batch: Batch) -> Strings:
    """As they stand in the text."""
    if not batch.places and "pieces" not in batch.cache:
        batch.cache["pieces"] = places_in_text(batch, np.ones(batch.size, np.bool_))
    return batch.places or batch.cache["pieces"]


def _breaks(batch: Batch) -> Breaks:
    if "breaks" not in batch.cache:
        text = batch.cache.get("characters")
        batch.cache["breaks"] = text.breaks if text else breaks_in(batch.texts)
    return batch.cache["breaks"]


def _after_breaks(batch: Batch, kind: int) -> Ints:
    """The numbers of the pieces that start after the line breaks of a kind."""
    if not len((breaks := _breaks(batch)).places):
        return breaks.places
    starts, places = _pieces(batch).starts, breaks.of_kind(kind)
    if kind == AS_NOTHING:  # which may lie inside a piece
        places = places[np.isin(places, starts)]
    numbers = starts.searchsorted(places)
    return numbers[numbers < len(starts)]


def _common(corpus: list[Sentence]) -> list[str]:
    counts = Counter(word for paragraph in corpus for word in paragraph.words)
    words = (word for word, count in counts.items() if count >= MIN_COMMON)
    return sorted(word for word in words if word.isalpha() and word.islower())


def least_ending_in(corpus: list[Sentence]) -> int:
    batch = Batch.of(corpus)
    opens = batch.labels_or_blanks(MARKS).where(SENTENCE.__eq__)
    opens[batch.bounds[:-1]] = False
    survey = for_backend(endings.survey, quickest_backend())
    found = survey(_pieces(batch), batch.bounds, NO_BREAKS.places, NO_END).column(endings.ENDING)
    found = found[opens]
    if np.count_nonzero(found < PAUSE) > MAX_UNMARKED * len(found):
        return NO_END
    return PAUSE if np.count_nonzero(found == PAUSE) > MAX_AT_PAUSE * len(found) else FULL_STOP
