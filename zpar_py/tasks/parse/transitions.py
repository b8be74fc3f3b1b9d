"""The transition systems that a parser can have, behind one set of names."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from zpar_py.engine.backends import twin
from zpar_py.engine.layout import Layout
from zpar_py.tasks.parse import presets, standard, standard_oracle
from zpar_py.tasks.parse import system as eager
from zpar_py.tasks.parse.narrator import EagerNarrator, ParseNarrator, StandardNarrator
from zpar_py.tasks.presets import Preset

Parser = eager.ArcEager | standard.ArcStandard


class Transitions(NamedTuple):
    make_layout: Callable[[Sequence[str], Sequence[str]], Layout]
    system: Callable[[Layout, str], Parser]  # for a backend
    oracle: Callable[[Sequence[int], Callable[[int, bool], int]], list[int]]
    presets: Mapping[str, Preset]
    narrator: type[ParseNarrator]
    builds_crossing_arcs: bool = False


def _eager(layout: Layout, backend: str) -> Parser:
    return twin(eager.ArcEager, backend)(layout)


def _standard(can_swap: bool, layout: Layout, backend: str) -> Parser:
    return twin(standard.ArcStandard, backend)(layout, can_swap)


_STANDARD = Transitions(
    standard.make_layout,
    partial(_standard, False),
    standard_oracle.oracle,
    presets.STANDARD,
    StandardNarrator,
)
TRANSITIONS = {
    "arc-eager": Transitions(eager.make_layout, _eager, eager.oracle, presets.EAGER, EagerNarrator),
    "arc-standard": _STANDARD,
    "swap": _STANDARD._replace(system=partial(_standard, True), builds_crossing_arcs=True),
}
