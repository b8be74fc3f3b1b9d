"""A sentence as users meet it. Inside, many of them make a `Batch`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import Any, Literal, NamedTuple, TypeVar, overload

from zpar_py.data.layers import ANNOTATION, BUILT_IN, NORMAL, TREE, Layer, as_layer
from zpar_py.data.text.tokens import WHITESPACE, Token, tokens_of, word_places
from zpar_py.data.trees.dependency import tree_fault
from zpar_py.data.trees.noun_chunks import noun_chunks
from zpar_py.data.trees.phrases import Node, is_tree
from zpar_py.data.views import Span, View, Word, shortened
from zpar_py.errors import InputError

T = TypeVar("T")

BLANK = "_"  # a tag or label that is not given, as in CoNLL

MAX_LINE_LENGTH = 2_000_000  # characters


class Source(NamedTuple):
    """Where a sentence was read, and what a writer of the same format must give back."""

    path: str
    line: int
    format: str
    pass_through: object = None  # belongs to the format: comments, other columns, a separator
    has_lone_tags: bool = False  # the format has one tag a word, and does not say of what kind
    unit: str = "line"  # what `line` counts
    # Where entities were marked on characters, the words are only stand-ins that carry them.
    words_are: Literal["words", "pieces", "characters"] = "words"


class WordRows:
    """The base of what a format passes through for each word, and so is void if those change."""


@dataclass(slots=True, repr=False)
class Sentence:
    """A sentence with as much annotation as is known; the rest is None.

    Iterating or indexing it gives a `Word`, and slicing it a `Span`.

    Attributes
    ----------
    words : list of str
        Empty for a blank line, and for raw text that no model has read yet.
    upos, xpos, feats : list of str or None
        One value a word, ``"_"`` where a word has none. A format with a single tag fills `xpos`.
    heads : list of int or None
        Counted from 1, with 0 for the root. None marks a word whose head is not given.
    labels : list of str or None
        The label of the arc into each word.
    text : str or None
        The raw text that the words come from.
    start : int
        Where `text` begins in the input that held it, such as a paragraph.
    multiwords : list of (int, int, str) or None
        Tokens that stand for several words: ``(first, stop, form)`` covers ``words[first:stop]``.
    tree : list of Node or None
        A phrase-structure tree or a CCG derivation, in post-order.
    categories : list of str or None
        Each word's CCG category.
    candidates : list of list of str or None
        The categories that each word may have, the likeliest first.
    kept : list of bool or None
        Whether a compression keeps each word.
    compressed : str or None
        The text of that compression.
    score : float or None
        The model's score, where `nbest` or `confidence` was asked for.
    confidence : list of float or None
        For each word, from 0 to 1: how sure the model is that all its annotation is right.
    nbest : list of Sentence or None
        Distinct analyses, best first. The first is this one.
    error : str or None
        Why the record that this empty sentence stands for was skipped.
    entities : list of (str, int, int) or None
        Named entities or chunks: ``(label, first, stop)`` covers ``words[first:stop]``. The list
        is empty if the sentence is known to have none.
    layers : dict of Layer to list, or None
        Annotation that has no field here, such as what your own system predicts. `get` and `set`
        reach it.
    lemmas : list of str or None
        Each word's dictionary form, ``"_"`` where it has none.
    relations : list of (str, int, int) or None
        ``(label, head, tail)`` joins ``entities[head]`` to ``entities[tail]``.
    """

    words: list[str]
    upos: list[str] | None = None
    xpos: list[str] | None = None
    feats: list[str] | None = None
    heads: list[int | None] | None = None
    labels: list[str] | None = None
    text: str | None = None
    start: int = 0
    multiwords: list[tuple[int, int, str]] | None = None
    tree: list[Node] | None = None
    categories: list[str] | None = None
    candidates: list[list[str]] | None = None
    kept: list[bool] | None = None
    compressed: str | None = None
    score: float | None = None
    confidence: list[float] | None = None
    nbest: list[Sentence] | None = None
    error: str | None = None
    entities: list[tuple[str, int, int]] | None = None
    layers: dict[Layer, Any] | None = None
    lemmas: list[str] | None = None
    relations: list[tuple[str, int, int]] | None = None
    _source: Source | None = field(default=None, compare=False)

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Word]:
        view = View(self)
        return (Word(view, index) for index in range(len(self.words)))

    @overload
    def __getitem__(self, index: int) -> Word: ...

    @overload
    def __getitem__(self, index: slice) -> Span: ...

    def __getitem__(self, index: int | slice) -> Word | Span:
        try:
            chosen = range(len(self.words))[index]
        except IndexError:
            raise IndexError(f"there is no word {index} among {len(self.words)}") from None
        except TypeError:
            raise TypeError(f"a sentence is indexed by a number, not by {index!r:.60}") from None
        if isinstance(chosen, int):
            return Word(View(self), chosen)
        if chosen.step != 1:
            raise ValueError("a span has no gaps, so its slice takes no step")
        return Span(View(self), chosen.start, chosen.stop)

    def __repr__(self) -> str:
        if self.error:
            return f"<Sentence skipped: {self.error}>"
        text = " ".join(map(str, self.words)) if self.text is None else self.text.strip(WHITESPACE)
        return f"<Sentence {shortened(text)!r}>"

    @property
    def ents(self) -> list[Span] | None:
        """The `entities` as spans, which know their text and offsets."""
        if self.entities is None:
            return None
        view = View(self)
        return [Span(view, first, stop, label) for label, first, stop in self.entities]

    @property
    def chunks(self) -> list[Span] | None:
        """The `noun_chunks` as spans."""
        view, chunks = View(self), self.noun_chunks
        return None if chunks is None else [Span(view, first, stop, "NP") for first, stop in chunks]

    @property
    def normalised(self) -> str | None:
        """The text with the formal spellings that ``normalise`` gives; None without those."""
        if (normal := self.get(NORMAL)) is None:
            return None
        if self.text is None:
            return " ".join(filter(None, normal))
        pieces, done = [], 0
        for word, formal, (start, end) in zip(self.words, normal, self.offsets or ()):
            if formal != word:  # an empty spelling lies in that of the word before
                gap = self.text[done : start - self.start]
                pieces += [gap if formal else gap.rstrip(WHITESPACE), formal]
                done = end - self.start
        return "".join(pieces) + self.text[done:]

    def get(self, layer: Layer | str) -> Any:
        """The annotation in a layer, built in or your own; None if the sentence has none."""
        name = layer if isinstance(layer, str) else layer.name
        if name in _LAYER_FIELDS:
            return getattr(self, name)
        return next(
            (values for added, values in (self.layers or {}).items() if added.name == name), None
        )

    def set(self, layer: Layer | str, values: Any) -> None:
        """Replace the annotation in a layer; None removes it. A new name makes a word layer."""
        name = layer if isinstance(layer, str) else layer.name
        if name in _LAYER_FIELDS:
            setattr(self, name, values)
            return
        # A new dictionary, as copies of the sentence share the old one.
        added = {other: old for other, old in (self.layers or {}).items() if other.name != name}
        if values is not None:
            added[as_layer(layer)] = values
        self.layers = added or None

    def to_dict(self) -> dict[str, list[Any]]:
        """A list for each kind of annotation, with a value a word, as a data frame takes them.

        The keys are ``words``, ``offsets``, ``confidence`` and the names of the layers. Spans,
        such as `entities`, come as IOB2 tags. Trees of phrases and links are left out.
        """
        columns = {"words": self.words, "offsets": self.offsets, "confidence": self.confidence}
        found: dict[str, list[Any]] = {k: [*v] for k, v in columns.items() if v is not None}
        for layer, values in layers_of(self):
            if layer.kind != "tree" and layer.kind != "link":
                found[layer.name] = [*values] if layer.kind == "word" else iob2(values, len(self))
        return found

    def _repr_html_(self) -> str | None:
        """How Jupyter shows it."""
        if not self.words:
            return None
        from zpar_py.data.trees.drawing import draw

        tags = self.categories or self.upos or self.tags
        tree = self.tree and checked_tree(self)
        return draw(self.words, tags, self.heads, self.labels, tree, self.kept, self.entities)

    @property
    def tags(self) -> list[str] | None:
        """The tags that a one-tag format shows: `xpos`, or else `upos`, or else `feats`."""
        for tags in (self.xpos, self.upos, self.feats):
            if tags and (tags[0] != BLANK or tags.count(BLANK) < len(tags)):
                return tags
        return self.xpos or self.upos or self.feats

    @property
    def noun_chunks(self) -> list[tuple[int, int]] | None:
        """The ``(first, stop)`` of each noun with its modifiers, as in *the old town hall*.

        Chunks never overlap. None without tags and a labelled tree.
        """
        tags = self.upos or self.xpos
        if not (tags and self.heads and self.labels):
            return None
        return noun_chunks(tags, self.heads, self.labels)

    @property
    def offsets(self) -> list[tuple[int, int]] | None:
        """Each word's ``(start, end)`` in the input, in code points; None without `text`.

        Words that do not spell their token (French "du" is "de le") each get the token's span.
        """
        if self.text is None:
            return None
        try:
            return word_places(self.words, self.multiwords, self.text, self.start)
        except LookupError as cause:
            raise InputError(f"{locate(self)}: {cause}") from None


Result = Sentence | list[Sentence]  # what a model makes of one input


FIELDS = [field.name for field in fields(Sentence)]
_LAYER_FIELDS = set(FIELDS) & BUILT_IN.keys()
_built_in = attrgetter(*(layer.name for layer in ANNOTATION))
all_fields = attrgetter(*FIELDS)


def layers_of(sentence: Sentence) -> list[tuple[Layer, Any]]:
    """Each layer of annotation that the sentence has, with its values."""
    found = [pair for pair in zip(ANNOTATION, _built_in(sentence)) if pair[1] is not None]
    return [*found, *sentence.layers.items()] if sentence.layers else found


def lacks_words(sentence: Sentence) -> bool:
    """Whether its file gave a text with entities, and left the words for a model to find."""
    return sentence._source is not None and sentence._source.words_are != "words"


def has_pieces(sentence: Sentence) -> bool:
    """Whether its words only stand in for real ones, in a text with spans over characters."""
    return sentence._source is not None and sentence._source.words_are == "pieces"


def check_layers(sentence: Sentence) -> None:
    """Check that each layer fits the words. Trees are checked where they are used."""
    if isinstance(sentence.words, str):
        raise InputError(f"a Sentence takes a list of words, not the text {sentence.words!r:.80}")
    n_words = len(sentence.words)
    for layer, values in layers_of(sentence):
        if layer.kind == "word":
            if len(values) != n_words:
                cause = f"{len(values)} {layer.name} for {n_words} words"
                raise InputError(f"{locate(sentence)}: {cause}")
        elif layer.kind != "tree" and (fault := triples_fault(sentence, layer, values)):
            raise InputError(f"{locate(sentence)}: {fault}")


def triples_fault(sentence: Sentence, layer: Layer, triples: Sequence[Any]) -> str | None:
    """What is wrong with the first span or link that does not fit the sentence."""
    size = len(sentence.get(layer.over) or ())
    for triple in triples:
        if not (isinstance(triple, tuple | list) and len(triple) == 3):
            return f"{triple!r} in {layer.name} must be a label and two numbers"
        _, a, b = triple
        if layer.kind == "span" and not 0 <= a < b <= size:
            return f"{triple!r} in {layer.name} must cover some of the {size} words"
        if layer.kind == "link" and not (0 <= a < size and 0 <= b < size):
            return f"{triple!r} in {layer.name} must join two of the {size} {layer.over}"
    return None


def check_tree(sentence: Sentence) -> None:
    """Check that the heads make no cycle, and stay inside the sentence."""
    if fault := tree_fault(sentence.heads or ()):
        raise InputError(f"{locate(sentence)}: {fault}")


def checked_tree(sentence: Sentence, layer: Layer = TREE) -> list[Node]:
    """The sentence's tree, once it has been shown to be one tree over its words."""
    nodes: list[Node] = sentence.get(layer) or []
    if not is_tree(nodes, len(sentence)):
        raise InputError(f"{locate(sentence)}: there is no phrase-structure tree over the words")
    return nodes


