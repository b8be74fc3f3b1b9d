"""Takes a batch of inputs through the stages of a model, each from where it stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

from zpar_py.data.sentence import Sentence, check_lengths, copy, split_words, stand_in
from zpar_py.data.trees import check_tree
from zpar_py.errors import InputError, OnError
from zpar_py.model import nbest
from zpar_py.model.stage import Stage
from zpar_py.tasks.base import Guide
from zpar_py.tasks.parse.task import Parse
from zpar_py.tasks.segment.task import Segment
from zpar_py.tasks.segtag.task import SegTag
from zpar_py.tasks.split.task import Split
from zpar_py.tasks.supertag.task import Supertag
from zpar_py.tasks.tag.task import Tag

Input = str | Sequence[str] | Sentence


@dataclass(frozen=True)
class Run:
    """The choices of one call of a model; `Model.pipe` describes them."""

    stages: Sequence[Stage]
    guide: Guide
    beam_size: int | None = None
    split_sentences: bool = True
    retag: bool = False
    keep: bool = False
    n_best: int | None = None
    confidence: bool = False
    on_error: OnError | None = None
    stops_early: bool = False  # with the sentences as the last stage would get them

    def __call__(self, inputs: list[Input]) -> list[list[Sentence]]:
        try:
            return self.annotate(inputs)
        except InputError as error:
            if self.on_error is None:
                raise
            if len(inputs) == 1:
                self.on_error(error)
                return [[stand_in(error, inputs[0] if isinstance(inputs[0], Sentence) else None)]]
        return self(inputs[: len(inputs) // 2]) + self(inputs[len(inputs) // 2 :])

    def annotate(self, inputs: list[Input]) -> list[list[Sentence]]:
        results = [[_sentence(item)] for item in inputs]
        raw = [result for result in results if not result[0].words and not result[0].error]
        if not isinstance(self.stages[0].task, Segment):
            for (sentence,) in raw:
                sentence.words = split_words(sentence.text or "")

        for stage in self.stages:
            task, sentences = stage.task, [sentence for result in results for sentence in result]
            if isinstance(task, Segment | Split) and len(self.stages) > 1:
                pieces = [sentence for (sentence,) in raw]
                stage.annotate(pieces, self.guide, self.beam_size)
                if isinstance(task, Split):
                    for result in raw:
                        result[:] = task.divide(result[0], self.split_sentences, self.guide)
            elif stage is self.stages[-1]:
                if self.stops_early:
                    return results
                self.finish(stage, sentences)
            else:
                self.supply(stage, sentences)

        for result in raw:
            source = result[0]._source
            if not result[0].words and not (source and source.kept):
                result.clear()
        return results

    def prepare(self, stage: Stage, sentences: list[Sentence], keep: bool) -> None:
        """Leave the sentences with just the annotation that the stage must honour."""
        task = stage.task
        if not keep:
            for sentence in sentences:
                task.forget(sentence)
        if isinstance(task, Tag | SegTag):
            for sentence in sentences if keep else ():
                task.tagset.name_lone_tags(sentence)
            if self.guide.dictionary:
                task.tagset.look_up(sentences, self.guide.dictionary, overrule=False)

    def supply(self, stage: Stage, sentences: list[Sentence]) -> None:
        """Give the sentences what they lack of a stage's annotation, for a later stage to read."""
        task = stage.task
        if isinstance(task, Supertag):
            stage.propose([s for s in sentences if s.words and not s.candidates])
            return
        self.prepare(stage, sentences, not self.retag)
        if isinstance(task, Tag) and not self.keep:
            sentences = [s for s in sentences if not task.tagset.is_complete(s)]
        elif isinstance(task, Parse):
            for sentence in sentences:
                check_tree(sentence)
            sentences = [s for s in sentences if not (s.heads and s.labels) or None in s.heads]
        stage.annotate(sentences, self.guide, self.beam_size)

    def finish(self, stage: Stage, sentences: list[Sentence]) -> None:
        self.prepare(stage, sentences, self.keep)
        if not (self.n_best or self.confidence):
            stage.annotate(sentences, self.guide, self.beam_size)
            return
        search = stage.search_with(self.beam_size)
        groups = nbest.analyses(stage, sentences, self.guide, search, self.n_best or 1)
        for sentence, group in zip(sentences, groups):
            if group:
                group[0].confidence = nbest.confidence(group) if self.confidence else None
                for field in fields(sentence):
                    setattr(sentence, field.name, getattr(group[0], field.name))
            sentence.nbest = group[: self.n_best] if self.n_best else None


def _sentence(item: Input) -> Sentence:
    """A sentence that stages may write into."""
    if isinstance(item, str):
        return Sentence([], None, None, None, None, None, item)  # far quicker than a keyword
    if isinstance(item, Sentence):
        check_lengths(item)
        return copy(item)
    return Sentence(list(item))
