"""A trained model: one stage, or a pipeline of them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any, get_type_hints

from zpar_py.data.arrays import Weights
from zpar_py.data.sentence import BLANK, Sentence
from zpar_py.data.wordlists.dictionary import Dictionary, entries_of
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import get_backend
from zpar_py.engine.settings import MAX_N_BEST, Search, check_threads
from zpar_py.engine.system import System
from zpar_py.errors import InputError, ModelError, OnError
from zpar_py.files import StrPath
from zpar_py.formats.registry import lines_of
from zpar_py.model import batching, modelfile, template_files
from zpar_py.model.run import Input, Run
from zpar_py.model.stage import Stage
from zpar_py.tasks.base import Guide
from zpar_py.tasks.registry import MODELS, TASKS

PRETRAINED = Path(__file__).parents[1] / "pretrained"
BATCH_SIZE = 8_000  # words, or a quarter as many as there are characters


class Model:
    """Annotates text. Get one from `train` or `load`; it may be called from several threads."""

    def __init__(
        self,
        stages: Sequence[Stage],
        lexicon: Lexicon | None,
        about: dict[str, Any],
        dictionary: Dictionary | None = None,
    ) -> None:
        names = tuple(stage.task.name for stage in stages)
        (self._task,) = [
            task for task, own in {**MODELS, "custom": ("custom",)}.items() if own == names
        ]
        self._stages, self._lexicon, self._about = stages, lexicon, about
        self._dictionary = dictionary

    @property
    def task(self) -> str:
        """What it was trained for, such as ``tag`` or ``pipeline``."""
        return self._task

    def __reduce__(self) -> tuple[Any, ...]:
        weights = [stage.weights for stage in self._stages]
        system = getattr(self._stages[0].task, "system_class", None)
        return _assemble, (self._header(), weights, self._stages[0].backend.name, system)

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
        keep: bool = False,
        nbest: int | None = None,
        confidence: bool = False,
        on_error: OnError | None = None,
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
        keep : bool
            Honour the words, tags, heads and labels that the input has, and predict the rest.
        nbest : int, optional
            Give each sentence up to so many analyses, in `Sentence.nbest`.
        confidence : bool
            Fill `Sentence.confidence`. In a pipeline, this and `nbest` are about the last stage.
        on_error : callable, optional
            Is given each InputError, which then stops nothing. The input's result is one empty
            sentence with an `error`.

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
        if nbest is not None and not (isinstance(nbest, int) and 1 <= nbest <= MAX_N_BEST):
            raise InputError(f"nbest must be a whole number from 1 to {MAX_N_BEST}")
        if keep and not self._stages[-1].task.can_keep:
            raise InputError(f"{self.task} cannot keep part of its annotation")
        split_sentences &= self.task != "compress"  # which learns from whole lines
        if keep and retag:
            raise InputError("keep and retag contradict each other")
        choices = beam_size, split_sentences, retag, keep, nbest, confidence, on_error
        run = Run(self._stages, Guide(rules, self._dictionary), *choices)
        size = BATCH_SIZE // max(nbest or 0, 8) if nbest or confidence else BATCH_SIZE
        batches = batching.batches(inputs, _size, size)
        return chain.from_iterable(batching.map_in_order(run, batches, threads))

    def _tokenize(self, text: str) -> list[Sentence]:
        """The sentences and words of a text, without the cost of the later stages."""
        stages = [
            stage for stage in self._stages if stage.task.name in ("segment", "segtag", "split")
        ]
        return Run(stages, Guide(True, self._dictionary))([text])[0]

    def with_dictionary(
        self,
        entries: StrPath | Mapping[str, str | None] | Iterable[str],
        *,
        encoding: str = "utf-8",
    ) -> Model:
        """A model that shares this one's weights, and makes each entry one word with its tag.

        Parameters
        ----------
        entries : path, mapping or iterable of str
            A file, its lines, or words with their tags or None. A line is ``word``,
            ``word<TAB>tag``, or jieba's ``word [frequency] [tag]``.
        encoding : str
            Of the file.

        Raises
        ------
        InputError
            Naming an entry that could never match.
        """
        if self._stages[0].task.name not in ("segment", "segtag", "tag"):
            raise InputError(f"a dictionary gives words and tags, and {self.task} predicts neither")
        if isinstance(entries, str | os.PathLike):
            lines = lines_of(entries, encoding)
            dictionary = Dictionary.from_entries(entries_of(lines), f"{entries}, line")
        elif isinstance(entries, Mapping):
            pairs = ((i, word, entries[word] or BLANK) for i, word in enumerate(entries, 1))
            dictionary = Dictionary.from_entries(pairs, "dictionary entry")
        else:
            dictionary = Dictionary.from_entries(entries_of(entries), "dictionary entry")
        return Model(self._stages, self._lexicon, self._about, dictionary)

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
        entries = {"dictionary": len(self._dictionary.tags)} if self._dictionary else {}
        return {"task": self.task, **self._about, **entries, "stages": stages}

    def templates(self) -> str:
        """The feature templates, as the text of a file that `train` takes."""
        return template_files.render(self._stages)

    def save(self, path: StrPath) -> None:
        """Write the model to one file. An earlier file of that name stays whole until then."""
        modelfile.write(path, self._header(), [stage.weights for stage in self._stages])

    def _header(self) -> dict[str, Any]:
        return {
            "task": self.task,
            "about": self._about,
            "stages": [stage.header() for stage in self._stages],
            "lexicon": self._lexicon and self._lexicon.classes,
            "dictionary": self._dictionary and self._dictionary.tags,
        }


def load(model: StrPath, *, backend: str = "cython", system: type[System] | None = None) -> Model:
    """Open a model.

    Parameters
    ----------
    model : str or path-like
        A file, or the name of an embedded model: ``"en"`` or ``"zh"``. For a file with such a
        name, write ``"./en"``.
    backend : {"cython", "numpy"}
        Both give the same results. The second is the slow reference, and needs no extension.
    system : subclass of System, optional
        For a model of your own system, its class. It always runs on the ``numpy`` backend. A file
        never makes us import anything.

    Raises
    ------
    ModelError
        If the file is missing, damaged, not a model, or from a newer release.
    BackendError
        If the compiled backend is asked for and was not built, or a neural model lacks PyTorch.
    """
    backend = get_backend("numpy" if system else backend).name
    embedded = {path.stem: path for path in PRETRAINED.glob("*.zpar")}
    path = embedded.get(model, model) if isinstance(model, str) else os.fspath(model)
    with modelfile.reading(path):
        header, weights = modelfile.read(path)
        _check_header(header)
        own = header["stages"][0]["tables"].get("defined_by")
        if own and not system:
            raise ModelError(
                f"{path}: the model needs its own system; pass the class {own!r} to load"
            )
        if system and (
            not own or list(header["stages"][0]["tables"]["moves"]) != list(system.LAYOUT.moves)
        ):
            raise ModelError(
                f"{path}: the model was not trained with the moves of {system.__name__}"
            )
        return _assemble(header, weights, backend, system)


def _check_header(header: dict[str, Any]) -> None:
    modelfile.check_type(header["dictionary"], dict[str, str] | None, "the dictionary")
    modelfile.check_type(header["about"]["preset"], str, "the preset")
    for band, *names in header["lexicon"] or ():
        modelfile.check_type(band, int, "the lexicon")
        modelfile.check_type(names, list[str], "the lexicon")
    for stage in header["stages"]:
        hints = get_type_hints(TASKS[stage["task"]].__init__)
        for name, table in stage["tables"].items():
            modelfile.check_type(table, hints[name], name)


def _assemble(
    header: dict[str, Any], all_weights: list[Weights], backend: str, system: type[System] | None
) -> Model:
    lexicon = Lexicon(header["lexicon"]) if header["lexicon"] else None
    dictionary = Dictionary(header["dictionary"]) if header["dictionary"] else None
    stages = []
    for facts, weights in zip(header["stages"], all_weights):
        task = TASKS[facts["task"]](system or lexicon, **facts["tables"])
        search, training = Search(**facts["search"]), dict(facts["training"])
        stage = Stage(task, facts["templates"], search, weights, get_backend(backend), training)
        if "network" in facts:
            from zpar_py.model.neural.stage import NeuralStage

            stage = NeuralStage.restore(stage, **facts["network"])
        stages.append(stage)
    return Model(stages, lexicon, dict(header["about"]), dictionary)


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