def sorted_spans(sentence: Sentence) -> list[tuple[str, int, int]]:
    """The sentence's entities from left to right, once they have been shown not to overlap."""
    spans = sorted(sentence.entities or (), key=itemgetter(1))
    for earlier, later in pairwise(spans):
        if later[1] < earlier[2]:
            raise InputError(f"{locate(sentence)}: the entities {earlier} and {later} overlap")
    return spans


def iob2(spans: Iterable[tuple[str, int, int]], n_words: int) -> list[str]:
    """A tag for each word: ``B-PER`` begins a span, ``I-PER`` is inside it, and ``O`` outside."""
    tags = ["O"] * n_words
    for label, first, stop in spans:
        ending = "" if label == BLANK else f"-{label}"
        tags[first:stop] = [f"B{ending}"] + [f"I{ending}"] * (stop - first - 1)
    return tags


def lemmas_of(sentence: Sentence) -> list[str]:
    """A word stands in for a lemma that is not given."""
    pairs = zip(sentence.words, sentence.lemmas or sentence.words)
    return [word if lemma == BLANK else lemma for word, lemma in pairs]


def copy(sentence: Sentence) -> Sentence:
    """A sentence that shares this one's annotation, but has no scores. Quicker than `replace`."""
    new = Sentence(*all_fields(sentence))
    new.score = new.confidence = new.nbest = None
    return new


