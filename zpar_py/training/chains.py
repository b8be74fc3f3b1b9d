"""Trains models whose last stage reads what earlier ones predict: phrases, CCG and compression."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from zpar_py.data.sentence import Sentence, copy, flatten
from zpar_py.model.model import Model
from zpar_py.model.stage import Stage
from zpar_py.tasks.base import Guide, Options, Task, report
from zpar_py.tasks.ccg.task import Ccg
from zpar_py.tasks.compress.task import Compress
from zpar_py.tasks.constituents.task import Constituents
from zpar_py.tasks.supertag.task import Supertag
from zpar_py.tasks.tag.task import Tag
from zpar_py.training.loop import Trainer

N_FOLDS = 4


def jack_knife(
    trainer: Trainer, task: Task[Any], gold: list[Sentence], wanted: Mapping[int, Sentence]
) -> Iterator[tuple[Stage, list[Sentence]]]:
    """The sentences `wanted`, by their places in `gold`, in parts with a model that never saw them.

    The folds are runs of sentences, so that a document's rare words are as new as they will be.
    """
    for fold in range(N_FOLDS if len(gold) >= N_FOLDS else 0):
        first, stop = (len(gold) * n // N_FOLDS for n in (fold, fold + 1))
        if part := [wanted[place] for place in range(first, stop) if place in wanted]:
            title = f"{task.name}, jack-knife {fold + 1}/{N_FOLDS}"
            yield trainer.fit(task, gold[:first] + gold[stop:], [], title), part


def with_own_tags(trainer: Trainer, tag: Task[Any], gold: list[Sentence]) -> list[Sentence]:
    """Copies with jack-knifed tags, which are as often wrong as those that a parser will get."""
    if len(gold) < N_FOLDS:
        return gold
    copies = list(map(tag.question, gold))
    for stage, part in jack_knife(trainer, tag, gold, dict(enumerate(copies))):
        stage.annotate(part, Guide())
    return copies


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
        wanted = {place: s for place, s in enumerate(examples) if not s.candidates}
        for stage, part in jack_knife(trainer, supertag, derivations, wanted):
            stage.propose(part)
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
