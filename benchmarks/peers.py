"""Other programs, each used as its own documentation shows."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import pycrfsuite
import rjieba as jieba_in_rust
from corpora import unannotated
from processes import cost_of
from recipes import Store
from timing import Timer, timer
from ufal import udpipe as ufal

import zpar_py
from zpar_py import Sentence


class Contender(NamedTuple):
    name: str
    timer: Timer
    score: float | None = None
    size: int | None = None  # of its input, if that is always its own


def rjieba(gold: list[Sentence]) -> Contender:
    lines = unannotated("segment", gold)

    def job() -> list[list[str]]:
        return [jieba_in_rust.cut(line) for line in lines]

    return Contender("rjieba", timer(job), zpar_py.evaluate(gold, map(Sentence, job()))["word_f1"])


def crfsuite(store: Store, gold: list[Sentence]) -> Contender:
    path = store.folder / "crfsuite"
    if not path.exists():
        trainer = pycrfsuite.Trainer("ap", {"max_iterations": 10}, verbose=False)
        for sentence in store.corpus("en_ewt").read("train"):
            trainer.append(list(_crf_features(sentence.words)), sentence.upos)
        trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))

    def job() -> list[list[str]]:
        return [tagger.tag(list(_crf_features(sentence.words))) for sentence in gold]

    tagged = [Sentence(sentence.words, upos=tags) for sentence, tags in zip(gold, job())]
    return Contender("CRFsuite", timer(job), zpar_py.evaluate(gold, tagged)["upos"])


def _crf_features(words: list[str]) -> Iterator[list[str]]:
    lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    for i, word in enumerate(words, 2):
        yield [
            f"w={word}",
            f"case={word.istitle()} {word.isupper()} {word.isdigit()} {'-' in word}",
            *(f"w{offset}={lower[i + offset]}" for offset in range(-2, 3)),
            *(f"prefix={lower[i][:length]}" for length in range(1, 5)),
            *(f"suffix={lower[i][-length:]}" for length in range(1, 5)),
        ]


def udpipe(store: Store, beam_size: int) -> Contender:
    """The parser alone. It has no score, as one iteration of training is enough only for timing."""
    model, sentences = _udpipe_model(store), _udpipe_sentences(store, "test")
    options = f"beam_search={beam_size}"
    job = timer(lambda: [model.parse(sentence, options) for sentence in sentences])
    n_words = sum(len(sentence.words) - 1 for sentence in sentences)  # each has a root word
    return Contender(f"UDPipe, beam {beam_size}", job, size=n_words)


@cache
def _udpipe_model(store: Store) -> Any:
    path = store.folder / "udpipe"
    if not path.exists():
        corpus, error = ufal.Sentences(_udpipe_sentences(store, "train")), ufal.ProcessingError()
        settings = "none", "none", "iterations=1"  # of the tokeniser, the tagger and the parser
        model = ufal.Trainer.train("morphodita_parsito", corpus, ufal.Sentences(), *settings, error)
        if error.occurred():
            raise RuntimeError(error.message)
        path.write_bytes(model)
    return ufal.Model.load(str(path))


def _udpipe_sentences(store: Store, split: str) -> list[Any]:
    path = store.folder / "udpipe.conllu"
    zpar_py.write(store.corpus("en_ewt").read(split), path)
    reader = ufal.InputFormat.newConlluInputFormat()
    reader.setText(path.read_text("utf-8"))
    sentences = []
    while reader.nextSentence(sentence := ufal.Sentence()):
        sentences.append(sentence)
    return sentences


def spacy(paragraphs: list[str]) -> list[Contender]:
    """The small English model from raw text to trees, if it is installed."""
    if not find_spec("en_core_web_sm"):
        return []
    import en_core_web_sm

    nlp = en_core_web_sm.load(exclude=["ner", "lemmatizer"])
    return [Contender("spaCy, small English", timer(lambda: list(nlp.pipe(paragraphs))))]


def zpar(store: Store, task: str, program: str, model: str, gold: list[Sentence]) -> Contender:
    """One of ZPar's decoders. Its time on an empty file, which is loading, is taken off."""
    full, empty = store.folder / f"zpar-{task}.txt", store.folder / "zpar-empty.txt"
    empty.write_text("")
    if task == "parse":
        zpar_py.write(gold, full, "tagged")
    else:
        joiner = " " if task == "tag" else ""
        lines = [joiner.join(sentence.words) + "\n" for sentence in gold]
        full.write_text("".join(lines), "utf-8")

    def seconds(path: Path) -> float:
        files = path, store.folder / "zpar-output.txt"
        arguments = (*files, model) if task in ("tag", "parse") else (model, *files)
        return cost_of(program, *arguments).cpu_seconds

    return Contender(f"ZPar, {task}", lambda: seconds(full) - seconds(empty))
