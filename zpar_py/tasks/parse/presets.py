"""The templates and settings of the dependency parser."""

from __future__ import annotations

from zpar_py.engine.settings import Learning, Search
from zpar_py.engine.templates import Templates
from zpar_py.tasks.parse import system
from zpar_py.tasks.presets import Preset, max_violation

DEFAULT = {
    section: "action move: " + text.replace(".w", ".simple")
    for section, text in system.PAPER.items()
} | Templates(
    coarse="action move: S0.u+N0.u   S0.u+N0.u+d   S0.u+N0.u+N1.u   S0h.u+S0.u+N0.u",
    context="action move: S0.u+S0l.L+N0.u   S0.u+S0r.L+N0.u   S0.u+N0.u+N0l.L   S1.u+S0.u+N0.u"
    "   N0.u+N1.u+N2.u+N0[3].u   S0.L+S0.p+N0.p   S0.sl+S0.u+N0.u   S0.u+N0.u+N0.sl"
    "   S0.sr+S0.u+N0.u   N0[-1].p+N0.p+S0.p   S0.p+S0[1].p+N0.p   S0[-1].p+S0.p+N0.p",
    markers="action move: N0l.simple+N0.u+S0.simple   N0l.simple+N0.u+S0.u   N0.simple+N1.u"
    "   S0.end3+N0.u   N0.end3+S0.u",
    feats="action move: S0.f+S0.u   N0.f+N0.u   S0.f+N0.u   S0.u+N0.f   S0.f+N0.f",
)

FAST = Templates(
    words="action move: S0.simple   S0.simple+S0.p   N0.simple   N0.simple+N0.p   N1.simple"
    "   S0.simple+N0.simple   S0.simple+N0.p   S0.p+N0.simple   S0h.simple",
    tags="action move: S0.p   N0.p   N1.p   N0.p+N1.p   N0.p+N1.p+N2.p   S0.p+N0.p   S0.p+N0.p+N1.p"
    "   S0.p+N0.p+d   S0h.p+S0.p+N0.p",
    dependents="action move: S0.L+S0.p+N0.p   S0.p+S0l.L+N0.p   S0.p+S0r.L+N0.p   S0.p+N0.p+N0l.L"
    "   N0l.simple   N0l.simple+N0.p+S0.p   S0l.simple+S0.p   S0.p+S0.sl   S0.p+S0.sr   N0.p+N0.sl",
    context="action move: S1.u+S0.u+N0.u   S0.u+N0.u+N0.sl   S0.sl+S0.u+N0.u",
    feats=DEFAULT["feats"],
)


PRESETS = {
    "paper": Preset(system.PAPER, Search(64), Learning(epochs=24)),
    "default": Preset(DEFAULT, Search(8), max_violation(8, 20, threshold=1)),
    "fast": Preset(FAST, Search(2), max_violation(8, 12, threshold=1)),
}
