"""Tables in Markdown, and their places in the docs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median

Row = Sequence[str]
DOCS = Path(__file__).parents[1] / "docs"


def table(rows: Iterable[Row]) -> str:
    header, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *body])


def spread(values: Sequence[float], style: str) -> str:
    """The median, then the least and the greatest."""
    return f"{median(values):{style}} ({min(values):{style}} to {max(values):{style}})"


def publish(name: str, text: str) -> None:
    """Replace the table that follows the comment ``<!-- name -->`` in the docs."""
    for page in DOCS.glob("*.md"):
        place = re.compile(rf"(?<=<!-- {name} -->\n)(?:\|.*\n)*")
        page.write_text(place.sub(lambda _: text, page.read_text("utf-8")), "utf-8")
