"""Mends what a teacher cannot learn from Wikipedia: speech, idioms and everyday things."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from chinese_trees import Word, sentence_of, top_of, with_one_word, words_of
from chinese_words import WordLists
from zpar_py import Sentence

SETTLED = 0.95  # of a word's uses have the same features, for all to get them
LONGEST = 4  # characters of a word that is joined


class Conventions:
    def __init__(self, treebank: list[Sentence], lists: WordLists) -> None:
        self.xpos: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.feats: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.labels = {label for sentence in treebank for label in sentence.labels or ()}
        for word in (word for sentence in treebank for word in words_of(sentence)):
            self.xpos[word.form, word.upos][word.xpos] += 1
            self.xpos["", word.upos][word.xpos] += 1
            self.feats[word.form, word.upos][word.feats] += 1

        cut = {"".join(s.words[i : i + n]) for s in treebank for i in range(len(s)) for n in (2, 3)}
        affixes = {form for form, upos in self.feats if upos == "PART"}
        # The treebank sets an affix apart, as in 服务 员, and a surname too. Other nouns of the
        # dictionary are whole, and so are idioms and brands.
        nouns = {w for w in lists.nouns - lists.names if len(w) == 3 and w[0] not in affixes}
        doubled = {word for word in lists.glosses if len(word) == 3 and word[1] == word[2]}
        words = {word for word in nouns | lists.simple_names | doubled if len(word) > 2}
        whole = {word for word in words if word[-1] not in affixes} | lists.idioms | lists.brands
        self.whole_words = {word for word in whole - cut if 2 <= len(word) <= LONGEST}
        self.brands = lists.brands
        common = {form for (form, _), uses in self.feats.items() if uses.total() > 5}
        exclaimed = lists.glossed(r"interj|exclamation (of|expr|indic)|laughter|/[Ww]ow!")
        exclaimed = {word for word in exclaimed - common if len(word) <= 2}
        self.interjections = exclaimed | {w[0] * n for w in exclaimed for n in (2, 3, 4)}
        self.particles = lists.glossed(r"(final|modal) particle") - common

    def mend(self, sentence: Sentence) -> Sentence:
        """A model-labelled sentence, with whole words, settled features and the tags of speech."""
        words, entities = words_of(sentence), sentence.entities or []
        for first in reversed(range(len(words))):
            for stop in range(min(first + LONGEST, len(words)), first + 1, -1):
                is_whole = "".join(word.form for word in words[first:stop]) in self.whole_words
                inside = {edge for _, *edges in entities for edge in edges if first < edge < stop}
                if is_whole and not inside and (joined := self._joined(words, first, stop)):
                    words, entities = with_one_word(words, entities, first, stop, joined)
                    break
        is_edge = [True, *(word.upos == "PUNCT" for word in words), True]
        for i, word in enumerate(words):
            if word.form in self.interjections and is_edge[i] and is_edge[i + 2]:
                words[i] = _retagged(word, "INTJ", "discourse")
            elif word.form in self.particles and is_edge[i + 2] and not is_edge[i]:
                words[i] = _retagged(word, "PART", "discourse:sp")
            words[i] = words[i]._replace(feats=self._feats_of(words[i]))
        return _with_ascii_marks(sentence_of(words, sentence.text, entities))

    def with_particles(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Those of other treebanks that have an interjection or a final particle, as GSD's."""
        for sentence in sentences:
            words = words_of(sentence)
            if any(word.upos == "INTJ" or word.label == "discourse:sp" for word in words):
                words = list(map(self._as_in_treebank, words))
                if all(word.label in self.labels for word in words):
                    yield sentence_of(words, "".join(sentence.words), None)

    def _as_in_treebank(self, word: Word) -> Word:
        uses = self.xpos.get((word.form, word.upos)) or self.xpos.get(("", word.upos))
        is_spoken = word.label == "discourse:sp" and (word.form, word.upos) not in self.xpos
        xpos = "UH" if is_spoken or not uses else uses.most_common(1)[0][0]
        label = word.label if word.label in self.labels else word.label.partition(":")[0]
        word = word._replace(lemma=word.form, xpos=xpos, feats="_", label=label)
        return word._replace(feats=self._feats_of(word))

    def _feats_of(self, word: Word) -> str:
        if uses := self.feats.get((word.form, word.upos)):
            ((commonest, n),) = uses.most_common(1)
            if n >= SETTLED * uses.total():
                return commonest
        return word.feats

    def _joined(self, words: list[Word], first: int, stop: int) -> Word | None:
        if not (top := top_of(words, first, stop)):
            return None
        form = "".join(word.form for word in words[first:stop])
        if form in self.brands:
            return top.as_name(form)
        if top.upos == "PART":  # a suffix, which heads its noun
            top = top._replace(upos="NOUN", xpos="NN")
        return top._replace(form=form, lemma=form, feats="_")


def _with_ascii_marks(sentence: Sentence) -> Sentence:
    """After a Latin word, people often type "." for "。", which is then no abbreviation's."""
    words, text = sentence.words, sentence.text or ""
    for i in range(1, len(words)):
        is_latin = len(words[i - 1]) > 1 and words[i - 1].isascii() and words[i - 1].isalpha()
        if is_latin and words[i] in tuple("，。、！？") and len(text) % 3 and sentence.offsets:
            start, end = sentence.offsets[i]
            words[i] = mark = "...!?"[(len(text) + i) % 5]
            sentence.text = text = text[:start] + mark + text[end:]
            if sentence.lemmas and sentence.xpos:
                sentence.lemmas[i], sentence.xpos[i] = mark, "."
    return sentence


def _retagged(word: Word, upos: str, label: str) -> Word:
    return word._replace(upos=upos, xpos="UH", feats="_", label=label if word.head else word.label)
