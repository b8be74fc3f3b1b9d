"""What CoNLL-U says about the raw text of a batch: its tokens, and the whitespace between them."""

from __future__ import annotations

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags, Ints, places_of, sizes_of
from zpar_py.data.batch import Batch
from zpar_py.data.batch.columns import Labels, Multiwords, Vocabulary
from zpar_py.data.batch.places import places_in_text
from zpar_py.data.sentence import BLANK
from zpar_py.data.text import unicode
from zpar_py.data.text.strings import Strings, are_words
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.data.twins import for_backend
from zpar_py.formats.conll.spaces import NO_SPACE, misc_of


class Surface:
    """The tokens of the sentences that `is_new` flags. Each sentence has words.

    Arrays have a value for each word, and a token's is at its first word.

    Attributes
    ----------
    forms : Strings
        Empty for a word that is not the first of its token.
    misc : Labels
    is_spaced : array of bool
        Whether a space follows in ``# text``.
    """

    def __init__(self, batch: Batch, is_new: Flags, is_first: Flags) -> None:
        """`is_first` flags the first sentence of each input."""
        self.batch, self.is_first = batch, is_first
        self.has_text = batch.is_given(layers.TEXT) & is_new
        tokens = Multiwords.of(batch.columns.get(layers.MULTIWORDS), batch.bounds)
        if not is_new.all():
            wanted = is_new.take(batch.bounds.searchsorted(tokens.firsts, "right") - 1)
            tokens = Multiwords(tokens.forms.take(wanted), *(ends[wanted] for ends in tokens[1:]))
        self.multiwords = tokens
        edges = np.column_stack([tokens.firsts + 1, tokens.stops]).ravel()
        self.later, _ = places_of(edges, 2 * np.arange(len(tokens.firsts)))
        self.forms = self._forms()
        self.numbers = {BLANK: 0, NO_SPACE: 1}
        which = self._spacing() if self.has_text.any() else np.zeros(batch.bounds[-1], np.int64)
        self.misc = Labels(Vocabulary(list(self.numbers)), which)
        self.is_spaced = self.misc.where(lambda misc: not misc.startswith(NO_SPACE))
        self.is_spaced[self.later] = False
        self.is_spaced[self.token_of(batch.bounds[1:] - 1)] = False

    def _forms(self) -> Strings:
        words, (forms, firsts, _) = self.batch.words, self.multiwords
        if not len(firsts):
            return words
        starts, stops, shift = words.starts.copy(), words.stops.copy(), len(words.text)
        starts[firsts], stops[firsts] = forms.starts + shift, forms.stops + shift
        stops[self.later] = starts[self.later]
        return Strings(words.text + forms.text, starts, stops)

    def token_of(self, words: Ints) -> Ints:
        """The first word of the token that holds each of these."""
        _, firsts, stops = self.multiwords
        if not len(firsts):
            return words
        nearest = np.maximum(firsts.searchsorted(words, "right") - 1, 0)
        is_inside = (firsts.take(nearest) <= words) & (words < stops.take(nearest))
        return np.where(is_inside, firsts.take(nearest), words)

    def _spacing(self) -> Ints:
        """The number of each token's MISC. Only what is unusual is looked at one by one."""
        batch, (_, firsts, afters) = self.batch, self.multiwords
        texts, bounds = batch.texts, batch.bounds
        text, starts, stops = places_in_text(batch, self.has_text)
        stops, next_starts = stops.copy(), np.append(starts[1:], 0)
        next_starts[bounds[1:] - 1] = texts.stops
        stops[firsts], next_starts[firsts] = stops.take(afters - 1), next_starts.take(afters - 1)
        codes, sizes = unicode.codes_of(text), next_starts - stops
        which = (sizes == 0).astype(np.int64)
        is_odd = sizes > (codes.take(stops, mode="clip") == ord(" "))
        is_odd |= stops - starts != self.forms.stops - self.forms.starts
        if not for_backend(are_words, batch.backend)(batch.words):  # a break may replace a space
            is_odd |= ~batch.forms().where(str.isalnum)
        is_odd[bounds[:-1]] |= self.is_first & (texts.starts < starts.take(bounds[:-1]))

        # A line ends with a space, unless the next sentence goes on where this one stops.
        lasts, offsets = self.token_of(bounds[1:] - 1), batch.starts()
        lengths = texts.stops - texts.starts
        goes_on = np.zeros(batch.size, np.bool_)
        goes_on[:-1] = (offsets[1:] == (offsets + lengths)[:-1]) & (lengths[1:] > 0)
        goes_on[:-1] &= ~self.is_first[1:]
        which[lasts] &= goes_on
        is_odd[lasts[:-1]] |= goes_on[:-1] & (texts.starts < starts.take(bounds[:-1]))[1:]

        is_token = self.has_text.repeat(sizes_of(bounds))
        is_token[self.later] = False
        which *= is_token
        odd = np.flatnonzero(is_odd & is_token)
        gaps = Strings(text, stops, next_starts).take(odd).tolist()
        found = Strings(text, starts, stops).take(odd).tolist()
        which[odd] = self._unusual(odd, starts.take(odd), found, gaps, lasts, goes_on)
        return which

    def _unusual(
        self,
        tokens: Ints,
        starts: Ints,
        found: list[str],
        gaps: list[str],
        lasts: Ints,
        goes_on: Flags,
    ) -> list[int]:
        """Likewise for some tokens, from what the text has at each and after it."""
        texts, bounds = self.batch.texts, self.batch.bounds
        owners = (bounds.searchsorted(tokens, "right") - 1).tolist()
        # Given words may leave out some of the text.
        with_holes = {owner for owner, gap in zip(owners, gaps) if gap.strip(WHITESPACE)}
        numbers = []
        for word, start, form, spelled, gap, owner in zip(
            tokens.tolist(), starts.tolist(), self.forms.take(tokens).tolist(), found, gaps, owners
        ):
            before = ""
            if word == bounds[owner] and self.is_first[owner] and owner not in with_holes:
                before = texts.text[texts.starts[owner] : start]
            if word == lasts[owner] and goes_on[owner]:
                following = texts.text[texts.starts[owner + 1] : texts.stops[owner + 1]]
                gap += following.removesuffix(following.lstrip(WHITESPACE))
            elif word == lasts[owner]:
                gap = gap or " "
            misc = misc_of(
                " " if gap.strip(WHITESPACE) else gap,
                "" if before.strip(WHITESPACE) else before,
                "" if spelled == form else spelled,
            )
            numbers.append(self.numbers.setdefault(misc, len(self.numbers)))
        return numbers
