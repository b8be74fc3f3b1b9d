"""From the words of a paragraph to sentences and multi-word tokens.

This is the tagger again. A word's tag says whether it starts a sentence, starts a token, or goes on
with the token before it, as "n't" does. A token whose words do not spell it, such as French "des",
is looked up in a table, and the tag also says whether that applies here.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zpar_py.data.arrays import bounds_of, lengths
from zpar_py.data.characters import Characters
from zpar_py.data.sentence import Sentence, tokens
from zpar_py.data.spelling import Words
from zpar_py.data.wordlists.lexicon import Lexicon
from zpar_py.tasks import surface
from zpar_py.tasks.base import Guide, Options, with_new
from zpar_py.tasks.tag.task import Tag

SENTENCE, TOKEN, PART = "sentence", "token", "part"
EXPANDS = "+"  # after one of those


class Split(Tag):
    name = "split"

    def __init__(
        self, lexicon: Lexicon | None, tags: list[list[str]], expansions: dict[str, list[str]]
    ) -> None:
        super().__init__(None, ["xpos"], tags)
        self.expansions = expansions
        self.columns = (*self.columns, "space")

    @classmethod
    def prepare(cls, corpus: list[Sentence], options: Options) -> tuple[Split, list[Sentence]]:
        """`corpus` holds paragraphs from `join`."""
        seen: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for paragraph in corpus:
            for form, words in zip(paragraph.words, paragraph.feats or ()):
                if words:
                    seen[form.lower()][tuple(words.lower().split("\t"))] += 1
        expansions = {form: list(seen[form].most_common(1)[0][0]) for form in sorted(seen)}
        tags = sorted({tag for paragraph in corpus for tag in paragraph.xpos or ()})
        return Split(None, [[tag] for tag in tags], expansions), corpus

    def extended(self, new: Any, examples: list[Sentence]) -> Split:
        return Split(None, with_new(self.tags, new.tags), self.expansions | new.expansions)

    def tables(self) -> dict[str, Any]:
        return {"tags": self.tags, "expansions": self.expansions}

    def describe(self) -> dict[str, Any]:
        return {"expansions": len(self.expansions)}

    def own_columns(
        self, sentences: list[Sentence], view: Words, names: Sequence[str]
    ) -> Mapping[str, ArrayLike]:
        text = Characters([sentence.text or "" for sentence in sentences])
        starts = bounds_of(lengths(chain.from_iterable(s.words for s in sentences)))[:-1]
        return {"space": np.minimum(text.boundary[starts], 1)}  # before the word

    def divide(self, paragraph: Sentence, at_sentences: bool, guide: Guide) -> list[Sentence]:
        """The sentences of a paragraph that this task has tagged. Their texts tile its text."""
        text = paragraph.text or ""
        sentences = [Sentence([], text=text, _source=paragraph._source)]
        end = token_start = 0
        can_grow, listed = False, guide.dictionary.tags if guide.dictionary else ()
        for word, tag in zip(paragraph.words, paragraph.xpos or ()):
            start = text.index(word, end)
            new_line = start > end and "\n" in text[end:start]
            if at_sentences and end and (new_line or tag.startswith(SENTENCE)):
                sentences[-1].text = text[sentences[-1].start : start]
                sentences.append(Sentence([], start=start, _source=paragraph._source))
                can_grow = False
            sentence, first = sentences[-1], len(sentences[-1].words)
            expands = tag.endswith(EXPANDS) and word not in listed
            words = self.expansions.get(word.lower()) if expands else None
            if words:
                sentence.words += _in_case_of(word, words)
                _add_multiword(sentence, first, word)
            else:
                sentence.words.append(word)
                if tag == PART and can_grow and start == end:
                    _add_multiword(sentence, first - 1, text[token_start : start + len(word)])
                else:
                    token_start = start
            end, can_grow = start + len(word), not words
        sentences[-1].text = text[sentences[-1].start :]
        for sentence in sentences:
            sentence.start += paragraph.start
        return sentences


def join(sentences: list[Sentence], text: str) -> Sentence:
    """A paragraph to learn from: the pieces of `sentences`, with their tags in `xpos`. In `feats`,
    a piece that expands has its words between tabs."""
    words, tags, expansions = [], [], []
    for sentence in sentences:
        token_at = {first: (stop, form) for first, stop, form in tokens(sentence)}
        for i, (index, piece) in enumerate(surface.pieces(sentence)):
            stop, form = token_at.get(index, (index + 1, piece))
            inside = sentence.words[index:stop]
            expands = piece == form and len(inside) > 1 and "".join(inside) != form
            tag = SENTENCE if i == 0 else TOKEN if index in token_at else PART
            words.append(piece)
            tags.append(tag + EXPANDS * expands)
            expansions.append("\t".join(inside) * expands)
    return Sentence(words, xpos=tags, feats=expansions, text=text, _source=sentences[0]._source)


def _add_multiword(sentence: Sentence, first: int, form: str) -> None:
    """Make a token of the words from `first` on, and of any token that `first` already ends."""
    multiwords = sentence.multiwords = sentence.multiwords or []
    if multiwords and multiwords[-1][1] > first:
        first = multiwords.pop()[0]
    multiwords.append((first, len(sentence.words), form))


def _in_case_of(token: str, words: list[str]) -> list[str]:
    if token.isupper() and len(token) > 1:
        return [word.upper() for word in words]
    return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words
