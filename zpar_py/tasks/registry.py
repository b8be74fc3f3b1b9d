"""Every model that `train` knows, and through them every task."""

from __future__ import annotations

from zpar_py.tasks.ccg import task as ccg
from zpar_py.tasks.compress import task as compress
from zpar_py.tasks.constituents import task as constituents
from zpar_py.tasks.custom import task as custom
from zpar_py.tasks.entities import task as entities
from zpar_py.tasks.order import task as order
from zpar_py.tasks.parse import task as parse
from zpar_py.tasks.pipeline import recipe as pipeline
from zpar_py.tasks.recipe import Recipe
from zpar_py.tasks.segment import task as segment
from zpar_py.tasks.segtag import task as segtag
from zpar_py.tasks.tag import task as tag

_BUILT_IN = (segment, tag, segtag, parse, pipeline, constituents, ccg, compress, order, entities)

BUILT_IN_TASKS = [module.RECIPE.name for module in _BUILT_IN]
RECIPES: dict[str, Recipe] = {module.RECIPE.name: module.RECIPE for module in (*_BUILT_IN, custom)}
TASKS = {task.name: task for recipe in RECIPES.values() for task in recipe.stages}
