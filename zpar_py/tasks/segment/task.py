"""From raw text to words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Paths, bounds_of
from zpar_py.data.batch import Batch
from zpar_py.data.sentence import BLANK, Sentence, WordRows, layers_of
from zpar_py.data.text import divisions, unicode
from zpar_py.data.text.characters import Characters
from zpar_py.data.text.line_breaks import AS_NOTHING, breaks_in, without_breaks
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import split_words
from zpar_py.data.twins import for_backend
from zpar_py.data.wordlists.dictionary import MAX_DOUBTFUL
from zpar_py.data.wordlists.hashed import Arrays
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import twin
from zpar_py.engine.problem import Problem
from zpar_py.engine.system import System
from zpar_py.tasks.base import surface
from zpar_py.tasks.base.narrator import Narrator
from zpar_py.tasks.base.options import Options
from zpar_py.tasks.base.presets import HeadSpec
from zpar_py.tasks.base.recipe import Formats, Recipe
from zpar_py.tasks.base.running import Searcher
from zpar_py.tasks.base.teaching import Teaching
from zpar_py.tasks.segment import evidence, run_examples, run_presets, runs, system
from zpar_py.tasks.segment.abbreviations import Abbreviations, abbreviations_in
from zpar_py.tasks.segment.narrator import SegmentNarrator
from zpar_py.tasks.segment.presets import PRESETS
from zpar_py.tasks.split.passages import passage
from zpar_py.tasks.split.stops import READS_RUNS, Stops

_OF_PIPELINES = HeadSpec("c", 32, weight=4)  # which spend their time and their size on later stages


class Segment(Teaching):
    """Finds words. `is_spaced` says that the language puts spaces between most of them.

    `whole_runs` keeps numbers and runs of Latin letters whole. Chinese needs that, but a language
    in the Latin script must be free to cut them, as in "can" and "not".

    A segmenter for everyday text has a list of `abbreviations`, and follows more rules. In a script
    with spaces it has the arrays of `RunRules` too. It then cuts each run of characters between
    whitespace by that run alone, and so does it only once.
    """

    name, presets, can_keep, network_weight = "segment", PRESETS, True, 8
    reads_characters = True
    max_doubtful = MAX_DOUBTFUL  # a longer match of a dictionary is imposed
    unspaced_head_spec = HeadSpec("c first(w-1) len(w-1)", 64, weight=4, is_large=True)

    def __init__(
        self,
        whole_runs: bool,
        is_spaced: bool,
        abbreviations: Arrays | None,
        run_rules: Arrays | None = None,
    ) -> None:
        self.whole_runs, self.is_spaced, self.abbreviations = whole_runs, is_spaced, abbreviations
        self.reads, self.writes, self.layout = (), (layers.WORDS,), system.LAYOUT
        head_spec = self.unspaced_head_spec if abbreviations is None else _OF_PIPELINES
        self.head_spec = None if is_spaced else head_spec
        if abbreviations is not None:
            self.columns, self.listed = ("abbreviation",), Abbreviations(abbreviations)
        self.run_rules = None
        if abbreviations is not None and run_rules is not None:
            self.run_rules = runs.RunRules(run_rules, abbreviations)
            self.columns, self.presets = (*self.columns, *runs.COLUMNS), run_presets.PRESETS

    @classmethod
    def check_example(cls, sentence: Sentence) -> None:
        list(surface.examples(sentence))

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Teaching, list[Sentence]]:
        examples = [example for sentence in corpus for example in surface.examples(sentence)]
        whole_runs, is_spaced = surface.writing_of(examples)
        if not options.is_everyday:
            return Segment(whole_runs, is_spaced, None), examples
        if reads_runs := is_spaced and options.get(READS_RUNS, True):
            examples = list(map(Stops(corpus, options.abbreviations).attached, corpus))
        listed = [*abbreviations_in(examples), *options.abbreviations]
        abbreviations = Abbreviations.arrays_of(listed)
        if not reads_runs:
            return Segment(whole_runs, is_spaced, abbreviations), examples
        seen = run_examples.runs_in(examples)
        seen.update((word,) for word in listed)
        old = options.get(READS_RUNS)  # the rules of a model that is being fine-tuned
        rules = runs.RunRules(run_examples.rules_for(seen, listed, old), abbreviations)
        task = Segment(whole_runs, is_spaced, abbreviations, rules.arrays)
        return task, run_examples.examples_of(seen, rules)

    def extended(self, new: Any, examples: list[Sentence]) -> Teaching:
        if not self.run_rules:
            return self
        # New data without spaces comes as whole passages, and so has shown no rule to hold.
        rules = new.run_rules.arrays if new.run_rules else run_examples.NO_RULES
        return Segment(self.whole_runs, self.is_spaced, self.abbreviations, rules)

    def options_to_keep(self) -> dict[str, Any]:
        return {
            "is_everyday": self.abbreviations is not None,
            READS_RUNS.name: self.run_rules.arrays if self.run_rules else False,
        }

    def as_example(self, gold: Sentence) -> Sentence:
        if self.abbreviations is not None:
            gold = passage([gold], whole_tokens=True)
        (example,) = surface.examples(gold, cuts=False)
        return example

    def oracle(self, example: Sentence) -> list[int]:
        return system.oracle(example.words)

    def unused_sections(self) -> set[str]:
        has_abbreviations = self.abbreviations is not None and len(self.listed.matcher) > 0
        used = {"spaces": self.is_spaced, "abbreviations": self.is_spaced and has_abbreviations}
        return {section for section in used if not used[section]}

    def tables(self) -> dict[str, Any]:
        writing = {"whole_runs": self.whole_runs, "is_spaced": self.is_spaced}
        rules = {"run_rules": self.run_rules.arrays} if self.run_rules else {}
        return {**writing, "abbreviations": self.abbreviations, **rules}

    def system(self, backend: str) -> System:
        return twin(system.Segmenter, backend)(self.layout)

    def known_columns(self, has_lexicon: bool) -> list[str]:
        listed = Lexicon.CHARACTER_COLUMNS if has_lexicon else ()
        return [*Characters.COLUMNS, *listed, *self.columns]

    def characters(self, batch: Batch) -> Characters:
        """The text to cut. If the sentences come with words, it can be cut only into those."""
        if "characters" not in batch.cache:
            rules, dictionary, *_ = batch.constraints
            if batch.has_words():
                text = Characters(Strings.of(list(map(_spaced, batch.objects(layers.WORDS)))))
                text.settle()
            else:
                text = Characters(batch.texts, rules, self.whole_runs, batch.backend)
                if rules and self.abbreviations is not None:
                    text.keep_everyday_tokens()
                if rules and self.run_rules:
                    text.keep_names()
                if dictionary:
                    matches = dictionary.find(text, self.is_spaced, self.max_doubtful)
                    batch.cache["doubtful matches"] = matches
                if self.run_rules:
                    runs.join_at_invisibles(text)
                    settle = for_backend(runs.settle, batch.backend)
                    settle(text, text.is_after_space(), self.run_rules)
            batch.cache["characters"] = text
        return batch.cache["characters"]

    def weigh_dictionary(self, stage: Searcher, batch: Batch) -> None:
        """Before the batch is encoded, judge any matches of its dictionary that are in doubt."""
        text, dictionary = self.characters(batch), batch.constraints.dictionary
        matches = batch.cache.pop("doubtful matches", None)  # so that they are judged only once
        if dictionary and matches and len(matches.starts):
            is_word = evidence.are_words(stage, stage.encode(batch), matches, self.word_starts)
            dictionary.impose(text, matches.take(is_word))

    def encode(self, batch: Batch, names: Sequence[str], lexicon: Lexicon | None) -> Problem:
        text = self.characters(batch)
        text.fold(batch.folding)
        computed = dict(self.task_columns(batch, names))
        if "abbreviation" in names:
            computed["abbreviation"] = self.listed.column(text)
        if self.run_rules:
            run_columns = for_backend(runs.run_columns, batch.backend)
            computed |= zip(runs.COLUMNS, run_columns(text, text.is_after_space(), self.run_rules))
        if lexicon:
            computed |= lexicon.character_columns(text)
        rows = [computed[name] if name in computed else text.column(name) for name in names]
        columns = np.array(rows, np.int64)
        return Problem.of(columns, text.bounds, self.choices(batch))

    def task_columns(self, batch: Batch, names: Sequence[str]) -> Mapping[str, ArrayLike]:
        """At least those of `names` that only this task knows."""
        return {}

    def choices(self, batch: Batch) -> Paths | None:
        """The actions that each token is limited to, if any is."""
        return None

    def decode(self, paths: Paths, batch: Batch) -> None:
        self.put_words(paths, batch)

    def word_starts(self, paths: Paths) -> Flags:
        """For each character, whether a word starts with it."""
        return np.delete(paths.actions, paths.bounds[1:] - 1) != system.APP

    def put_words(self, paths: Paths, batch: Batch) -> NDArray[np.int32]:
        """Returns the action that began each word."""
        has_character = np.ones(len(paths.actions), np.bool_)
        has_character[paths.bounds[1:] - 1] = False  # the closing steps
        actions = paths.actions[has_character]
        firsts = (actions != system.APP).nonzero()[0]
        if batch.has_words():
            return actions.take(firsts)
        text, dictionary, beginnings = self.characters(batch), batch.constraints.dictionary, firsts
        if dictionary and dictionary.splits:
            firsts = np.union1d(firsts, dictionary.cuts_within(text.words(firsts)[0], firsts))
            beginnings = beginnings.take(beginnings.searchsorted(firsts, "right") - 1)
        places, bounds = text.words(firsts)
        batch.put_words(without_breaks(places) if len(text.wrapped) else places, bounds, places)
        return actions.take(beginnings)

    def forget(self, batch: Batch) -> None:
        """Go back to raw text, without all that was said of the old words."""
        if not batch.has_words():
            return
        with batch.as_sentences() as sentences:
            for sentence in filter(None, sentences):
                sentence.text = surface.raw_text(sentence)
                sentence.words, sentence.multiwords = [], None
                for layer, _ in layers_of(sentence):
                    sentence.set(layer, None)
                if sentence._source and isinstance(sentence._source.pass_through, WordRows):
                    sentence._source = sentence._source._replace(pass_through=None)

    def needs_running(self, batch: Batch, keep: bool) -> bool:
        return batch.is_raw

    def run(self, stage: Searcher, batch: Batch, beam_size: int | None) -> Batch:
        rules, dictionary, *_ = batch.constraints
        if not (self.run_rules and rules) or dictionary or batch.has_words():
            return super().run(stage, batch, beam_size)
        if not run_presets.stay_inside_runs(*stage.templates.values()):
            return super().run(stage, batch, beam_size)
        breaks = breaks_in(batch.texts)
        if len(breaks.kinds) and AS_NOTHING in breaks.kinds:  # a run goes on in the next line
            return super().run(stage, batch, beam_size)
        plain_pieces = for_backend(runs.plain_pieces, batch.backend)
        words, bounds, others = plain_pieces(batch.texts, self.run_rules)
        if len(others):
            search = partial(self.words_of_runs, stage, batch)
            found = divisions.divide(stage.idle_caches, batch.backend, words, words, others, search)
            words, bounds = found.words, found.bounds.take(bounds)
        batch.put_words(words, bounds, words)
        batch.cache["breaks"] = breaks
        return batch

    def words_of_runs(self, stage: Searcher, batch: Batch, new: Strings) -> Paths:
        """Search each run as a text by itself. Returns what a `DivisionCache` keeps."""
        alone = batch.beside(Batch.of_texts(new))
        actions, bounds = stage.best_paths(stage.encode(alone), stage.search)
        text = self.characters(alone)
        # Each character is followed by a tab, which stays if the next action is SEP.
        codes = np.full((len(text.codes), 2), divisions.TAB, np.int32)
        stays = np.ones(len(actions), bool)
        codes[:, 0], stays[bounds[:-1]] = text.codes, False
        is_kept = np.ones(codes.shape, np.bool_)
        is_kept[:, 1] = ends_word = actions[stays] == system.SEP
        return Paths(codes[is_kept], text.bounds + bounds_of(ends_word).take(text.bounds))

    def narrator(self, batch: Batch) -> Narrator:
        return SegmentNarrator(self.layout, list(unicode.decode(self.characters(batch).codes)))


def _spaced(words: list[str]) -> str:
    """Text whose whitespace divides it into as many words."""
    return " ".join("".join(split_words(word)) or BLANK for word in words)


RECIPE = Recipe("segment", (Segment,), Formats("words", "text", "words"), tags="unused")
