"""Trains the stages of a model in turn, each on input like that which it will meet."""

from __future__ import annotations

from collections.abc import Sequence

from zpar_py.data import layers
from zpar_py.data.batch import Batch
from zpar_py.data.sentence import Sentence, copy
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.errors import InputError
from zpar_py.model.run import stages_for, supply
from zpar_py.model.stage import Stage
from zpar_py.tasks.recipe import Recipe
from zpar_py.tasks.task import Options, Task
from zpar_py.training import perceptron
from zpar_py.training.trainer import Trainer

N_FOLDS = 4


def train_stages(
    trainer: Trainer,
    recipe: Recipe,
    kinds: Sequence[type[Task]],
    corpus: list[Sentence],
    dev: list[Sentence],
    options: Options,
    new_lexicon: bool,
) -> list[Stage]:
    """`kinds` are those of the recipe's stages that are to be trained.

    Any other stages of a model that is being fine-tuned stay as they are.
    `new_lexicon` says that the user gave the trainer's lexicon for them, and expects an effect.
    """
    # A late stage's data and templates are checked before the early stages are trained.
    prepared = {}
    for kind in reversed(kinds):
        material = recipe.material(kind, corpus, options) + recipe.varied(kind, corpus, options)
        prepared[kind.name] = kind.prepare(material, options)
    plans = {
        name: trainer.untrained(*prepared[name])[0] if name in prepared else trainer.initial[name]
        for name in list(trainer.initial) or [kind.name for kind in kinds]
    }
    _check_order(list(plans.values()))
    if new_lexicon and not any(map(_reads_lexicon, plans.values())):
        raise InputError(
            f"no template of this {recipe.name} model reads the lexicon; choose another preset, or "
            "add a template such as w.listed with --templates"
        )
    if len(plans) > 1:
        learned = (
            layer.name for name in plans if name in prepared for layer in plans[name].task.writes
        )
        trainer.say(f"{recipe.name}: learning {', '.join(dict.fromkeys(learned))}")

    stages: list[Stage] = []
    for name, plan in plans.items():
        if name not in prepared:
            stages.append(plan)
            continue
        task, examples = prepared[name]
        is_scored = task.metrics() and (task.is_taught_by(dev) or name == list(plans)[-1])
        gold, held_out = examples, recipe.material(type(task), dev, options) if is_scored else []
        for earlier in stages_for(stages, plan.reads.difference(layers.TOKENISATION)):
            if set(earlier.task.writes).isdisjoint(layers.TOKENISATION):
                teacher = prepared[earlier.task.name][0] if earlier.task.name in prepared else None
                wanted = task.to_jack_knife(earlier.task, gold)
                examples = _jack_knifed(trainer, earlier, teacher, gold, examples, wanted)
                held_out = _predicted(earlier, held_out, recipe.is_scored_on_given_input)
        stages.append(_fit(trainer, task, examples, held_out, task.name))
    return stages


def _check_order(stages: list[Stage]) -> None:
    """Refuse templates that read what will not be there."""
    for number, stage in enumerate(stages):
        for later in stages[number + 1 :]:
            if early := stage.reads.intersection(later.task.writes).difference(layers.TOKENISATION):
                raise InputError(
                    f"the templates of {stage.task.name} read {min(early).name}, which only the "
                    f"later stage {later.task.name} predicts"
                )


def _reads_lexicon(stage: Stage) -> bool:
    return not {*Lexicon.WORD_COLUMNS, *Lexicon.CHARACTER_COLUMNS}.isdisjoint(stage.plan.columns)


def _fit(
    trainer: Trainer, task: Task, examples: list[Sentence], dev: list[Sentence], title: str
) -> Stage:
    if task.name not in trainer.scoring:
        return perceptron.fit(trainer, task, examples, dev, title)
    from zpar_py.training.neural import fitting

    return fitting.fit(trainer, task, examples, dev, title)


def _jack_knifed(
    trainer: Trainer,
    stage: Stage,
    task: Task | None,
    gold: list[Sentence],
    examples: list[Sentence],
    wanted: list[int],
) -> list[Sentence]:
    """Copies of `examples`, where those `wanted` have the stage's layers as if it never saw them.

    These are as often wrong as the layers that a later stage will get. They come from stages that
    learn `task` from the rest of `gold`, unless the stage itself learned from other data. The folds
    are runs of sentences, so that a document's rare words are as new as they will be.
    """
    copies = list(map(copy, examples))
    for fold in range(N_FOLDS if len(gold) >= N_FOLDS else 0):
        first, stop = (len(gold) * n // N_FOLDS for n in (fold, fold + 1))
        if part := [copies[number] for number in wanted if first <= number < stop]:
            if task and not task.memorises:
                title = f"{task.name}, jack-knife {fold + 1}/{N_FOLDS}"
                stage = _fit(trainer, task, gold[:first] + gold[stop:], [], title)
            _annotate(stage, part, keep=False)
    return copies


def _predicted(stage: Stage, sentences: list[Sentence], keep: bool) -> list[Sentence]:
    copies = list(map(copy, sentences))
    if copies:
        _annotate(stage, copies, keep)
    return copies


def _annotate(stage: Stage, sentences: list[Sentence], keep: bool) -> None:
    batch = Batch.of(sentences, stage.backend.name)
    stage.task.constrain(batch, keep)
    supply(stage, batch, stage.task.lacking(batch, False)).sentences()
