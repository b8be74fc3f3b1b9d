"""Tasks tie a transition system to sentences: columns in, actions out, and back again."""

from typing import Any

from zpar_py.tasks.base import Guide, Options, Task
from zpar_py.tasks.ccg.task import Ccg
from zpar_py.tasks.compress.task import Compress
from zpar_py.tasks.constituents.task import Constituents
from zpar_py.tasks.custom.task import Custom
from zpar_py.tasks.order.task import Order
from zpar_py.tasks.parse.task import Parse
from zpar_py.tasks.segment.task import Segment
from zpar_py.tasks.segtag.task import SegTag
from zpar_py.tasks.split.task import Split
from zpar_py.tasks.supertag.task import Supertag
from zpar_py.tasks.tag.task import Tag

__all__ = [
    "MODELS",
    "TASKS",
    "Custom",
    "Guide",
    "Options",
    "Parse",
    "SegTag",
    "Segment",
    "Split",
    "Supertag",
    "Tag",
    "Task",
]

TASKS: dict[str, Any] = {
    task.name: task
    for task in (
        Segment,
        Split,
        Tag,
        SegTag,
        Parse,
        Constituents,
        Supertag,
        Ccg,
        Compress,
        Order,
        Custom,
    )
}
# What a user can train, and its stages.
MODELS = {
    "segment": ("segment",),
    "tag": ("tag",),
    "segtag": ("segtag",),
    "parse": ("parse",),
    "pipeline": ("segment", "split", "tag", "parse"),
    "constituents": ("tag", "constituents"),
    "ccg": ("tag", "supertag", "ccg"),
    "compress": ("segment", "split", "tag", "parse", "compress"),
    "order": ("order",),
}
