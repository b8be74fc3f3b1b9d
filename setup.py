"""Builds the compiled backend. Set ZPAR_PY_CHECKED=1 for a slow build that checks every access."""

import ast
import os
import re
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = bool(os.environ.get("ZPAR_PY_CHECKED"))
BUILD = "build/checked" if CHECKED else "build"
PACKAGE = Path("zpar_py")
HEADERS = PACKAGE / "engine" / "native"
TWINS = Path(BUILD, "twins")

flags = [] if sys.platform == "win32" else ["-O3", "-g0"]
if CHECKED:
    # Cython checks arrays, the sanitizer checks pointers, and the portable kernels get their turn.
    flags = ["-O0", "-g1", "-fsanitize=address", "-DZP_PORTABLE"]


def extension(source: Path, root: Path = Path()) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [(root / source).as_posix()],
        include_dirs=[str(HEADERS)],
        depends=[header.as_posix() for header in HEADERS.glob("*.h")],
        extra_compile_args=flags,
        extra_link_args=flags if CHECKED else [],
    )


def twin(source: Path) -> Extension:
    """Compile `system.py`, with the C types in `system.pxd`, to `_compiled_system` beside it.

    The twin's base class is the compiled one that the `.pxd` names, so its own import is left out.
    """
    types = source.with_suffix(".pxd").read_text("utf-8")
    bases = re.findall(r"^from zpar_py\S* cimport (\w+)", types, re.MULTILINE)
    lines = source.read_text("utf-8").split("\n")
    for node in ast.parse("\n".join(lines)).body:
        if isinstance(node, ast.ImportFrom) and any(alias.name in bases for alias in node.names):
            node.names = [alias for alias in node.names if alias.name not in bases]
            first, stop = node.lineno - 1, node.end_lineno
            lines[first:stop] = [""] * (stop - first)
            lines[first] = ast.unparse(node) if node.names else ""
    copy = source.with_stem(f"_compiled_{source.stem}")
    write_if_changed(TWINS / copy, "\n".join(lines))
    write_if_changed(TWINS / copy.with_suffix(".pxd"), types)
    return extension(copy, TWINS)


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text("utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


typed = [types.with_suffix(".py") for types in sorted(PACKAGE.rglob("*.pxd"))]
extensions = [extension(source) for source in sorted(PACKAGE.rglob("*.pyx"))]
extensions += [twin(source) for source in typed if source.exists()]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir=f"{BUILD}/cython",
        include_path=[".", str(TWINS)],
        compiler_directives={
            "language_level": 3,
            "annotation_typing": False,
            "infer_types": True,
            "cdivision": True,
            "wraparound": False,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
        },
    ),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
)
