"""Checks what a user's class declares, before anything is run."""

from __future__ import annotations

from zpar_py.data.layers import Layer, as_layer
from zpar_py.engine.system import System
from zpar_py.errors import InputError


def layers_predicted_by(system: type[System]) -> list[Layer]:
    if not (isinstance(system, type) and issubclass(system, System)):
        raise InputError(f"{system!r} is neither the name of a task nor a subclass of System")
    for name in ("LAYOUT", "TEMPLATES", "PREDICTS"):
        if not hasattr(system, name):
            raise InputError(f"{system.__name__} needs the class attribute {name}")
    for name in ("start", "legal", "apply", "finished", "oracle", "annotate"):
        if getattr(system, name) is getattr(System, name):
            raise InputError(f"{system.__name__} needs the method {name}")
    predicts = system.PREDICTS
    named = [predicts] if isinstance(predicts, str | Layer) else predicts
    return [as_layer(layer) for layer in named if layer != "compressed"]
