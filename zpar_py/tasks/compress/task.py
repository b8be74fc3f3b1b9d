"""From a parsed sentence to the words that a compression keeps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from zpar_py.data import annotation, compression
from zpar_py.data.arrays import Paths, cut
from zpar_py.data.sentence import Sentence, locate
from zpar_py.data.spelling import Words
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import Backend
from zpar_py.engine.system import System
from zpar_py.errors import InputError
from zpar_py.tasks.base import Guide, Options, WordTask, report
from zpar_py.tasks.compress import system as compressor


class Compress(WordTask):
    name = "compress"
    metrics = ("token_f1",)

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.layout = compressor.LAYOUT
        self.columns = (*Words.COLUMNS, *annotation.COLUMNS)

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Compress, list[Sentence]]:
        for sentence in corpus:
            if sentence.kept is None and sentence.compressed is None:
                raise InputError(f"{locate(sentence)}: there is no compression to learn from")
            sentence.kept = sentence.kept or compression.kept_words(sentence)
        aligned = [sentence for sentence in corpus if sentence.kept]
        if not aligned:
            raise InputError(f"{locate(corpus[0])}: no compression is a part of its original")
        others = [sentence for sentence in corpus if not sentence.kept]
        report(others, "whose compression cannot be aligned with the original", "left out")
        return Compress(None), aligned

    def tables(self) -> dict[str, Any]:
        return {}

    def system(self, backend: Backend) -> System:
        return backend.twin(compressor.Compressor, self.layout)

    def forget(self, sentence: Sentence) -> None:
        sentence.kept = sentence.compressed = None

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        return annotation.columns(sentences, view, names)

    def oracle(self, sentence: Sentence) -> list[int]:
        kept = sentence.kept or compression.kept_words(sentence)
        if kept is None:
            raise LookupError("the compression is not a part of the original")
        return [compressor.KEEP if is_kept else compressor.DROP for is_kept in kept]

    def annotate(
        self, sentences: list[Sentence], view: Words, paths: Paths, system: Any, guide: Guide
    ) -> None:
        found = cut((paths.actions == compressor.KEEP).tolist(), view.bounds)
        for sentence, kept in zip(sentences, found):
            if kept:
                sentence.kept = kept
                sentence.compressed = compression.text_of(sentence)
