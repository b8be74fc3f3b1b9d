"""A trained model: one stage, or a pipeline of them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from zpar_py import batching, modelfile
from zpar_py.backends import get_backend
from zpar_py.columns.lexicon import Lexicon
from zpar_py.errors import InputError
from zpar_py.files import StrPath
from zpar_py.pipeline import PIPELINE, Input, Run
from zpar_py.sentence import Sentence
from zpar_py.settings import Search, check_threads
from zpar_py.stage import Stage
from zpar_py.tasks import TASKS

PRETRAINED = Path(__file__).with_name("pretrained")
BATCH_SIZE = 8_000  # words, or a quarter as many as there are characters


class Model:
    """Annotates text. Get one from `train` or `load`; it may be called from several threads."""

    def __init__(self, stages: Sequence[Stage], lexicon: Lexicon | None, about: dict[str, Any]):
        names = tuple(stage.task.name for stage in stages)
        if names != PIPELINE and (len(names) != 1 or names == ("split",)):
            raise ValueError(f"the stages {names} do not make a model")
        self._stages, self._lexicon, self._about = stages, lexicon, about

    @property
    def task(self) -> str:
        """``segment``, ``tag``, ``segtag``, ``parse`` or ``pipeline``."""
        return self._stages[0].task.name if len(self._stages) == 1 else "pipeline"

    def __repr__(self) -> str:
        return f"<zpar_py.Model: {self.task}>"

    def __call__(self, item: Input, **options: Any) -> list[Sentence]:
        """Annotate one input, with the options of `pipe`. For many inputs, `pipe` is far faster."""
        return next(self.pipe([item], **options))

    def pipe(
        self,
        inputs: Iterable[Input],
        *,
        threads: int = 1,
        beam_size: int | None = None,
        rules: bool = True,
        split_sentences: bool = True,
        retag: bool = False,
    ) -> Iterator[list[Sentence]]:
        """Annotate inputs lazily and in order.

        Parameters
        ----------
        inputs : iterable of str, list of str or Sentence
            Raw text, the words of one sentence, or a sentence, which is left as it is. A pipeline
            starts from whatever the input has; a model of one task always does that task.
        threads : int
            The results do not depend on it.
        beam_size : int, optional
            By default, that of training.
        rules : bool
            Keep grapheme clusters, URLs and mail addresses whole, and in Chinese text, numbers
            and runs of Latin letters too.
        split_sentences : bool
            Let a pipeline find several sentences in one raw text.
        retag : bool
            Let a pipeline replace the tags that the input has.

        Returns
        -------
        iterator of list of Sentence
            One list for each input. It is empty for blank text.
        """
        if isinstance(inputs, str | Sentence):
            raise TypeError("pipe takes many inputs; call the model itself for one")
        check_threads(threads)
        if beam_size is not None:
            Search(beam_size)
        run = Run(self._stages, beam_size, rules, split_sentences, retag)
        batches = batching.batches(inputs, _size, BATCH_SIZE)
        return chain.from_iterable(batching.map_in_order(run, batches, threads))

    def info(self) -> dict[str, Any]:
        """How the model was trained and how it scored, as a dictionary that JSON can hold."""
        stages = [
            {
                "task": stage.task.name,
                **stage.task.describe(),
                "templates": len(stage.plan.templates),
                "features": len(stage.weights.keys),
                "weights": len(stage.weights.values),
                **asdict(stage.search),
                **stage.training,
            }
            for stage in self._stages
        ]
        return {"task": self.task, **self._about, "stages": stages}

    def save(self, path: StrPath) -> None:
        """Write the model to one file. An earlier file of that name stays whole until then."""
        stages = [
            {
                "task": stage.task.name,
                "tables": stage.task.tables(),
                "templates": stage.templates,
                "search": asdict(stage.search),
                "training": stage.training,
            }
            for stage in self._stages
        ]
        lexicon = self._lexicon and self._lexicon.classes
        header = {"task": self.task, "about": self._about, "stages": stages, "lexicon": lexicon}
        modelfile.write(path, header, [stage.weights for stage in self._stages])


def load(model: StrPath, *, backend: str = "cython") -> Model:
    """Open a model.

    Parameters
    ----------
    model : str or path-like
        A file, or the name of an embedded model: ``"en"`` or ``"zh"``. For a file with such a
        name, write ``"./en"``.
    backend : {"cython", "numpy"}
        Both give the same results. The second is the slow reference, and needs no extension.

    Raises
    ------
    ModelError
        If the file is missing, damaged, not a model, or from a newer release.
    BackendError
        If the compiled backend is asked for and was not built.
    """
    engine = get_backend(backend)
    embedded = {path.stem: path for path in PRETRAINED.glob("*.zpar")}
    path = embedded.get(model, model) if isinstance(model, str) else os.fspath(model)
    with modelfile.reading(path):
        header, all_weights = modelfile.read(path)
        lexicon = Lexicon(header["lexicon"]) if header["lexicon"] else None
        stages = [
            Stage(
                TASKS[stage["task"]](lexicon, **stage["tables"]),
                stage["templates"],
                Search(**stage["search"]),
                weights,
                engine,
                dict(stage["training"]),
            )
            for stage, weights in zip(header["stages"], all_weights)
        ]
        return Model(stages, lexicon, dict(header["about"]))


def _size(item: Input) -> int:
    if isinstance(item, Sentence):
        return 1 + (len(item.words) or len(item.text or "") // 4)
    if isinstance(item, str):
        return 1 + len(item) // 4
    if isinstance(item, list | tuple):
        return 1 + len(item)
    raise InputError(
        f"a model takes text, a list of words or a Sentence, not {type(item).__name__}"
    )
