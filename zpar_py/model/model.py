"""A trained model: one stage, or a pipeline of them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import tee
from typing import Any, Literal, TypeVar, overload

from zpar_py.data import layers
from zpar_py.data.constraints import Constraints
from zpar_py.data.layers import Layer
from zpar_py.data.sentence import Sentence, many
from zpar_py.data.views import Span
from zpar_py.data.wordlists.compounds import Compounds
from zpar_py.data.wordlists.dictionary import Dictionary
from zpar_py.engine.settings import MAX_N_BEST, Search, check_threads, names_in
from zpar_py.errors import InputError, OnError
from zpar_py.files import StrPath
from zpar_py.model.cutting import Cutter, compounds_of
from zpar_py.model.files import modelfile
from zpar_py.model.files.header import Parts, assemble, header_of
from zpar_py.model.files.replacing import check_replaceable
from zpar_py.model.run import Input, Run, main_stage, stages_for
from zpar_py.model.stage import Stage
from zpar_py.tasks.registry import RECIPES

Frame = TypeVar("Frame")
Context = TypeVar("Context")
# The facts that `info` works out, and those that fine-tuning relies on.
_FIXED_FACTS = ("task", "stages", "dictionary", "compounds", "preset", "parser")


class Sentences(list[Sentence]):
    """A list, which a notebook shows as the text with its entities and trees."""

    __slots__ = ()

    @property
    def ents(self) -> list[Span]:
        """The entities of all the sentences."""
        return [span for sentence in self for span in sentence.ents or ()]

    def _repr_html_(self) -> str | None:
        from zpar_py.formats import page

        return page.fragment(self) if self else None


class Model:
    """Annotates text. Get one from `train` or `load`; it may be called from several threads."""

    def __init__(
        self,
        task: str,
        stages: Sequence[Stage],
        about: dict[str, Any],
        dictionary: Dictionary | None = None,
        compounds: Compounds | None = None,
    ) -> None:
        self._task, self._stages, self._about, self._dictionary = task, stages, about, dictionary
        self._compounds = compounds
        self._recipe = RECIPES.get(task) or RECIPES["custom"]
        names, goal = [stage.task.name for stage in stages], self._recipe.stages[-1].name
        # A pipeline that only cuts text leaves given words as they are.
        last = len(stages) if layers.MULTIWORDS in stages[-1].task.writes else -1
        self._suppliers = stages[: max([i for i, n in enumerate(names) if n == goal] or [last])]

    @property
    def task(self) -> str:
        """What it was trained for, such as ``tag`` or ``pipeline``."""
        return self._task

    @property
    def layers(self) -> list[str]:
        """The names of the layers that it predicts, in the order of its stages."""
        return [layer.name for layer in self._written()]

    @property
    def _finds_words(self) -> bool:
        return layers.WORDS not in self._stages[0].task.reads

    def _written(self) -> list[Layer]:
        return list(dict.fromkeys(layer for stage in self._stages for layer in stage.task.writes))

    def __reduce__(self) -> tuple[Any, ...]:
        weights = [stage.packed for stage in self._stages]
        systems = [type(stage.system()) for stage in self._stages if not stage.task.is_compiled]
        backend, system = self._stages[0].backend.name, systems[-1] if systems else None
        return _unpickled, (self._header(), weights, backend, system)

    def __repr__(self) -> str:
        return f"<zpar_py.Model: {self.task}>"

    def __call__(self, item: Input, **options: Any) -> list[Sentence]:
        """Annotate one input, with the options of `pipe`. For many inputs, `pipe` is faster."""
        if options or not isinstance(item, (str, list, Sentence)):
            return next(self.pipe([item], **options))
        return Sentences(self._usual_run([item])[0])

    @overload
    def pipe(
        self, inputs: Iterable[tuple[Input, Context]], *, as_tuples: Literal[True], **options: Any
    ) -> Iterator[tuple[list[Sentence], Context]]: ...

    @overload
    def pipe(self, inputs: Iterable[Input], **options: Any) -> Iterator[list[Sentence]]: ...

    def pipe(  # type: ignore[misc]  # the overloads do not repeat the options
        self,
        inputs: Iterable[Any],
        *,
        as_tuples: bool = False,
        threads: int = 1,
        beam_size: int | None = None,
        rules: bool = True,
        split_sentences: bool = True,
        retag: bool = False,
        keep: bool = False,
        nbest: int | None = None,
        confidence: bool = False,
        on_error: OnError | None = None,
        only: str | Sequence[str] | None = None,
        characters: bool = False,
    ) -> Iterator[Any]:
        """Annotate inputs lazily and in order.

        Parameters
        ----------
        inputs : iterable of str, list of str or Sentence
            Raw text, the words of one sentence, or a sentence, which is left as it is. The layers
            that are asked for are always predicted; a pipeline keeps given words and sentences.
        as_tuples : bool
            Take pairs of an input and anything else, such as its ID, and give pairs of its result
            and that.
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
            With `only`, also predict the layers that those need, and take none from the input.
        keep : bool
            Honour the words, tags, arcs and entities that the input has, and predict the rest.
        nbest : int, optional
            Give each sentence up to so many analyses, in `Sentence.nbest`.
        confidence : bool
            Fill `Sentence.confidence`. In a pipeline, this and `nbest` are about the last stage.
        on_error : callable, optional
            Is given each InputError, which then stops nothing. The input's result is one empty
            sentence with an `error`. None and NaN among the inputs are such errors.
        only : str or sequence of str, optional
            Some of `layers`, or a comma list of them. Only the stages that they need are run,
            and a layer that they only need is taken from the input if it is there.
        characters : bool
            For ``charparse`` and ``charconstituents``: give trees over characters, with the inner
            structure of each word. See docs/tasks.md.

        Returns
        -------
        iterator of list of Sentence
            One list for each input. It is empty for blank text.
        """
        if isinstance(inputs, str | Sentence):
            raise TypeError("pipe takes many inputs; call the model itself for one")
        if hasattr(many(inputs), "columns"):
            raise InputError("pipe takes one column of a table; annotate takes the table")
        check_threads(threads)
        choices = beam_size, rules, split_sentences, retag, keep, nbest, confidence, on_error, only
        run = self._run(*choices, characters)
        if not as_tuples:
            return map(Sentences, run.pipe(inputs, threads))
        pairs, copies = tee(map(_checked_pair, inputs))
        results = map(Sentences, run.pipe((item for item, _ in pairs), threads))
        return zip(results, (context for _, context in copies))

    def annotate(
        self,
        frame: Frame,
        column: str = "text",
        *,
        rows: str | None = None,
        into: str | None = None,
        threads: int = 1,
        **options: Any,
    ) -> Frame:
        """A table of the same kind, with one more column for each layer. See docs/formats.md.

        Parameters
        ----------
        frame : pandas.DataFrame, polars.DataFrame, pyarrow.Table or pyarrow.RecordBatch
            It is left as it is.
        column : str
            Holds each row's text, or a list of its words. A null there gives null in each layer.
        rows : {"words", "sentences", "entities"}, optional
            Give a row for each of these, with the table's other columns, and not for each text.
        into : str, optional
            A prefix for the new columns: ``"nlp"`` gives ``nlp_words``.
        threads : int
        **options
            The other options of `pipe`.
        """
        from zpar_py.model import frames

        check_threads(threads)
        return frames.annotate(self._run(**options), frame, column, into, rows, threads)

    def cut(self, text: str, *, search: bool = False) -> list[str]:
        """The words of a text, without whitespace. Only the stages that find words are run.

        Neighbours that spell one of the model's [compounds](#modelwith_compounds) are joined. The
        method can be pickled, and so serves as a tokenizer for scikit-learn.

        Parameters
        ----------
        text : str
        search : bool
            In a script without spaces, put before each word the compounds and dictionary entries
            of two or three characters that lie inside it, as a search index wants them.
        """
        words = self._cutter.cut(text)
        return self._cutter.with_inner_words(words) if search else words

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self._stages, self._dictionary, self._compounds)

    @cached_property
    def _usual_run(self) -> Run:
        return self._run()

    def _run(
        self,
        beam_size: int | None = None,
        rules: bool = True,
        split_sentences: bool = True,
        retag: bool = False,
        keep: bool = False,
        nbest: int | None = None,
        confidence: bool = False,
        on_error: OnError | None = None,
        only: str | Sequence[str] | None = None,
        characters: bool = False,
    ) -> Run:
        """Check the options of `pipe`."""
        if beam_size is not None:
            Search(beam_size)
        if nbest is not None and not (isinstance(nbest, int) and 1 <= nbest <= MAX_N_BEST):
            raise InputError(f"nbest must be a whole number from 1 to {MAX_N_BEST}")
        if keep and retag:
            raise InputError("keep and retag contradict each other")
        stages = self._stages_for(only, splits=not (nbest or confidence))
        last = (main := main_stage(stages)).task
        if keep and not last.can_keep and main not in self._suppliers:
            raise InputError(f"{self.task} cannot keep part of its annotation")
        if (nbest or confidence) and not last.has_alternatives:
            raise InputError(
                f"the stage {last.name} has no n-best or confidence; ask for more layers"
            )
        if characters and not last.builds_inner_trees:
            raise InputError("only charparse and charconstituents give trees over characters")
        splits = split_sentences and not self._recipe.learns_from_raw_text
        constraints = Constraints(rules, self._dictionary, splits, characters)
        suppliers = self._suppliers if keep else self._suppliers_for(None if retag else only)
        choices = beam_size, keep, nbest, confidence, on_error
        return Run(stages, suppliers, constraints, self._stages[0].backend.name, *choices)

    def _suppliers_for(self, only: str | Sequence[str] | None) -> list[Stage]:
        """The stages whose layers are not asked for. Given words and candidates always stay."""
        asked = set(self.layers if only is None else names_in(only))
        asked -= {layer.name for layer in (*layers.TOKENISATION, layers.CANDIDATES)}
        last = self._stages[-1].task
        if only is None and last.writes == (layers.RELATIONS,):
            asked.discard(layers.ENTITIES.name)  # it learned from given ones, not from its parser's
        stages = self._stages[:-1] if last.follows_up else self._suppliers
        return [s for s in stages if all(w.name not in asked for w in s.task.writes)]

    def _stages_for(self, only: str | Sequence[str] | None, splits: bool = True) -> Sequence[Stage]:
        """With `splits`, a model that finds sentences does so whatever else is asked for."""
        if only is None:
            return self._stages
        known = {layer.name: layer for layer in self._written()}
        wanted = names_in(only)
        if not wanted or not set(wanted) <= known.keys():
            unknown = ", ".join(name for name in wanted if name not in known) or "nothing"
            raise InputError(f"the model predicts {', '.join(known)}, and not {unknown}")
        found = [known[name] for name in wanted]
        return stages_for(self._stages, [*found, layers.SENTENCES] if splits else found)

    def with_dictionary(
        self,
        entries: StrPath | Mapping[str, str | Mapping[str, str] | None] | Iterable[str],
        *,
        encoding: str = "utf-8",
        force: bool = False,
    ) -> Model:
        """A model that shares this one's weights, and makes each entry one word.

        An entry may give its word a tag, an entity label and a lemma. A tag that is one of the
        model's entity labels, such as ``ORG``, is taken for that.
        In a script without spaces, an entry is strong evidence: it is not made a word where it
        only overlaps the words of the text. Traditional and simplified Chinese match each other.
        The entries are added to any that the model has, and are saved with it.

        Parameters
        ----------
        entries : path, mapping or iterable of str
            A file, its lines, or words with their tags or None. A line is ``word``,
            ``word<TAB>tag``, jieba's ``word [frequency] [tag]`` or HanLP's ``word tag frequency``.
            A file may also be CSV. In a mapping, a value may also be a mapping with any of the keys
            ``tag``, ``entity`` and ``lemma``.
        encoding : str
            The file's encoding.
        force : bool
            Make a word of every match of these entries, the leftmost and longest first.

        Raises
        ------
        InputError
            Naming an entry that could never match.
        """
        bound = {layer for s in self._stages if s.task.can_keep for layer in s.task.writes}
        if bound.isdisjoint([layers.WORDS, *layers.TAGS, layers.LEMMAS, layers.ENTITIES]):
            raise InputError(
                f"a dictionary gives words, tags, lemmas or entities; {self.task} predicts none"
            )
        from zpar_py.model.dictionaries import dictionary_for

        dictionary = dictionary_for(self._stages, entries, encoding, force)
        if self._dictionary:
            dictionary = self._dictionary.followed_by(dictionary)
        return Model(*self._parts()._replace(dictionary=dictionary))

    def with_compounds(self, words: StrPath | Iterable[str], *, encoding: str = "utf-8") -> Model:
        """A model that shares this one's weights, and whose `cut` joins words into these.

        Where a treebank has 服务 员, a dictionary has 服务员. Of neighbours that touch and spell a
        compound, the leftmost and longest run is joined, unless it holds an entry of the model's
        dictionary. Traditional and simplified Chinese match each other. Only `cut` is affected.
        The list replaces any that the model has, and is saved with it, in four bytes a word.

        Parameters
        ----------
        words : path or iterable of str
            A word list, or words of up to 16 characters. With none, `cut` gives the model's words.
        encoding : str
            The file's encoding.
        """
        if not self._finds_words:
            raise InputError(f"compounds are for a model that finds words, not for {self.task}")
        return Model(*self._parts()._replace(compounds=compounds_of(words, encoding)))

    def with_info(self, **facts: Any) -> Model:
        """A model that shares this one's weights, and whose `info` has these facts too.

        They are saved with it, and may be anything that JSON can hold, such as a ``description``,
        a ``credit``, a ``licence`` or ``scores``. They replace earlier facts of the same names.
        """
        if fixed := [name for name in facts if name in _FIXED_FACTS]:
            raise InputError(f"{fixed[0]!r} follows from the model itself; choose another name")
        try:
            facts = json.loads(json.dumps(facts, allow_nan=False))
        except (TypeError, ValueError) as error:
            raise InputError(f"a fact must be something that JSON can hold: {error}") from None
        return Model(*self._parts()._replace(about=facts | self._about | facts))

    def info(self) -> dict[str, Any]:
        """How the model was trained and how it scored, as a dictionary that JSON can hold."""
        stages = [
            {
                "task": stage.task.name,
                **stage.task.describe(),
                "templates": len(stage.plan.templates),
                "features": len(weights.keys),
                "weights": len(weights.values),
                **asdict(stage.search),
                **stage.training,
                **({"network_weight": stage.head.weight} if stage.head else {}),
            }
            for stage, weights in ((stage, stage.weights) for stage in self._stages)
        ]
        entries = {"dictionary": len(self._dictionary.tags)} if self._dictionary else {}
        entries |= {"compounds": len(self._compounds)} if self._compounds else {}
        return {"task": self.task, **self._about, **entries, "stages": stages}

    def templates(self) -> str:
        """The feature templates, as the text of a file that `train` takes."""
        from zpar_py.model import template_files

        return template_files.render(self._stages)

    def save(self, path: StrPath) -> None:
        """Write the model to one file. An earlier file of that name stays whole until then.

        Raises
        ------
        InputError
            If that file is not a model.
        """
        check_replaceable(path)
        modelfile.write(path, self._header(), [stage.packed for stage in self._stages])

    def _parts(self) -> Parts:
        return Parts(self._task, self._stages, self._about, self._dictionary, self._compounds)

    def _header(self) -> dict[str, Any]:
        return header_of(self._parts())


def _checked_pair(pair: Any) -> tuple[Any, Any]:
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        raise InputError(f"as_tuples takes pairs of an input and its context, not {pair!r:.60}")
    return pair[0], pair[1]


def _unpickled(*arguments: Any) -> Model:
    return Model(*assemble(*arguments))
