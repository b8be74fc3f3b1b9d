"""The templates and settings of each task under each preset.

The `paper` tables live beside their systems. The others were chosen on development data. A task
leaves out the sections that have nothing to read in its data; see `Task.unused_sections`.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from zpar_py.engine.settings import Learning, Search
from zpar_py.engine.templates import Templates
from zpar_py.tasks.base import Task
from zpar_py.tasks.ccg import system as ccg
from zpar_py.tasks.compress import system as compressor
from zpar_py.tasks.constituents import system as constituents
from zpar_py.tasks.order import system as orderer
from zpar_py.tasks.parse import system as arc_eager
from zpar_py.tasks.segment import system as segmenter
from zpar_py.tasks.segtag import system as joint
from zpar_py.tasks.tag import system as tagger

PRESET_NAMES = ("default", "paper", "fast")
SMALL_CORPUS = 70_000  # words; the presets that we chose give it twice the epochs


class Preset(NamedTuple):
    templates: Templates
    search: Search
    learning: Learning


def _learning(epochs: int, penalty: int, dropout: float = 0, threshold: float = 0) -> Learning:
    return Learning(epochs, "max-violation", 8, penalty, dropout, threshold)


# The segmenter is also the tokeniser of languages with spaces, where a word list helps less than
# the spaces and punctuation around a character.
_ANY_SEGMENTER = Templates(
    lexicon="SEP move: c.crosses   c.begins   c[-1].ends   c.crosses+c.begins+c[-1].ends"
    "   c.lengths+c[-1].lengths   c.simple+c.crosses   c[-1].simple+c.crosses"
    "   c.band2   c[-1].band2   c[-1].band2+c.band2   c[-2].band2+c[-1].band2"
    "   c[-2].band2+c[-1].band2+c.band2   c[-2].band3+c[-1].band3+c.band3"
    "   c[-1].band1+c.band1+c[-1].band2   len(w-1)+first(w-1).lengths"
    "   len(w-1)+first(w-1).band2+first(w-1).band3"
    "   c.listed1   c[-1].listed1   c[-1].listed1+c.listed1   c[-2].listed2+c.listed1"
    "   c.listed2   c[-1].listed2   c[-2].listed2   c[-1].listed3   c[-2].listed3",
    spaces="SEP move: c[-1].kind+c.kind   c[-1].kind+c.simple   c[-1].simple+c.kind"
    "   c[-2].simple+c[-1].simple+c.simple   c[-1].simple+c.simple+c[1].simple"
    "   c[-3].simple+c[-2].simple+c[-1].simple+c.simple"
    "   c.simple+c[1].simple+c[2].simple+c[3].simple"
    "   c[-1].simple+c.simple+c[1].boundary   c.simple+c[1].simple+c[2].boundary"
    "   c.simple+c[1].simple+c[2].simple+c[3].boundary"
    "   c[-1].boundary+c[-1].kind+c.simple+c[1].boundary"
    "   c[-1].kind+c.simple+c[1].kind+c[1].boundary"
    "   c[-2].kind+c[-1].simple+c.kind+c[-1].boundary"
    "   c.simple+c[1].kind+c[2].kind+c[3].kind+c[1].boundary"
    "   w-1+c+c[1].boundary   w-1+c+c[1]+c[2]   first(w-1).kind+c[-1].kind+c.simple+c[1].kind"
    "   len(w-1)+first(w-1).kind+c+c[1].kind+c[1].boundary",
)
SEGMENT_FAST = _ANY_SEGMENTER | Templates(
    window="SEP: c.simple   c[-2].simple+c[-1].simple   c[-1].simple+c.simple"
    "   c.simple+c[1].simple",
    kinds="SEP: c[-1].kind+c.kind+c[1].kind",
    words="SEP: w-1   w-1+c   last(w-1)+len(w-1)",
)
SEGMENT = _ANY_SEGMENTER | Templates(
    window="SEP: c[-2].simple   c[-1].simple   c.simple   c[1].simple"
    "   c[-2].simple+c[-1].simple   c[-1].simple+c.simple   c.simple+c[1].simple"
    "   c[-1].simple+c[1].simple   c[-2].simple+c.simple",
    kinds="SEP: c[-2].kind+c[-1].kind+c.kind+c[1].kind   c.repeat+c[1].repeat",
    words="SEP: w-1   w-2+w-1   w-1+c   last(w-2)+w-1   first(w-1)+last(w-1)   first(w-1)+c",
    lengths="SEP: first(w-1)+len(w-1)   last(w-1)+len(w-1)   c+len(w-1)"
    "   len(w-2)+w-1   w-2+len(w-1)",
    appended="APP: w-1+c   c+len(w-1)   single(w-1)+c+c[1]",
)

SPLIT = Templates(
    words="w+w.space   w[-1]+w.space   w[-1].simple+w.simple   w[-2].simple+w[-1].simple"
    "   w.simple+w[1].simple   w.simple+w[1].space+w.space   w.edge",
    shapes="w[-1].shape+w.shape+w.space   w[-1].simple+w.shape+w.space   w[-1].shape+w.simple"
    "   w[-2].shape+w[-1].shape+w.shape+w[-1].space   w[-1].shape+w.shape+w[1].shape",
)

TAG = Templates(
    words="w   w.simple   w[-1].simple   w[1].simple   w[-2].simple   w[2].simple"
    "   w.edge   w.shape+w.edge",
    pairs="w[-1].simple+w.simple   w.simple+w[1].simple",
    prefixes="w.begin1   w.begin2   w.begin3   w.begin4",
    suffixes="w.end1   w.end2   w.end3   w.end4   w.end5   w[-1].end3   w[1].end3   w[1].end2",
    shapes="w.shape   w[-1].shape+w.shape   w.shape+w[1].shape   w.shape+w.end2",
    tags="t-1   t-2+t-1   t-1+w.simple",
    columns="t0",
    lexicon="w.listed   w.listed+w.band   w[-1].listed+w.listed   w.listed+w[1].listed",
)

SEGTAG = (joint.PAPER | _ANY_SEGMENTER) | Templates(
    window="SEP move: c[-2]   c[-1]   c[1]   c[-2]+c[-1]   c+c[1]   c[-1]+c[1]   c[-2]+c"
    "   c[-2].kind+c[-1].kind+c.kind+c[1].kind   c.repeat+c[1].repeat",
    ahead="SEP action move: c[1]   c+c[1]   c[1]+c[2]   c+c[1]+c[2]   c[-1]+c"
    "   c.kind+c[1].kind+c[2].kind   c.match",
    lexicon_tags="SEP: c.listed1   c.listed2   c.listed3   c.listed4",
)

PARSE = {
    section: "action move: " + text.replace(".w", ".simple")
    for section, text in arc_eager.PAPER.items()
} | Templates(
    coarse="action move: S0.u+N0.u   S0.u+N0.u+d   S0.u+N0.u+N1.u   S0h.u+S0.u+N0.u",
    context="action move: S0.u+S0l.L+N0.u   S0.u+S0r.L+N0.u   S0.u+N0.u+N0l.L   S1.u+S0.u+N0.u"
    "   N0.u+N1.u+N2.u+N0[3].u   S0.L+S0.p+N0.p   S0.sl+S0.u+N0.u   S0.u+N0.u+N0.sl"
    "   S0.sr+S0.u+N0.u   N0[-1].p+N0.p+S0.p   S0.p+S0[1].p+N0.p   S0[-1].p+S0.p+N0.p",
    markers="action move: N0l.simple+N0.u+S0.simple   N0l.simple+N0.u+S0.u   N0.simple+N1.u"
    "   S0.end3+N0.u   N0.end3+S0.u",
    feats="action move: S0.f+S0.u   N0.f+N0.u   S0.f+N0.u   S0.u+N0.f   S0.f+N0.f",
)
PARSE_FAST = Templates(
    words="action move: S0.simple   S0.simple+S0.p   N0.simple   N0.simple+N0.p   N1.simple"
    "   S0.simple+N0.simple   S0.simple+N0.p   S0.p+N0.simple   S0h.simple",
    tags="action move: S0.p   N0.p   N1.p   N0.p+N1.p   N0.p+N1.p+N2.p   S0.p+N0.p   S0.p+N0.p+N1.p"
    "   S0.p+N0.p+d   S0h.p+S0.p+N0.p",
    dependents="action move: S0.L+S0.p+N0.p   S0.p+S0l.L+N0.p   S0.p+S0r.L+N0.p   S0.p+N0.p+N0l.L"
    "   N0l.simple   N0l.simple+N0.p+S0.p   S0l.simple+S0.p   S0.p+S0.sl   S0.p+S0.sr   N0.p+N0.sl",
    context="action move: S1.u+S0.u+N0.u   S0.u+N0.u+N0.sl   S0.sl+S0.u+N0.u",
    feats=PARSE["feats"],
)

CONSTITUENTS = {
    section: "action move: " + text.replace(".w", ".simple")
    for section, text in constituents.BASELINE.items()
} | Templates(
    edges="action move: S0.c+N0[-1].p+N0.p   S0.c+N0[-1].simple   S0.c+S1.c+N0[-1].p"
    "   S0.c+S0L.c+S0R.c   S1.c+S1L.c+S1R.c   S0.c+S0L.simple+S1.simple   S0.c+S0U.c+N0.p"
    "   S0.p   S1.p   N0.p   N0.simple   N1.p   S0.p+S0.c+N0.p   S0.p+S0.c+S1.c   S0.c+S1.p+S1.c",
    grandchildren="action move: S0.c+S0LL.c+S0LL.p   S0.c+S0RR.c+S0RR.p   S1.c+S1LL.c+S1LL.p"
    "   S1.c+S1RR.c+S1RR.p   S0.c+S0RL.simple   S1.c+S1RL.simple",
)

SUPERTAG = {
    section: TAG[section] for section in ("words", "pairs", "suffixes", "shapes")
} | Templates(
    tags="t-1   t-1+w.xpos",
    parts_of_speech="w.xpos   w[-1].xpos+w.xpos   w.xpos+w[1].xpos   w[-2].xpos   w[2].xpos"
    "   w[-1].xpos   w[1].xpos   w[-1].xpos+w.xpos+w[1].xpos   w.xpos+w[1].xpos+w[2].xpos"
    "   w[-2].xpos+w[-1].xpos+w.xpos   w.simple+w[1].xpos   w[-1].xpos+w.simple",
)
CCG = {section: text.replace(".w", ".simple") for section, text in ccg.PAPER.items()} | Templates(
    ranks="SHIFT: rank   rank+N0.p   rank+X   rank+S0.c",
    categories="+X: N0.p   N0.p+N1.p   N0[-1].p+N0.p",
    rules="S0.c   S0.c+S1.c   S0.c+N0.p   S2.c",
)

COMPRESS = compressor.PAPER | Templates(
    tree="w.depth+w.label   w.extent+w.label   w.branch+w.depth   w.branch+w.label+a(head)"
    "   w.head_label+w.label   w.head_xpos+w.label+a(head)   w.head_word+w.label   w.simple+w.label"
    "   w.extent+w.depth+a-1   w.shape+a-1   w.edge+w.simple",
    path="a-1+w.branch+w[-1].branch   a-1+w[-1].simple+w.label   a-1+w[-1].label+w.label"
    "   a-1+w.simple+w[1].label   a(head)+w.simple   a(head)+a-1+w.label   a(head)+w.head_word"
    "   k.xpos+w.xpos   k.label+w.label   k.simple+w.xpos   kept+a-1   kept+w.depth"
    "   kept+a(head)+w.label",
)

PRESETS = {
    "segment": {
        "paper": Preset(segmenter.PAPER, Search(16), Learning(epochs=12)),
        "default": Preset(SEGMENT, Search(4, 30, merge=True), _learning(24, 20, 0.25, 0.5)),
        "fast": Preset(SEGMENT_FAST, Search(2, 10, merge=True), _learning(12, 8, 0.1, 1)),
    },
    "split": dict.fromkeys(PRESET_NAMES, Preset(SPLIT, Search(1), _learning(8, 10))),
    "tag": {
        "paper": Preset(tagger.PAPER, Search(8), Learning(10, "max-violation")),
        "default": Preset(TAG, Search(4, 40, merge=True), _learning(12, 20, dropout=0.2)),
        "fast": Preset(TAG, Search(1), _learning(12, 20, dropout=0.2)),
    },
    "segtag": {
        "paper": Preset(joint.PAPER, Search(16), Learning(epochs=20)),
        "default": Preset(SEGTAG, Search(8, 50, merge=True), _learning(10, 20, threshold=0.5)),
        "fast": Preset(SEGTAG, Search(3, 40, merge=True), _learning(8, 16, threshold=1)),
    },
    "parse": {
        "paper": Preset(arc_eager.PAPER, Search(64), Learning(epochs=24)),
        "default": Preset(PARSE, Search(8), _learning(8, 20, threshold=1)),
        "fast": Preset(PARSE_FAST, Search(2), _learning(8, 12, threshold=1)),
    },
    "constituents": {
        "paper": Preset(constituents.PAPER, Search(16), Learning(epochs=20)),
        "default": Preset(CONSTITUENTS, Search(16, 300), _learning(10, 20, threshold=0.5)),
        "fast": Preset(CONSTITUENTS, Search(4), _learning(10, 20, threshold=1)),
    },
    "supertag": dict.fromkeys(PRESET_NAMES, Preset(SUPERTAG, Search(2), _learning(6, 10, 0.1))),
    "ccg": {
        "paper": Preset(ccg.PAPER, Search(16), Learning(epochs=20)),
        "default": Preset(CCG, Search(16, 100), _learning(8, 10, threshold=0.5)),
        "fast": Preset(CCG, Search(4), _learning(8, 10)),
    },
    "compress": {
        "paper": Preset(compressor.PAPER, Search(8), Learning(epochs=10)),
        "default": Preset(COMPRESS, Search(8), _learning(10, 10, 0.2)),
        "fast": Preset(COMPRESS, Search(2), _learning(10, 10, 0.2)),
    },
    "order": {
        "paper": Preset(orderer.PAPER, Search(64), Learning(epochs=10)),
        "default": Preset(orderer.PAPER, Search(16), _learning(4, 0, threshold=0.5)),
        "fast": Preset(orderer.PAPER, Search(4), _learning(4, 0, threshold=0.5)),
    },
    "custom": dict.fromkeys(PRESET_NAMES, Preset({}, Search(8), Learning(10, "max-violation"))),
}


def preset_of(task: Task[Any], name: str, n_words: int) -> Preset:
    """The preset, as it suits a task and the size of its training data."""
    templates, search, learning = PRESETS[task.name][name]
    if learning.batch_size > 1 and n_words < SMALL_CORPUS:
        learning = replace(learning, epochs=2 * learning.epochs)
    unused = task.unused_sections()
    used = {section: text for section, text in templates.items() if section not in unused}
    return Preset(used, search, learning)
