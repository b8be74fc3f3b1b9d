"""The folder of corpora, laid out as ``<corpus>/<split>.<extension>.gz``."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import zpar_py
from zpar_py import Sentence
from zpar_py.formats.conll import starts_paragraph
from zpar_py.training.pipeline import running_text

_PLAIN_FORMATS = {"zh_pku_seg": "words", "zh_pku_pos": "tagged"}
SENTENCES_PER_PARAGRAPH = 5  # for treebanks that mark no paragraphs


@dataclass(frozen=True)
class Corpus:
    data: Path
    name: str

    @property
    def format(self) -> str:
        return _PLAIN_FORMATS.get(self.name, "conllu")

    def path(self, split: str) -> Path:
        extension = "txt" if self.name in _PLAIN_FORMATS else "conllu"
        return self.data / self.name / f"{split}.{extension}.gz"

    def read(self, split: str) -> list[Sentence]:
        return [s for s in zpar_py.read(self.path(split), self.format) if s.words]


def paragraphs(sentences: list[Sentence]) -> list[str]:
    """The raw text of a treebank, as a user would bring it."""
    starts = [i for i, sentence in enumerate(sentences) if i == 0 or starts_paragraph(sentence)]
    if len(starts) == 1:
        starts = list(range(0, len(sentences), SENTENCES_PER_PARAGRAPH))
    stops = [*starts[1:], len(sentences)]
    return [running_text(sentences[first:stop]).strip() for first, stop in zip(starts, stops)]


def unannotated(task: str, gold: list[Sentence]) -> list[str] | list[list[str]] | list[Sentence]:
    """What a model for `task` is given, when `gold` is the right answer."""
    if task == "pipeline":
        return paragraphs(gold)
    if task == "tag":
        return [sentence.words for sentence in gold]
    if task == "parse":
        return [Sentence(sentence.words, sentence.upos, sentence.xpos) for sentence in gold]
    return ["".join(sentence.words) for sentence in gold]
