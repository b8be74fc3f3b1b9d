"""Other programs in memory, each in its fastest set-up: what can be built beforehand is."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import pycrfsuite
import rjieba as jieba_in_rust
from ltp_extension.perceptron import CWSModel
from ufal import udpipe as ufal

import zpar_py
from corpora.folder import unannotated
from measuring.processes import cost_of
from measuring.recipes import Store
from measuring.timing import Timer, timer
from peers import SMALL_SPACY_BATCH_SIZE, peer_models
from peers.peer_commands import crf_features
from zpar_py import Sentence

# The training file of the segmenters has only full-width letters and digits, and the test file
# half-width ones. Our segmenter folds the two together itself.
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


class Contender(NamedTuple):
    name: str
    timer: Timer
    score: float | None = None
    size: int | None = None  # of its input, if that is always its own
    command: tuple[object, ...] = ()  # PEER, MODEL and BEAM for peer_commands.py


def rjieba(gold: list[Sentence]) -> Contender:
    lines = unannotated("segment", gold)

    def job() -> list[list[str]]:
        return [jieba_in_rust.cut(line) for line in lines]

    score = zpar_py.evaluate(gold, map(Sentence, job()))["word_f1"]
    return Contender("rjieba", timer(job), score, command=("rjieba",))


def ltp(store: Store, gold: list[Sentence]) -> Contender:
    path = peer_models.ltp(store)
    model = CWSModel.load(str(path))
    gold = [Sentence([word.translate(_FULL_WIDTH) for word in s.words]) for s in gold]
    lines = unannotated("segment", gold)

    def job() -> list[list[str]]:
        return model.batch_predict(lines, False)  # on one thread

    score = zpar_py.evaluate(gold, map(Sentence, job()))["word_f1"]
    return Contender("LTP", timer(job), score, command=("ltp", path))


def crfsuite(store: Store, gold: list[Sentence]) -> Contender:
    tagger, path = pycrfsuite.Tagger(), peer_models.crfsuite(store)
    tagger.open(str(path))
    features = [pycrfsuite.ItemSequence(list(crf_features(s.words))) for s in gold]

    def job() -> list[list[str]]:
        return list(map(tagger.tag, features))

    tagged = [Sentence(sentence.words, upos=tags) for sentence, tags in zip(gold, job())]
    score = zpar_py.evaluate(gold, tagged)["upos"]
    return Contender("CRFsuite", timer(job), score, command=("crfsuite", path))


def udpipe(store: Store, gold: list[Sentence], beam_size: int) -> Contender:
    path, options = peer_models.udpipe(store), f"beam_search={beam_size}"
    model = ufal.Model.load(str(path))
    sentences = peer_models.udpipe_sentences(store, unannotated("parse", gold))

    def job() -> list[bool]:
        return [model.parse(sentence, options) for sentence in sentences]

    def parsed(sentence: Any) -> Sentence:
        _root, *words = sentence.words
        heads, labels = [word.head for word in words], [word.deprel for word in words]
        return Sentence([word.form for word in words], heads=heads, labels=labels)

    job()
    score = zpar_py.evaluate(gold, map(parsed, sentences))["las"]
    name, command = f"UDPipe, beam {beam_size}", ("udpipe", path, beam_size)
    return Contender(name, timer(job), score, sum(map(len, gold)), command)


def spacy(paragraphs: list[str]) -> list[Contender]:
    """The small English model from raw text to trees, if it is installed."""
    if not find_spec("en_core_web_sm"):
        return []
    import en_core_web_sm

    nlp = en_core_web_sm.load(exclude=["ner", "lemmatizer"])
    job = timer(lambda: list(nlp.pipe(paragraphs, batch_size=SMALL_SPACY_BATCH_SIZE)))
    return [Contender("spaCy, small English", job)]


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
