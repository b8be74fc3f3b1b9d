"""From annotated sentences to a model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from zpar_py.data.grammar import heads
from zpar_py.data.sentence import (
    TAG_COLUMNS,
    Sentence,
    check_lengths,
    copy,
    flatten,
    locate,
    split_words,
)
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.engine.backends import get_backend
from zpar_py.engine.settings import UPDATES, Search, check_choice, check_threads
from zpar_py.engine.system import System
from zpar_py.errors import InputError
from zpar_py.files import StrPath
from zpar_py.formats.registry import lines_of
from zpar_py.model import template_files
from zpar_py.model.model import Model, load
from zpar_py.model.template_files import TemplateLines
from zpar_py.tasks.base import Options
from zpar_py.tasks.registry import MODELS, TASKS
from zpar_py.training import chains
from zpar_py.training.checkpoints import Checkpoints
from zpar_py.training.loop import Trainer
from zpar_py.training.pipeline import train_pipeline
from zpar_py.training.presets import PRESET_NAMES
from zpar_py.training.scoring import choose_scoring, has_sparse_weights

Corpus = Iterable[Sentence | list[Sentence]]

_CHAINS = {
    "pipeline": train_pipeline,
    "constituents": chains.train_constituents,
    "ccg": chains.train_ccg,
}
_TAKEN_BY = {
    "closed_tags": ["segtag"],
    "lexicon": ["segment", "tag", "segtag", "pipeline", "constituents", "ccg"],
    "head_rules": ["constituents"],
    "parser": ["compress"],
}


def train(
    task: str | type[System],
    corpus: Corpus,
    *,
    dev: Corpus | None = None,
    preset: str | None = None,
    beam_size: int | None = None,
    epochs: int | None = None,
    update: str | None = None,
    seed: int = 0,
    tags: str | Sequence[str] | None = None,
    closed_tags: str | Sequence[str] | None = None,
    lexicon: Iterable[str] | None = None,
    templates: StrPath | None = None,
    head_rules: StrPath | None = None,
    parser: Model | None = None,
    scorer: str | None = None,
    objective: str | None = None,
    error_states: bool = False,
    embeddings: StrPath | None = None,
    init: Model | None = None,
    checkpoint: StrPath | None = None,
    resume: bool = False,
    threads: int = 1,
    backend: str = "cython",
    quiet: bool = False,
) -> Model:
    """Train a model.

    Sentences that are left out or changed are reported as warnings of the logger ``zpar_py``.

    Parameters
    ----------
    task : str, or subclass of System
        One of ``segment``, ``tag``, ``segtag``, ``parse``, ``pipeline``, ``constituents``, ``ccg``,
        ``compress`` and ``order``; or a system of your own, which runs on the ``numpy`` backend.
    corpus : iterable of Sentence
    dev : iterable of Sentence, optional
        Scored after each epoch, and the best epoch is kept. Without it, the last one is.
    preset : {"default", "paper", "fast"}, optional
        The best balance, the published model, or more speed for a little accuracy.
    beam_size, epochs : int, optional
        In place of the preset's.
    update : {"early", "max-violation", "full"}, optional
        Likewise, the perceptron's update rule.
    seed : int
        Of the shuffle. The same data, options and seed give the same bytes in the model file.
    tags : str or sequence of str, optional
        The columns that a tagger predicts and a parser reads, of ``upos``, ``xpos`` and ``feats``.
        By default the first two, where the corpus fills them.
    closed_tags : str or sequence of str, optional
        For ``segtag``, the tags that take no new words. By default they are found from the corpus.
    lexicon : iterable of str, optional
        Entries of the form ``word [frequency] [tag]``, which give features to segmenters and
        taggers and are stored in the model.
    templates : str or path-like, optional
        A file like the text of `Model.templates`, in place of the preset's templates.
    head_rules : str or path-like, optional
        For ``constituents``, a file of rules that go before the built-in ones.
    parser : Model, optional
        For ``compress``, the pipeline that gives its features, and becomes part of it. By
        default, the embedded English one.
    scorer : {"sparse", "feedforward", "recurrent", "combined"}, optional
        Of the last stage. All but the first need the extra ``neural``; see docs/neural.md.
    objective : {"local", "global", "perceptron", "violation", "expected-f1"}, optional
        By default ``perceptron`` for the sparse scorer, and else ``local``.
    error_states : bool
        Let local training see wrong states too.
    embeddings : str or path-like, optional
        Vectors of words or characters for a network to start from, in word2vec's text format.
    init : Model, optional
        A model of the same task to fine-tune. Its preset, templates, tag columns and lexicon stay,
        and it gains any new tags and labels.
    checkpoint : str or path-like, optional
        A folder to write to after each epoch. It is left there.
    resume : bool
        Go on from `checkpoint`. The model is the same as from an unbroken run.
    threads : int
        Only a network depends on it. The ``paper`` presets can use only one.
    backend : {"cython", "numpy"}
    quiet : bool
        Show no progress on standard error.

    Raises
    ------
    InputError
        If an option is wrong, or the corpus lacks what the task learns from.
    """
    system = None if isinstance(task, str) else task
    name = task if isinstance(task, str) else "custom"
    if system is None:
        check_choice("task", name, list(MODELS))
    if init is not None:
        _check_fine_tuning(init, name, preset, closed_tags or lexicon or head_rules or parser)
        preset = init._about["preset"]
    preset = preset or "default"
    check_choice("preset", preset, PRESET_NAMES)
    check_choice("update", update or UPDATES[0], UPDATES)
    check_threads(threads)
    if beam_size is not None:
        Search(beam_size)
    if (epochs is not None and epochs < 1) or not 0 <= seed < 2**32:
        raise InputError("epochs must be 1 or more, and the seed from 0 to 4294967295")
    special = {
        "closed_tags": closed_tags,
        "lexicon": lexicon,
        "head_rules": head_rules,
        "parser": parser,
    }
    for option, value in special.items():
        if value is not None and name not in _TAKEN_BY[option]:
            raise InputError(f"{option} is an option of {', '.join(_TAKEN_BY[option])} only")
    if lexicon is not None and preset == "paper" and templates is None:
        raise InputError("a paper preset has no features for a lexicon")
    if resume and checkpoint is None:
        raise InputError("there is no checkpoint folder to resume from")
    engine = get_backend("numpy" if system else backend)
    stage_names = MODELS.get(name, (name,))
    scoring = choose_scoring(stage_names, init, scorer, objective, error_states, embeddings)
    if update and not any(has_sparse_weights(scoring.get(stage)) for stage in stage_names):
        raise InputError("update is a rule of the sparse perceptron; a network has an objective")

    sentences = _sentences(corpus, "training", name)
    held_out = [] if dev is None else _sentences(dev, "development", name)
    if init is not None:
        tags = _same_columns(init, tags, sentences + held_out)
    needs_tags = name not in ("segment", "compress", "custom", "order")
    options = Options(
        _tag_columns(tags, sentences)
        if needs_tags or (name == "order" and any(s.tags for s in sentences))
        else (),
        None if closed_tags is None else _names(closed_tags),
        init._lexicon if init else None if lexicon is None else Lexicon.from_entries(lexicon),
        {} if head_rules is None else heads.parse(lines_of(head_rules), str(head_rules)),
        system,
    )
    trainer = Trainer(
        *(engine, preset, beam_size, epochs, update, seed, threads, quiet),
        templates=_templates(templates, system, stage_names),
        initial={stage.task.name: stage for stage in init._stages} if init else {},
        checkpoints=None if checkpoint is None else Checkpoints(checkpoint, resume),
        scoring=scoring,
    )
    about: dict[str, Any] = {"preset": preset, "seed": seed}
    if name == "compress":
        parser = (
            Model(init._stages[:-1], init._lexicon, {})
            if init
            else parser or load("en", backend=backend)
        )
        if parser.task != "pipeline":
            raise InputError(f"the parser must be a pipeline, and this is a {parser.task} model")
        stages = chains.train_compress(trainer, sentences, held_out, options, parser)
        options, about["parser"] = Options(lexicon=parser._lexicon), _credits(parser)
    elif name in _CHAINS:
        stages = _CHAINS[name](trainer, sentences, held_out, options)
    else:
        prepared, examples = TASKS[name].prepare(sentences, options)
        stages = [trainer.fit(prepared, examples, held_out)]
    if init is not None:
        about["fine_tuned_from"] = _credits(init)
    return Model(stages, options.lexicon, about, init._dictionary if init else None)


def _credits(model: Model) -> dict[str, Any]:
    """What still holds for a model that is built on this one: its licence, but not its scores."""
    return {name: value for name, value in model._about.items() if "score" not in name}


def _templates(
    path: StrPath | None, system: type[System] | None, stages: Sequence[str]
) -> dict[str, TemplateLines]:
    if path is not None:
        return template_files.parse(lines_of(path), str(path), stages)
    if system is not None:
        return template_files.parse(
            system.TEMPLATES.split("\n"), f"{system.__name__}.TEMPLATES", stages
        )
    return {}


def _check_fine_tuning(init: Model, task: str, preset: str | None, tables: object) -> None:
    if init.task != task:
        raise InputError(f"the model to fine-tune is for {init.task}, not {task}")
    if tables or preset not in (None, init._about["preset"]):
        raise InputError(
            "a fine-tuned model keeps its preset, lexicon, closed tags, rules and parser"
        )


def _same_columns(init: Model, tags: str | Sequence[str] | None, data: list[Sentence]) -> list[str]:
    """The tag columns of the model to fine-tune. Tags from a one-tag format move into them."""
    task = init._stages[-1].task
    if tags is not None and set(_names(tags)) != set(task.tag_columns):
        raise InputError(f"the model to fine-tune has the tags {','.join(task.tag_columns)}")
    for sentence in data if hasattr(task, "tagset") else ():
        task.tagset.name_lone_tags(sentence)  # type: ignore[attr-defined]
    return list(task.tag_columns)


def _names(names: str | Sequence[str]) -> list[str]:
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def _sentences(corpus: Corpus, role: str, task: str) -> list[Sentence]:
    sentences = []
    for sentence in flatten(corpus):
        if sentence.words or (task == "compress" and split_words(sentence.text or "")):
            check_lengths(sentence)
            sentences.append(copy(sentence))
        elif sentence.text and not sentence.text.isspace():
            raise InputError(f"{locate(sentence)}: {role} data needs words, not raw text")
    if not sentences:
        raise InputError(f"the {role} data holds no sentences")
    return sentences


def _tag_columns(named: str | Sequence[str] | None, corpus: list[Sentence]) -> tuple[str, ...]:
    filled = [name for name in TAG_COLUMNS if any(getattr(s, name) for s in corpus)]
    columns = [name for name in filled if name != "feats"] if named is None else _names(named)
    for name in columns:
        check_choice("tag column", name, TAG_COLUMNS)
    if not columns or not set(columns) <= set(filled):
        missing = " or ".join(sorted(set(columns) - set(filled)) or ["upos", "xpos"])
        has = f"; it has {' and '.join(filled)}" if filled else ""
        raise InputError(f"{locate(corpus[0])}: the training data has no {missing} tags{has}")
    return tuple(name for name in TAG_COLUMNS if name in columns)
