"""The stages of a pipeline, each trained on input like that which it will meet."""

from __future__ import annotations

from zpar_py.data.sentence import Sentence
from zpar_py.tasks.parse.task import Parse
from zpar_py.tasks.recipe import Formats, Recipe
from zpar_py.tasks.segment.task import Segment
from zpar_py.tasks.split.passages import passages
from zpar_py.tasks.split.task import Split
from zpar_py.tasks.tag.task import Tagging
from zpar_py.tasks.task import Task


class Pipeline(Recipe):
    def material(self, stage: type[Task], corpus: list[Sentence]) -> list[Sentence]:
        return list(passages(corpus)) if stage in (Segment, Split) else corpus


RECIPE = Pipeline("pipeline", (Segment, Split, Tagging, Parse), Formats("conllu", "text", "conllu"))
