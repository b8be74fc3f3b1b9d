"""The FEATS column of Universal Dependencies: a bundle such as ``Case=Nom|Number=Sing``."""

from __future__ import annotations

from zpar_py.data.sentence import BLANK

# The features that the CoNLL 2018 shared task scored.
UNIVERSAL_FEATURES = frozenset(
    {"Abbr", "Foreign", "NumType", "Poss", "PronType", "Reflex"}
    | {"Animacy", "Case", "Definite", "Degree", "Gender", "Number"}
    | {"Aspect", "Evident", "Mood", "Person", "Polarity", "Polite", "Tense", "VerbForm", "Voice"}
)


def features_in(bundle: str) -> dict[str, str]:
    """Each feature, such as ``Case=Nom``, under its name."""
    return {part.partition("=")[0]: part for part in bundle.split("|") if part != BLANK}
