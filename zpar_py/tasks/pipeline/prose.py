"""Copies of training text that teach the stages which find words and sentences.

They show what edited prose and Markdown have and a treebank may lack: emphasis, links, numbered
lists, a missing space, quoted questions, and sentences that end in an abbreviation.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from zpar_py.data.sentence import Sentence
from zpar_py.data.text.folding import BULLET
from zpar_py.data.text.tokens import split_words
from zpar_py.tasks.pipeline.variation import Token, Variation, is_terminal, sentence_of, tokens_in
from zpar_py.tasks.segment.abbreviations import is_abbreviation
from zpar_py.tasks.split.marks import marked
from zpar_py.tasks.split.passages import text_of

SHARE = 0.04  # of the sentences get a copy of each kind
N_ENDS = 6  # copies of a sentence that is cut short at an abbreviation
MAX_TAG = 6  # tokens that tell who spoke
_EMPHASIS = ["*", "*", "_", "_", "**", "**", "__", "`", "~~"]
_EXTENSIONS = split_words(
    "c cfg com conf cpp css csv doc docx exe gz h html io java jpg js json log md net org pdf php "
    "png py rb sh sql tex toml txt xlsx xml yaml yml zip"
)
_ROMAN_ONES = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_ROMAN = [ten + one for ten in ("", "x") for one in _ROMAN_ONES]
_CRIES = [*3 * [["?"], ["!"]], ["?", "!"], ["!", "!"], ["?", "?"]]
_CLOSING_QUOTES = set("\"”'’»")


class Prose(Variation):
    def __init__(self, corpus: list[Sentence]) -> None:
        super().__init__(corpus)
        self.original, self.sentences = corpus[0], list(map(tokens_in, corpus))
        self.finished = [s for s in self.sentences if len(s) > 2 and is_terminal(s[-1].form)]
        tokens = [token for sentence in self.sentences for token in sentence[:-1]]
        self.has_spaces = 3 * sum(token.has_space for token in tokens) >= len(tokens)
        self.counts = Counter(token.form for token in tokens)
        self.is_used &= bool(self.finished)

    def bullet(self, found: list[Token]) -> None:
        """A list's number. Its full stop stays on it only if the corpus mostly has it so."""
        if not self.is_spaced or not found[0].form.isalpha():
            return super().bullet(found)
        number = self.pick([self.number(), self.pick(_ROMAN), self.pick("abcdefgh")])
        number = number.upper() if self.happens(0.4) else number
        forms = self.pick([[BULLET], [number, "."], [number, "."], [number, ")"]])
        found[:0] = [self.mark(form, form is forms[-1]) for form in forms]

    def passage(self, *sentences: list[Token], gap: str = " ") -> Sentence:
        copies = [sentence_of(found, self.original) for found in sentences]
        return marked(copies, (gap * self.has_spaces).join(map(text_of, copies)), True)

    def any_finished(self) -> list[Token]:
        return list(self.pick(self.finished))

    def typing(self) -> Iterator[Sentence]:
        """Markup, lists, file names and missing spaces, in a script with spaces."""
        self.is_spaced = True
        for found in map(list, self.some(self.finished * self.has_spaces, 3 * SHARE)):
            self.pick([self.markup, self.markup, self.bullet, self.file_name])(found)
            yield self.passage(*self.pick([[found], [self.any_finished(), found]]))
        for found in self.some(self.finished * self.has_spaces, SHARE):
            following = self.any_finished()
            if found[-2].form.islower() and following[0].form[:2].istitle():
                yield self.passage(found, following, gap="")

    def file_name(self, found: list[Token]) -> None:
        place = self.pick(range(len(found)))
        if (stem := found[place].form).isalpha() and len(stem) > 2:
            form = f"{stem}.{self.pick(_EXTENSIONS)}"
            found[place] = found[place]._replace(
                form=form, words=[form], tags=found[place].tags[:1]
            )

    def markup(self, found: list[Token]) -> None:
        """Emphasis or a link, around a few words."""
        first = self.pick(range(len(found)))
        last = min(first + self.pick([0, 0, 1, 2]), len(found) - 1)
        if first and not found[first - 1].has_space:
            return
        if found[first].form.isalpha() and found[last].form.isalpha():
            opening = closing = [self.pick(_EMPHASIS)]
            if self.happens(0.2):
                address = f"https://example.com/{found[first].form}"
                opening, closing = self.pick([["["], ["!", "["]]), ["]", "(", address, ")"]
            ends = [self.mark(form, False) for form in closing]
            ends[-1] = ends[-1]._replace(has_space=found[last].has_space)
            found[last : last + 1] = [found[last]._replace(has_space=False), *ends]
            found[first:first] = [self.mark(form, False) for form in opening]

    def speech(self) -> Iterator[Sentence]:
        """A quoted question or cry: with who spoke after it, before it, or not at all."""
        tags = [
            found[i:]
            for found in self.finished
            for i in range(max(len(found) - MAX_TAG, 2), len(found) - 2)
            if found[i - 2].form == "," and found[i - 1].form in _CLOSING_QUOTES
        ]
        names = [
            token._replace(has_space=True)
            for found in self.finished
            for token in found[1:]
            if token.form.istitle() and token.form.isalpha() and not self.counts[token.form.lower()]
        ]
        for found in self.some(self.finished, SHARE * (1 if self.has_spaces else 2)):
            opening, closing = tuple(self.pick(['""', "“”"] if self.has_spaces else ["“”"]))
            said = self.start_of(found, self.pick([1, 2, 4, 8, len(found)]))
            ends = [self.mark(self.pick("??!"), False), self.mark(closing, self.has_spaces)]
            quoted = [self.mark(opening, False), *said, *ends]
            other = self.any_finished()
            speaker = self.start_of(other, self.pick([2, 3, 4]))
            if tags and self.happens(0.7):
                yield self.passage([*quoted, *self.pick(tags)])
                who, *rest = self.pick(tags)
                if names and who.form.islower() and len(who.form) < 5:  # a pronoun
                    yield self.passage([*quoted, self.pick(names), *rest])
            elif self.counts[lower := speaker[0].form.lower()]:
                first = speaker[0]._replace(form=lower, words=[lower])
                yield self.passage([*quoted, first, *speaker[1:], other[-1]])
            before = [*speaker, self.mark(":", self.has_spaces)]
            is_introduced = not self.has_spaces or self.happens(0.2)
            yield self.passage([*before * is_introduced, *quoted], self.any_finished())

    def questions_and_cries(self) -> Iterator[Sentence]:
        """Pairs of sentences, of which the first is one. An encyclopaedia has next to none."""
        for found in map(list, self.some(self.finished, 2 * SHARE)):
            marks = self.pick(_CRIES)
            marks = marks if self.happens(0.5) else ["".join(marks)]
            found[-1:] = [self.mark(mark, False, "!") for mark in marks]
            following = self.any_finished()
            short = self.start_of(following, self.pick([2, 4, len(following)]))
            yield self.passage(found, [*short, self.pick([following, found])[-1]])

    def numbered_ends(self) -> Iterator[Sentence]:
        """Sentences that are cut short at a number, which must not pass for that of a list."""
        for found in self.finished if self.is_used and self.has_spaces else ():
            places = [i for i in range(3, len(found) - 1) if found[i].form.isdecimal()]
            places = [self.pick(places)] if places else []
            places = [i for i in places if found[i - 1].form.isalpha()]
            for i in range(1, len(found) - 1):  # as in "Fig. 3"
                if found[i].form.isdecimal() and is_abbreviation(found[i - 1].form):
                    places += N_ENDS * [i]
            for last in places:
                ended = [*self.start_of(found, last + 1), self.mark(".", False)]
                yield self.passage(ended, self.any_finished())

    def start_of(self, found: list[Token], size: int) -> list[Token]:
        """Without the final mark, and with no space after it."""
        *others, last = found[: min(size, len(found) - 1)]
        return [*others, last._replace(has_space=False)]

    def abbreviated_ends(self) -> Iterator[Sentence]:
        """Sentences whose last full stop is an abbreviation's or a capital letter's, and the next.

        A title is never last, so only an abbreviation that can end a phrase is used.
        """
        plain, named = [], []
        for found in self.finished if self.is_used and self.has_spaces else ():
            first, second = (token.form for token in found[:2])
            if first[:2].istitle() and self.counts[first.lower()] > 1:
                plain.append(found)
            elif first.istitle() and first.isalpha() and second.islower():
                named.append(found)
        for found in self.sentences if plain else ():
            for i in range(2, len(found) - 1):
                form, following = found[i].form, found[i + 1].form
                ends_phrase = not (following[0].isdigit() or following[0].isupper())
                if is_abbreviation(form) and len(form) > 2 and form[0].isupper() and ends_phrase:
                    for _ in range(N_ENDS):
                        others = named if named and self.happens(0.4) else plain
                        yield self.passage(found[: i + 1], self.pick(others))
        for found in self.some(plain, SHARE):
            if found[-2].form.isalpha() and found[-2].form.islower():
                letter = self.mark(self.pick("ABCDEXYZ") + ".", False)
                last = found[-2]._replace(has_space=True)
                yield self.passage([*found[:-2], last, letter], self.pick(plain))
