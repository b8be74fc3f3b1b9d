"""How `explain` words the joint model's search."""

from __future__ import annotations

from zpar_py.engine.layout import Layout
from zpar_py.engine.system import State
from zpar_py.tasks.segment.narrator import SegmentNarrator


class SegTagNarrator(SegmentNarrator):
    def __init__(self, layout: Layout, tokens: list[str], tags: list[list[str]]) -> None:
        super().__init__(layout, tokens)
        self.tags = tags

    def value(self, name: str, value: int, state: State) -> str:
        return "/".join(self.tags[value]) if "t-" in name else super().value(name, value, state)
