"""A parsed sentence as a list of words, which rules can join and change."""

from __future__ import annotations

from typing import NamedTuple

from zpar_py import Sentence

Entities = list[tuple[str, int, int]]


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    label: str

    def as_name(self, form: str) -> Word:
        return self._replace(form=form, lemma=form, upos="PROPN", xpos="NNP", feats="_")


def words_of(s: Sentence) -> list[Word]:
    columns = s.words, s.lemmas, s.upos, s.xpos, s.feats, s.heads, s.labels
    return list(map(Word, *(column or ["_"] * len(s) for column in columns)))


def sentence_of(words: list[Word], text: str | None, entities: Entities | None) -> Sentence:
    forms, lemmas, upos, xpos, feats, heads, labels = map(list, zip(*words))
    return Sentence(forms, upos, xpos, feats, heads, labels, text, lemmas=lemmas, entities=entities)


def top_of(words: list[Word], first: int, stop: int) -> Word | None:
    """The word of a span that has its head outside, if there is just one."""
    tops = [word for word in words[first:stop] if not first < word.head <= stop]
    return tops[0] if len(tops) == 1 else None


def with_one_word(
    words: list[Word], entities: Entities, first: int, stop: int, word: Word
) -> tuple[list[Word], Entities]:
    """The word takes the place of a span, in which no entity may begin or end."""
    n_lost = stop - first - 1
    return [
        w._replace(head=w.head if w.head <= first else max(w.head - stop, 0) + first + 1)
        for w in (*words[:first], word, *words[stop:])
    ], [(label, a - n_lost * (a > first), b - n_lost * (b > first)) for label, a, b in entities]
