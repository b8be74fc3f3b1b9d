"""Trains models whose last stage reads what earlier ones predict: phrases, CCG and compression."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from zpar_py.model import Model
from zpar_py.sentence import Sentence, copy, flatten
from zpar_py.stage import Stage
from zpar_py.tasks import Guide, Options, Supertag, Tag, Task
from zpar_py.tasks.base import report
from zpar_py.tasks.ccg import Ccg
from zpar_py.tasks.compress import Compress
from zpar_py.tasks.constituents import Constituents
from zpar_py.training.loop import Trainer

N_FOLDS = 4


def jack_knife(
    trainer: Trainer,
    task: Task[Any],
    gold: list[Sentence],
    annotate: Callable[[Stage, slice], None],
) -> bool:
    """Have each part of the data annotated by a model that never saw it; False if it is too small.

    The folds are runs of sentences, so that a document's rare words are as new as they will be.
    """
    for fold in range(N_FOLDS if len(gold) >= N_FOLDS else 0):
        first, stop = (len(gold) * n // N_FOLDS for n in (fold, fold + 1))
        title = f"{task.name}, jack-knife {fold + 1}/{N_FOLDS}"
        annotate(trainer.fit(task, gold[:first] + gold[stop:], [], title), slice(first, stop))
    return len(gold) >= N_FOLDS


def with_own_tags(trainer: Trainer, tag: Task[Any], gold: list[Sentence]) -> list[Sentence]:
    """Copies with jack-knifed tags, which are as often wrong as those that a parser will get."""
    copies = list(map(tag.question, gold))
    done = jack_knife(trainer, tag, gold, lambda stage, part: stage.annotate(copies[part], Guide()))
    return copies if done else gold


def retagged(tagger: Stage, sentences: list[Sentence]) -> list[Sentence]:
    copies = list(map(tagger.task.question, sentences))
    tagger.annotate(copies, Guide())
    return copies


def train_constituents(
    trainer: Trainer, corpus: list[Sentence], dev: list[Sentence], options: Options
) -> list[Stage]:
    parse, trees = Constituents.prepare(corpus, options)
    tag, tagged = Tag.prepare(corpus, options)
    trainer.check(tag, parse)
    tagger = trainer.fit(tag, tagged, [Sentence(s.words, s.upos, s.xpos, s.feats) for s in dev])
    trees = [parse.with_heads(sentence) for sentence in trees]  # while the tags are still right
    return [tagger, trainer.fit(parse, with_own_tags(trainer, tag, trees), dev)]


def train_ccg(
    trainer: Trainer, corpus: list[Sentence], dev: list[Sentence], options: Options
) -> list[Stage]:
    """The parser learns from the candidates that are given, and else from jack-knifed ones."""
    parse, derivations = Ccg.prepare(corpus, options)
    tag, tagged = Tag.prepare(corpus, options)
    supertag, _ = Supertag.prepare(corpus, options)
    trainer.check(tag, supertag, parse)
    tagger = trainer.fit(tag, tagged, [Sentence(s.words, s.upos, s.xpos, s.feats) for s in dev])
    supertagger = trainer.fit(supertag, derivations, [])

    lacking = [sentence for sentence in derivations if not sentence.candidates]
    if 2 * len(lacking) > len(derivations):
        derivations = with_own_tags(trainer, tag, derivations)
    if lacking:
        report(lacking * (len(lacking) < len(derivations)), "without candidates", "given our own")
        examples = list(map(copy, derivations))

        def propose(stage: Stage, part: slice) -> None:
            stage.propose([sentence for sentence in examples[part] if not sentence.candidates])

        jack_knife(trainer, supertag, derivations, propose)
        derivations = examples
    supertagger.propose([sentence for sentence in dev if not sentence.candidates])
    return [tagger, supertagger, trainer.fit(parse, derivations, dev)]


def train_compress(
    trainer: Trainer, corpus: list[Sentence], dev: list[Sentence], options: Options, parser: Model
) -> list[Stage]:
    def parsed(sentences: Sequence[Sentence]) -> list[Sentence]:
        results = parser.pipe(sentences, split_sentences=False, threads=trainer.threads)
        found = list(flatten(results))
        for sentence, given in zip(found, sentences, strict=True):
            sentence.kept, sentence.compressed = given.kept, given.compressed
        return found

    return [*parser._stages, trainer.fit(*Compress.prepare(parsed(corpus), options), parsed(dev))]
