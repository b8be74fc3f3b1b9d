"""Tasks tie a transition system to sentences: columns in, actions out, and back again."""

from typing import Any

from zpar_py.tasks.base import Guide, Options, Task
from zpar_py.tasks.parse import Parse
from zpar_py.tasks.segment import Segment
from zpar_py.tasks.segtag import SegTag
from zpar_py.tasks.split import Split
from zpar_py.tasks.tag import Tag

__all__ = [
    "MODELS",
    "TASKS",
    "Guide",
    "Options",
    "Parse",
    "SegTag",
    "Segment",
    "Split",
    "Tag",
    "Task",
]

TASKS: dict[str, Any] = {task.name: task for task in (Segment, Split, Tag, SegTag, Parse)}
# What a user can train, and its stages.
MODELS = {
    "segment": ("segment",),
    "tag": ("tag",),
    "segtag": ("segtag",),
    "parse": ("parse",),
    "pipeline": ("segment", "split", "tag", "parse"),
}
