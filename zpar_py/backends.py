"""The two implementations of the engine, behind one set of names."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from zpar_py.errors import BackendError, InputError
from zpar_py.systems.base import System

if TYPE_CHECKING:  # the reference's classes describe their compiled twins too
    from zpar_py import reference

BACKENDS = ("cython", "numpy")


class Backend(NamedTuple):
    name: str
    Extractor: type[reference.Extractor]
    Table: type[reference.Table]
    Decoder: type[reference.Decoder]
    Learner: type[reference.Learner]
    Lockstep: type[reference.Lockstep]

    def twin(self, system: type[System], argument: object) -> System:
        """An instance of one of the classes in `zpar_py.systems`, as this backend runs it."""
        twin: Any = system
        if self.name == "cython":
            twin = _compiled(f"_compiled.{system.__module__.rpartition('.')[2]}", system.__name__)
        return cast(System, twin(argument))


def get_backend(name: str) -> Backend:
    if name == "numpy":
        from zpar_py import reference

        return Backend(name, *(getattr(reference, part) for part in Backend._fields[1:]))
    if name == "cython":
        return Backend(
            name,
            _compiled("_features", "Extractor"),
            _compiled("_weights", "Table"),
            _compiled("_decoder", "Decoder"),
            _compiled("_learner", "Learner"),
            _compiled("_lockstep", "Lockstep"),
        )
    raise InputError(f"unknown backend {name!r}; choose from {', '.join(BACKENDS)}")


def _compiled(module: str, name: str) -> Any:
    try:
        return getattr(import_module(f"zpar_py.{module}"), name)
    except ImportError as error:
        raise BackendError(
            f"the compiled extension is not built ({error}). Install the package with pip and use "
            "it from outside its source folder, or ask for the far slower numpy backend."
        ) from error
