"""A tokenizer and a pipeline component for spaCy. `zpar_py_spacy` registers them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np
from spacy.attrs import DEP, HEAD
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Token
from spacy.util import minibatch
from spacy.vocab import Vocab

import zpar_py
from zpar_py.data.layers import TAG_COLUMNS
from zpar_py.data.sentence import BLANK, Sentence
from zpar_py.errors import InputError
from zpar_py.model.model import Model

Holder = TypeVar("Holder", bound="_ModelHolder")


class _ModelHolder:
    """Opens its model only when it is needed, as a saved pipeline brings its own copy."""

    def __init__(self, name: str, dictionary: str | None) -> None:
        self._name, self._dictionary = name, dictionary
        self._model: Model | None = None

    @property
    def annotator(self) -> Model:
        """Not called `model`, which spaCy would read while it builds a pipeline."""
        if self._model is None:
            model = zpar_py.load(self._name)
            self._model = model.with_dictionary(self._dictionary) if self._dictionary else model
        return self._model

    @property
    def finds_words(self) -> bool:
        return not self.annotator._stages[0].task.reads

    @property
    def tags_in_finding_words(self) -> bool:
        """Such a model must be told to keep the words that it is given."""
        return not self.annotator._stages[-1].task.reads

    def tokenise(self, text: str) -> list[Sentence]:
        wanted = [name for name in ("words", "sentences") if name in self.annotator.layers]
        return self.annotator(text, only=wanted)

    def to_disk(self, path: str | Path, **_: Any) -> None:
        self.annotator.save(path)

    def from_disk(self: Holder, path: str | Path, **_: Any) -> Holder:
        self._model = zpar_py.load(Path(path))
        return self

    def to_bytes(self, **_: Any) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(Path(folder, "model"))
            return Path(folder, "model").read_bytes()

    def from_bytes(self: Holder, content: bytes, **_: Any) -> Holder:
        with TemporaryDirectory() as folder:
            Path(folder, "model").write_bytes(content)
            return self.from_disk(Path(folder, "model"))


class Tokenizer(_ModelHolder):
    """Finds words, and with a pipeline model sentences. A Doc's text is exactly the input."""

    def __init__(self, vocab: Vocab, name: str, dictionary: str | None) -> None:
        super().__init__(name, dictionary)
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        if not self.finds_words:
            raise InputError(
                f"a tokenizer needs a model that finds words, not {self.annotator.task}"
            )
        sentences = self.tokenise(text)
        # The words of a token that they do not spell share its span, and stay one token here.
        spans = [span for s in sentences for span, _ in groupby(s.offsets or ())]
        firsts = {(s.offsets or [])[0][0] for s in sentences[1:]}
        words: list[str] = []
        spaces, opens = [], []
        for (start, end), (following, _) in pairwise([(0, 0), *spans, (len(text), 0)]):
            has_space = end > 0 and text[end:following].startswith(" ")
            gap = end + 1 if has_space else end
            pieces = (text[start:end], has_space), (text[gap:following], False)
            for piece, space in pieces:
                if piece:
                    opens.append(not words or (start in firsts and piece is pieces[0][0]))
                    words.append(piece)
                    spaces.append(space)
        starts: Any = opens if "sentences" in self.annotator.layers else None
        return Doc(self.vocab, words, spaces, sent_starts=starts)


class Component(_ModelHolder):
    """Tags and parses a Doc's own tokens, within its sentences if it has any."""

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        if not {*TAG_COLUMNS, "lemmas", "heads"}.intersection(self.annotator.layers):
            raise InputError(f"the component needs a tagger or a parser, not {self.annotator.task}")
        for docs in minibatch(stream, batch_size):
            groups = [self._sentences(doc) for doc in docs]
            inputs = [self._input(tokens) for group in groups for tokens in group]
            results = self.annotator.pipe(inputs, keep=self.tags_in_finding_words)
            for doc, group in zip(docs, groups):
                _annotate(doc, [(tokens, next(results)[0]) for tokens in group])
                yield doc

    def _sentences(self, doc: Doc) -> list[list[Token]]:
        if doc.has_annotation("SENT_START"):
            firsts = {span.start for span in doc.sents}
            return _cut([t for t in doc if t.text.strip()], firsts)
        tokens = [token for token in doc if not token.is_space]
        starts = (
            {s.start for s in self.tokenise(doc.text)}
            if "sentences" in self.annotator.layers
            else ()
        )
        return _cut(tokens, {token.i for token in tokens if token.idx in starts})

    def _input(self, tokens: list[Token]) -> Sentence:
        sentence = Sentence([token.text for token in tokens])
        if set(TAG_COLUMNS).isdisjoint(self.annotator.layers):
            upos, xpos = zip(*((token.pos_ or BLANK, token.tag_ or BLANK) for token in tokens))
            sentence.upos, sentence.xpos = (
                None if set(t) == {BLANK} else [*t] for t in (upos, xpos)
            )
        return sentence


def _cut(tokens: list[Token], firsts: set[int]) -> list[list[Token]]:
    """The tokens in sentences. A sentence may begin at whitespace, which is not among them."""
    sentences: list[list[Token]] = []
    for token in tokens:
        if not sentences or not firsts.isdisjoint(range(sentences[-1][-1].i + 1, token.i + 1)):
            sentences.append([])
        sentences[-1].append(token)
    return sentences


def _annotate(doc: Doc, results: list[tuple[list[Token], Sentence]]) -> None:
    for tokens, sentence in results:
        for token, tag in zip(tokens, sentence.upos or ()):
            token.pos_ = tag if tag in UNIVERSAL_TAGS else "X"
        for token, tag in zip(tokens, sentence.xpos or sentence.upos or ()):
            token.tag_ = "" if tag == BLANK else tag
        for token, features in zip(tokens, sentence.feats or ()):
            token.set_morph(features)
        for token, lemma in zip(tokens, sentence.lemmas or ()):
            token.lemma_ = lemma
    if not (results and results[0][1].heads):
        return
    # Whitespace hangs from the token before it, or at the start from the first word.
    first = results[0][0][0].i
    heads = [first - i if i < first else -1 for i in range(len(doc))]
    labels = ["dep"] * len(doc)
    for tokens, sentence in results:
        for token, head, label in zip(tokens, sentence.heads or (), sentence.labels or labels):
            heads[token.i] = tokens[head - 1].i - token.i if head else 0
            labels[token.i] = label if head else "ROOT"
    hashes = np.array([doc.vocab.strings.add(label) for label in labels], np.uint64)
    doc.from_array([HEAD, DEP], np.column_stack([np.array(heads).astype(np.uint64), hashes]))
