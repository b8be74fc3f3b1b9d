"""The model file: a NumPy `.npz` archive with a JSON header. See docs/model-files.md."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from types import UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from zpar_py.engine.weights import Weights
from zpar_py.errors import BackendError, ModelError
from zpar_py.files import StrPath, atomic_write

MAGIC = "zpar_py"
FORMAT_VERSION = 1
_TYPES = {"float32": "<f4", "int64": "<i8"}
_ENTRIES = ("sizes", "actions", "values")


def write(path: StrPath, header: dict[str, Any], stages: Sequence[Weights]) -> None:
    header = {"format": MAGIC, "version": FORMAT_VERSION, **header}
    arrays: dict[str, NDArray[np.uint8]] = {}

    def set_aside(array: NDArray[Any]) -> list[Any]:
        name = f"array.{len(arrays)}"
        arrays[name] = array.astype(_TYPES[array.dtype.name]).ravel().view(np.uint8)
        return [name, array.dtype.name, array.shape]

    text = json.dumps(header, ensure_ascii=False, separators=(",", ":"), default=set_aside)
    arrays = {"header": np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8), **arrays}
    for number, weights in enumerate(stages):
        arrays[f"{number}.keys"] = _planes(np.diff(weights.keys, prepend=np.uint64(0)))
        for name in _ENTRIES:
            arrays[f"{number}.{name}"] = _planes(_zigzag(getattr(weights, name)))

    archive = io.BytesIO()  # seekable, so that the bytes are the same wherever they go
    with zipfile.ZipFile(archive, "w") as members:
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")  # dated 1980, whenever it is written
            member.create_system, member.compress_type = 3, zipfile.ZIP_DEFLATED
            content = io.BytesIO()
            np.save(content, array)
            members.writestr(member, content.getvalue())
    with atomic_write(path) as file:
        file.write(archive.getbuffer())


def read(path: StrPath) -> tuple[dict[str, Any], list[Weights]]:
    """The header, and each stage's weights, still unchecked. Call it inside `reading`."""
    with open(path, "rb") as file:
        if file.read(4) != b"PK\x03\x04":
            raise ModelError("not a zpar_py model")
        with zipfile.ZipFile(file) as members:
            if "header.npy" not in members.namelist():
                raise ModelError("not a zpar_py model, or a damaged one")
            header = json.loads(_array(members, "header").tobytes())
            if not isinstance(header, dict) or header.get("format") != MAGIC:
                raise ModelError("not a zpar_py model")
            if header["version"] != FORMAT_VERSION:
                raise ModelError(
                    f"the model has format version {header['version']}, and this release "
                    f"reads version {FORMAT_VERSION}. Upgrade to a newer zpar_py."
                )
            for stage in header["stages"]:
                if "network" in stage:
                    arrays = stage["network"]["arrays"]
                    arrays.update({name: _taken_up(members, *arrays[name]) for name in arrays})
            return header, [_weights(members, number) for number in range(len(header["stages"]))]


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


def check_type(value: Any, hint: Any, name: str) -> None:
    """Raise ValueError unless a value from the header is of the type that an annotation gives."""
    if not _are([value], hint):
        raise ValueError(f"{name} has a value of the wrong type")


def _are(values: list[Any], hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):  # which is only ever a type or None
        return _are([value for value in values if value is not None], arguments[0])
    kind = dict if origin is dict else list if origin else hint
    if not set(map(type, values)) <= {kind}:
        return False
    inner = map(dict.values, values) if kind is dict else values
    return not origin or _are(list(chain.from_iterable(inner)), arguments[-1])


def _array(members: zipfile.ZipFile, name: str) -> NDArray[np.uint8]:
    # Reading a member whole makes zipfile test its checksum.
    array: NDArray[np.uint8] = np.load(io.BytesIO(members.read(f"{name}.npy")), allow_pickle=False)
    if array.dtype != np.uint8:
        raise ValueError(f"{name} does not hold bytes")
    return array


def _taken_up(members: zipfile.ZipFile, name: str, kind: str, shape: list[int]) -> NDArray[Any]:
    return _array(members, name).view(_TYPES[kind]).astype(kind).reshape(shape)


def _weights(members: zipfile.ZipFile, number: int) -> Weights:
    keys = np.cumsum(_from_planes(_array(members, f"{number}.keys"), 8), dtype=np.uint64)
    zigzags = (_from_planes(_array(members, f"{number}.{name}"), 4) for name in _ENTRIES)
    return Weights(keys, *(((z >> 1) ^ -(z & 1)).view(np.int32) for z in zigzags))


def _zigzag(numbers: NDArray[np.int32]) -> NDArray[np.uint32]:
    """0, -1, 1, -2 as 0, 1, 2, 3, so that small numbers have no high bytes."""
    return ((numbers << 1) ^ (numbers >> 31)).view(np.uint32)


def _planes(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """A row for each byte in use, lowest first. Like bytes then lie together, and compress."""
    n_bytes = max(1, (int(numbers.max(initial=0)).bit_length() + 7) // 8)
    return np.array([(numbers >> 8 * byte).astype(np.uint8) for byte in range(n_bytes)])


def _from_planes(planes: NDArray[np.uint8], width: int) -> NDArray[Any]:
    n_bytes, size = planes.shape
    if not 1 <= n_bytes <= width:
        raise ValueError("an array has the wrong shape")
    numbers = np.zeros((size, width), np.uint8)
    for byte, plane in enumerate(planes):
        numbers[:, byte] = plane
    return numbers.view(f"<u{width}").ravel()
