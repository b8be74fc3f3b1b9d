"""The model file: a NumPy `.npz` archive with a JSON header."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zpar_py.engine.packed import LINE, Packed
from zpar_py.engine.weights import Weights
from zpar_py.errors import BackendError, ModelError
from zpar_py.files import StrPath, atomic_write
from zpar_py.model.files import compressed_weights
from zpar_py.model.files.archive import Archive, Bytes, bytes_of, write_archive
from zpar_py.model.type_checks import check_type

MAGIC = "zpar_py"
VERSION = 4
_ARRAY = "$array"  # the one key of an object that stands for an array
_PACKED = ("buckets", "pool")


def write(path: StrPath, header: dict[str, Any], stages: Sequence[Packed]) -> None:
    arrays: dict[str, Bytes] = {}

    def set_aside(array: NDArray[Any]) -> dict[str, Any]:
        name = f"array.{len(arrays)}"
        arrays[name] = bytes_of(array)
        return {_ARRAY: [name, array.dtype.name, array.shape]}

    homes = [weights.n_homes for weights in stages]
    header = {"format": MAGIC, "version": VERSION, "homes": homes, **header}
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":"), default=set_aside)
    for number, weights in enumerate(stages):
        arrays |= {f"{number}.{name}": bytes_of(getattr(weights, name)) for name in _PACKED}
    encoded = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
    with atomic_write(path) as file:
        write_archive(file, {"header": encoded, **arrays}, plain=arrays)


def read(path: StrPath) -> tuple[dict[str, Any], list[Weights] | list[Packed]]:
    """The header in today's form, and each stage's weights, unchecked. Call it inside `reading`."""
    with open(path, "rb") as file:
        if file.read(4) != b"PK\x03\x04":
            raise ModelError("not a zpar_py model")
        archive = Archive(file)
        header = _header(archive)
        numbers, homes = range(len(header["stages"])), header.pop("homes")
        if homes is None:
            return header, [_compressed(archive, number) for number in numbers]
        return header, [_packed(archive, number, homes[number]) for number in numbers]


def _header(archive: Archive) -> dict[str, Any]:
    if "header" not in archive:
        raise ModelError("not a zpar_py model, or a damaged one")
    header = json.loads(archive.flat("header").tobytes(), object_hook=partial(_array_or, archive))
    if not isinstance(header, dict) or header.pop("format", None) != MAGIC:
        raise ModelError("not a zpar_py model")
    version = header.pop("version")
    if version in range(1, VERSION):
        from zpar_py.model.files.migrate import migrated  # which imports the tables of all tasks

        return migrated(header, archive)
    if version != VERSION:
        raise ModelError(
            f"the model has format version {version}, and this release "
            f"reads up to version {VERSION}. Upgrade to a newer zpar_py."
        )
    return header


def _array_or(archive: Archive, value: dict[str, Any]) -> Any:
    """A user's word or label may be `_ARRAY` too, but its value is never of this form."""
    match value.get(_ARRAY):
        case [str(name), str(kind), list(shape)]:
            return archive.array(name, kind, shape)
    return value


@contextmanager
def reading(path: StrPath) -> Iterator[None]:
    """Turn whatever a bad file makes zipfile, NumPy, JSON or our checks raise into one error."""
    try:
        yield
    except BackendError:
        raise
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise ModelError(f"{path}: cannot read the model: {error.strerror}") from None
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise ModelError(f"{path}: the model is truncated or damaged ({cause})") from error


def _compressed(archive: Archive, number: int) -> Weights:
    return compressed_weights.weights_of(lambda name: archive.read(f"{number}.{name}"))


def _packed(archive: Archive, number: int, n_homes: int) -> Packed:
    check_type(n_homes, int, "the number of homes")
    buckets, pool = (archive.flat(f"{number}.{name}").view("<u8") for name in _PACKED)
    return Packed(n_homes, buckets.reshape(-1, LINE), pool)
