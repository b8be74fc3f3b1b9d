"""A text as one HTML page, with its entities marked, and each sentence's tree a click away.

The page loads nothing and runs no script. This format is not read.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from zpar_py.data import layers
from zpar_py.data.mentions import outermost
from zpar_py.data.sentence import Sentence, check_layers
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.formats.format import Format

# Labels are drawn by the style sheet, so that they are no part of the text that a reader copies.
STYLE = """<style>
.zpar-text { font: 17px/1.9 system-ui, sans-serif; max-width: 46em; margin: auto; padding: 0 1em }
.zpar-text p { margin: .9em 0; white-space: pre-line; overflow-wrap: anywhere }
.zpar-text label { position: relative; white-space: normal; cursor: pointer; border-radius: .2em }
.zpar-text label:hover, .zpar-text label:has(:checked) { background: #8882 }
.zpar-text label:has(:focus-visible) { outline: 2px solid #1a63b7 }
.zpar-text input { position: absolute; opacity: 0; pointer-events: none }
.zpar-text mark { background: hsl(var(--hue) 85% 60% / .3); color: inherit; padding: .1em .25em;
  border-radius: .25em; -webkit-box-decoration-break: clone; box-decoration-break: clone }
.zpar-text mark::after { content: attr(data-label); font-size: .62em; font-weight: 700;
  margin-left: .45em; vertical-align: .15em; white-space: nowrap; opacity: .75 }
.zpar-text .tree { display: none; overflow-x: auto; margin: .4em 0; user-select: none;
  line-height: 0; background: #fff; color: #000; border: 1px solid #8884; border-radius: .4em }
.zpar-text label:has(:checked) + .tree { display: block }
.zpar-text .note { font-size: .8em; opacity: .65 }
</style>
"""
OPENING = (
    '<!DOCTYPE html>\n<html>\n<meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width">\n<title>Annotated text</title>\n'
    f'{STYLE}<div class="zpar-text">\n<p class="note">Click a sentence to see its analysis.</p>\n'
)
CLOSING = "</div>\n</html>\n"
MAX_IN_NOTEBOOK = 200  # sentences, as a notebook's file keeps every picture
_HUES = {"PER": 275, "LOC": 130, "ORG": 205, "DATE": 45, "TIME": 25, "MONEY": 350, "PERCENT": 320}


def fragment(sentences: Sequence[Sentence]) -> str:
    """For a notebook."""
    shown, n_more = paragraph(sentences[:MAX_IN_NOTEBOOK]), len(sentences) - MAX_IN_NOTEBOOK
    note = _note(f"and {n_more:,} more sentences") if n_more > 0 else ""
    return f'{STYLE}<div class="zpar-text">\n{shown}{note}</div>\n'


def paragraph(sentences: Sequence[Sentence]) -> str:
    """The sentences of one input."""
    if sentences and sentences[0].error:
        return _note(f"Skipped: {sentences[0].error}")
    pieces: list[str] = []
    previous_end = None
    for sentence in sentences:
        check_layers(sentence)
        if pieces and sentence.start != previous_end:
            pieces.append(" ")
        previous_end = None if sentence.text is None else sentence.start + len(sentence.text)
        pieces.append(_sentence(sentence))
    content = "".join(pieces).strip(WHITESPACE)
    return f'<p dir="auto">{content}</p>\n' if content else ""


def _sentence(sentence: Sentence) -> str:
    if not sentence.words:
        return _escaped(sentence.text or "")
    if sentence.text is None:
        sentence = replace(sentence, text=" ".join(sentence.words), multiwords=None)
    text = sentence.text or ""
    bare = text.rstrip(WHITESPACE)
    return (
        f'<label><input type="checkbox">{"".join(_marked(sentence, bare))}</label>'
        f'<span class="tree" dir="ltr">{sentence._repr_html_()}</span>{text[len(bare) :]}'
    )


def _marked(sentence: Sentence, text: str) -> Iterator[str]:
    """Of entities that overlap, only the picture shows the inner ones."""
    done, offsets = 0, (sentence.offsets if sentence.entities else None) or []
    for label, first, stop in outermost(sentence.entities or ()):
        start = max(offsets[first][0] - sentence.start, done)  # two may share a token
        end = offsets[stop - 1][1] - sentence.start
        hue = _HUES.get(label, zlib.crc32(label.encode(errors="replace")) % 360)
        yield _escaped(text[done:start])
        yield f'<mark data-label="{_escaped(label)}" style="--hue:{hue}">'
        yield f"{_escaped(text[start:end])}</mark>"
        done = end
    yield _escaped(text[done:])


def _note(text: str) -> str:
    return f'<p class="note">{_escaped(text)}</p>\n'


def _escaped(text: str) -> str:
    from html import escape  # slow to import, and seldom wanted

    return escape(text)


EXTENSIONS = (".html", ".htm")  # of outputs only: an input of such a name is refused
_DRAWN = (layers.UPOS, layers.XPOS, *layers.ARCS, layers.TREE, layers.CATEGORIES, layers.KEPT)
FORMAT = Format(
    "html",
    new_writer=lambda: paragraph,
    omits=None,
    also_shows=(*_DRAWN, layers.ENTITIES),
    frame=(OPENING, CLOSING),
)
