"""The whitespace of raw text, as the MISC column of CoNLL-U records it, with UDPipe's keys."""

from __future__ import annotations

from collections.abc import Iterable

from zpar_py.data.sentence import BLANK
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.lazy import lazy_pattern

NO_SPACE = "SpaceAfter=No"
BEFORE, INSIDE, AFTER = "SpacesBefore", "SpacesInToken", "SpacesAfter"
_LETTERS = {" ": "s", "\t": "t", "\r": "r", "\n": "n", "|": "p", "\\": "\\"}
_ESCAPES = str.maketrans(
    {space: f"\\u{ord(space):04X}" for space in WHITESPACE}
    | {character: f"\\{letter}" for character, letter in _LETTERS.items()}
)
_CHARACTERS = {letter: character for character, letter in _LETTERS.items()}
_ESCAPE = lazy_pattern(r"\\([strnp\\])|\\u([0-9a-cA-C][0-9a-fA-F]{3})")


def misc_of(after: str, before: str = "", inside: str = "") -> str:
    """For a token between this whitespace. `inside` is its text, if that is not its form."""
    values = {AFTER: after * (after != " "), BEFORE: before, INSIDE: inside}
    entries = [f"{key}={value.translate(_ESCAPES)}" for key, value in values.items() if value]
    return "|".join(entries if after else [NO_SPACE, *entries]) or BLANK


def text_of(tokens: Iterable[tuple[str, str]]) -> str:
    """The raw text of a sentence, from the form and the MISC of each token."""
    pieces: list[str] = []
    for form, misc in tokens:
        entries = misc.split("|")
        values = {key: _unescaped(value) for key, _, value in (e.partition("=") for e in entries)}
        inside = values.get(INSIDE, "")
        is_spelled = "".join(inside.split()) == "".join(form.split())
        # Treebanks have such slips as SpacesAfter=No, which must not become text.
        spaces = {key: value for key, value in values.items() if not value.strip(WHITESPACE)}
        pieces += [spaces.get(BEFORE, ""), inside if is_spelled else form]
        pieces.append(spaces.get(AFTER, "" if NO_SPACE in entries else " "))
    return "".join(pieces[:-1] if pieces[-1] == " " else pieces)


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda m: _CHARACTERS[m[1]] if m[1] else chr(int(m[2], 16)), value)
