"""Takes a batch of inputs through the stages of a model, each from where it stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from zpar_py.sentence import Sentence, check_lengths, copy, split_words
from zpar_py.stage import Stage
from zpar_py.tasks import Segment, Split, Tag
from zpar_py.tasks.tagset import TagSet

Input = str | Sequence[str] | Sentence
PIPELINE = ("segment", "split", "tag", "parse")


@dataclass(frozen=True)
class Run:
    """The choices of one call of a model; `Model.pipe` describes them."""

    stages: Sequence[Stage]
    beam_size: int | None
    rules: bool
    split_sentences: bool
    retag: bool

    def __call__(self, inputs: list[Input]) -> list[list[Sentence]]:
        results = [[_sentence(item)] for item in inputs]
        raw = [result for result in results if not result[0].words]
        is_pipeline = len(self.stages) > 1
        if not isinstance(self.stages[0].task, Segment):
            for (sentence,) in raw:
                sentence.words = split_words(sentence.text or "")

        for stage in self.stages:
            task = stage.task
            due = raw if is_pipeline and isinstance(task, Segment | Split) else results
            sentences = [sentence for result in due for sentence in result]
            if isinstance(task, Split):
                stage.annotate(sentences, self.beam_size)
                for result in raw:
                    result[:] = task.divide(result[0], self.split_sentences)
            elif isinstance(task, Tag) and is_pipeline and not self.retag:
                self.complete_tags(stage, task.tagset, sentences)
            else:
                stage.annotate(sentences, self.beam_size, self.rules)

        for result in raw:
            source = result[0]._source
            if not result[0].words and not (source and source.kept):
                result.clear()
        return results

    def complete_tags(self, stage: Stage, tagset: TagSet, sentences: list[Sentence]) -> None:
        """Predict the tags that the input lacks, and keep those that it has."""
        untagged, partial = [], []
        for sentence in sentences:
            tagset.name_lone_tags(sentence)
            if not tagset.is_complete(sentence):
                (partial if sentence.tags else untagged).append(sentence)
        guesses = [Sentence(sentence.words) for sentence in partial]
        stage.annotate(untagged + guesses, self.beam_size)
        for sentence, guess in zip(partial, guesses):
            tagset.complete(sentence, guess)


def _sentence(item: Input) -> Sentence:
    """A sentence that stages may write into."""
    if isinstance(item, str):
        return Sentence([], text=item)
    if isinstance(item, Sentence):
        check_lengths(item)
        return copy(item)
    return Sentence(list(item))