def overwrite(sentence: Sentence, other: Sentence) -> None:
    """Make `sentence` equal to `other`, in place."""
    for name in Sentence.__slots__:
        setattr(sentence, name, getattr(other, name))


def stand_in(error: InputError, skipped: Sentence | None = None) -> Sentence:
    """What keeps the place of a record that is skipped."""
    return Sentence([], error=str(error), _source=skipped._source if skipped is not None else None)


def tokens(sentence: Sentence) -> Iterator[Token]:
    """The surface tokens: multi-word tokens, and every other word."""
    return tokens_of(sentence.words, sentence.multiwords)


def flatten(results: Iterable[Sentence | list[Sentence]]) -> Iterator[Sentence]:
    """The sentences of a model's results, in order."""
    for result in many(results):
        if isinstance(result, Sentence):
            yield result
            continue
        for item in many(result):
            if not isinstance(item, Sentence):
                advice = "save such records as JSON Lines, which zpar_py.read opens"
                raise InputError(f"expected sentences, found {result!r:.80}; {advice}")
            yield item


def many(items: Iterable[T]) -> Iterable[T]:
    """The same, once it is known to be no text, path or sentence, which would be taken apart."""
    if isinstance(items, str | bytes | os.PathLike):
        raise InputError(f"expected sentences, found {items!r:.80}; zpar_py.read opens a file")
    if isinstance(items, Sentence):
        raise InputError(f"expected sentences, found just {items!r}; put it in a list")
    return items


def locate(sentence: Sentence) -> str:
    """How an error message names a sentence: by file and line, or else by its first words."""
    if sentence._source is not None:
        return f"{sentence._source.path}, {sentence._source.unit} {sentence._source.line}"
    return f"the sentence {(' '.join(sentence.words[:8]) or sentence.text or '')[:60]!r}"
