"""The templates and settings of each task under each preset."""

from __future__ import annotations

from typing import NamedTuple

from zpar_py.settings import Learning, Search
from zpar_py.systems import arc_eager, joint, segmenter, tagger
from zpar_py.templates import Templates

PRESET_NAMES = ("default", "paper", "fast")


class Preset(NamedTuple):
    templates: Templates
    search: Search
    learning: Learning


PRESETS = {
    "segment": {"paper": Preset(segmenter.PAPER, Search(16), Learning(epochs=12))},
    "tag": {"paper": Preset(tagger.PAPER, Search(8), Learning(10, "max-violation"))},
    "segtag": {"paper": Preset(joint.PAPER, Search(16), Learning(epochs=12))},
    "parse": {"paper": Preset(arc_eager.PAPER, Search(64), Learning(epochs=15))},
}
