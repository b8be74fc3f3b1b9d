"""Tasks tie a transition system to sentences: columns in, actions out, and back again."""

from zpar_py.tasks.base import Options, Task
from zpar_py.tasks.parse import Parse
from zpar_py.tasks.segment import Segment
from zpar_py.tasks.segtag import SegTag
from zpar_py.tasks.split import Split
from zpar_py.tasks.tag import Tag

__all__ = ["TASKS", "Options", "Parse", "SegTag", "Segment", "Split", "Tag", "Task"]

TASKS: dict[str, type[Task]] = {task.name: task for task in (Segment, Split, Tag, SegTag, Parse)}
