"""The steps that make `zh`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain

import zpar_py
from chinese_companies import Companies
from chinese_conventions import Conventions
from chinese_entities import with_amounts
from chinese_words import JIEBA, WordLists
from workshop import Workshop, divided
from zpar_py import Model, Sentence


def make(shop: Workshop) -> Model:
    more, dev = divided(list(_treebank(shop, "dev")), 2)
    train, lists = [*_treebank(shop, "train"), *more], WordLists(shop)
    teachers_corpus = shop.corpus_step("gsd.conllu", lambda: train)
    teachers_dev = shop.corpus_step("gsd-dev.conllu", lambda: dev)
    labelled = shop.label(
        shop.raw_parts(), [teachers_corpus], teachers_dev, "--lexicon", shop.path_of(JIEBA)
    )

    conventions, companies = Conventions(train, lists), Companies(lists)
    spoken = shop.read("zh_hk/all.conllu.gz") + shop.read("zh_cfl/all.conllu.gz")
    corpus = [
        shop.corpus_step("train.conllu", lambda: map(with_amounts, train)),
        shop.corpus_step("spoken.conllu", lambda: conventions.with_particles(spoken)),
    ]
    held_out = shop.corpus_step("dev.conllu", lambda: map(with_amounts, dev))
    # The teacher is slow. An earlier model is 1.6 LAS behind it, and labels 50 times as fast.
    second = shop.manifest["second_teacher"]
    earlier = zpar_py.load(shop.path_of(second["name"]))
    sources = [(f"mended/{part.stem}", zpar_py.read(part)) for part in labelled]
    for part in shop.other_raw_parts(second["n_parts"]):
        results = earlier.pipe(zpar_py.read(part, "lines"))
        sources.append((f"other-mended/{part.stem}", chain.from_iterable(results)))
    mended = [
        shop.corpus_step(f"{name}.conllu", partial(_mended, sentences, conventions, companies))
        for name, sentences in sources
    ]
    entries = partial(lists.lexicon, conventions.whole_words, companies.for_lexicon)
    lexicon = shop.text_step("lexicon.txt", entries)
    student = shop.train(corpus, held_out, mended, "--lexicon", lexicon)
    return student.with_compounds(lists.compounds())


def _mended(
    sentences: Iterator[Sentence], conventions: Conventions, companies: Companies
) -> Iterator[Sentence]:
    for sentence in map(with_amounts, map(companies.labelled, map(conventions.mend, sentences))):
        yield sentence
        yield from companies.copies(sentence)


def _treebank(shop: Workshop, split: str) -> Iterator[Sentence]:
    """With the entities of those sentences that Universal NER has word for word."""
    entities = {tuple(s.words): s.entities for s in shop.read(f"zh_uner/{split}.iob2.gz", "bio")}
    for sentence in shop.read(f"zh_gsdsimp/{split}.conllu.gz"):
        sentence.entities = entities.get(tuple(sentence.words))
        yield sentence
