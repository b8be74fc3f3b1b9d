"""Where the words of a batch stand in its texts."""

from __future__ import annotations

from itertools import chain

import numpy as np

from zpar_py.data import layers
from zpar_py.data.arrays import Flags
from zpar_py.data.batch.record import Batch
from zpar_py.data.text.strings import Strings
from zpar_py.data.text.tokens import word_places
from zpar_py.errors import InputError


def places_in_text(batch: Batch, is_wanted: Flags) -> Strings:
    """`Batch.places`; or where the input gave the words, the places that a search finds.

    Only the flagged sentences are searched, and they must have a text.
    """
    if batch.places:
        return batch.places
    texts, spans = batch.texts, []
    given = zip(*map(batch.objects, (layers.WORDS, layers.MULTIWORDS, layers.TEXT)))
    for number, ((words, multiwords, text), start) in enumerate(zip(given, texts.starts.tolist())):
        try:
            if is_wanted[number]:
                spans += word_places(words, multiwords, text, start)
            else:
                spans += [(start, start)] * len(words)
        except LookupError as cause:
            raise InputError(f"{batch.locate(number)}: {cause}") from None
    edges = np.fromiter(chain.from_iterable(spans), np.int64)
    return Strings(texts.text, edges[::2].copy(), edges[1::2].copy())
