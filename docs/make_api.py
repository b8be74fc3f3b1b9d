"""Writes api.md from the docstrings of the public names. A test checks that it is up to date."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import zpar_py

PAGE = Path(__file__).with_name("api.md")
OPENING = """# Python reference

All the public names, from their docstrings. [Spark](spark.md) and [spaCy](spacy.md) have their own
pages. Every other module is private, and may change. `python docs/make_api.py` writes this page.
"""
_SECTION = re.compile(r"^(\w+)\n-{3,}\n", re.MULTILINE)
_HEADINGS = {"Parameters": "Parameter", "Attributes": "Attribute"}


def public() -> Iterator[tuple[str, Any]]:
    """Each function and class, and after a class its methods and properties."""
    for name in sorted(zpar_py.__all__, key=lambda name: (name[0].isupper(), name)):
        yield name, (value := getattr(zpar_py, name))
        for member, own in vars(value).items() if inspect.isclass(value) else ():
            is_code = inspect.isroutine(own) or isinstance(own, property)
            if is_code and (member == "__call__" or not member.startswith("_")):
                yield (
                    f"{name}.{member}",
                    own if isinstance(own, property) else getattr(value, member),
                )


def parameters(function: Any) -> list[inspect.Parameter]:
    found = inspect.signature(function).parameters.values() if inspect.isfunction(function) else ()
    return [own.replace(annotation=own.empty) for own in found if own.name != "self"]


def page() -> str:
    parts = [OPENING]
    for name, value in public():
        parts.append(f"{'###' if '.' in name else '##'} `{name}`\n")
        if own := parameters(value):
            parts.append(f"`{name.rpartition('.')[2]}{inspect.Signature(own)}`\n")
        summary, *sections = _SECTION.split((inspect.getdoc(value) or "").replace("``", "`") + "\n")
        parts.append(summary.strip() + "\n")
        parts += map(_section, sections[::2], sections[1::2])
    return "\n".join(parts)


def _section(title: str, body: str) -> str:
    entries = re.findall(r"^(\S.*)\n((?:    .*\n)*)", body.replace("|", r"\|"), re.MULTILINE)
    rows = [(*head.partition(" : ")[::2], " ".join(text.split())) for head, text in entries]
    if title not in _HEADINGS:
        return "".join(f"{title} {kind}. {text}\n" for kind, _, text in rows)
    lines = (f"| `{name}` | {kind} | {text} |\n" for name, kind, text in rows)
    return f"| {_HEADINGS[title]} | Type | Meaning |\n|---|---|---|\n{''.join(lines)}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
