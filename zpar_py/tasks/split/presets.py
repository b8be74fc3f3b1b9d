"""The templates and settings of the `split` stage, which are the same in every preset."""

from __future__ import annotations

from zpar_py.engine.settings import Search
from zpar_py.engine.templates import Templates
from zpar_py.tasks.presets import PRESET_NAMES, Preset, max_violation

TEMPLATES = Templates(
    words="w+w.space   w[-1]+w.space   w[-1].simple+w.simple   w[-2].simple+w[-1].simple"
    "   w.simple+w[1].simple   w.simple+w[1].space+w.space   w.edge",
    shapes="w[-1].shape+w.shape+w.space   w[-1].simple+w.shape+w.space   w[-1].shape+w.simple"
    "   w[-2].shape+w[-1].shape+w.shape+w[-1].space   w[-1].shape+w.shape+w[1].shape",
)


PRESETS = dict.fromkeys(PRESET_NAMES, Preset(TEMPLATES, Search(1), max_violation(8, 10)))
