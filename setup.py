"""Builds the compiled backend. Set ZPAR_PY_CHECKED=1 for a slow build that checks every access."""

import os
import sys
from functools import partial
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = bool(os.environ.get("ZPAR_PY_CHECKED"))
BUILD = "build/checked" if CHECKED else "build"
PACKAGE = Path("zpar_py")

flags = [] if sys.platform == "win32" else ["-O3", "-g0"]
if CHECKED:
    # Cython checks arrays, the sanitizer checks pointers, and the portable kernels get their turn.
    flags = ["-O0", "-g1", "-fsanitize=address", "-DZP_PORTABLE"]


def extension(name: str, source: Path) -> Extension:
    return Extension(
        name,
        [source.as_posix()],
        include_dirs=[str(PACKAGE)],
        depends=[header.as_posix() for header in PACKAGE.glob("*.h")],
        extra_compile_args=flags,
        extra_link_args=flags if CHECKED else [],
    )


engine = [
    extension(".".join(source.with_suffix("").parts), source)
    for source in sorted(PACKAGE.rglob("*.pyx"))
]
# A declaration file without a .pyx beside it gives the C types of the system with its name.
systems = [
    extension(f"zpar_py._compiled.{types.stem}", PACKAGE / "systems" / f"{types.stem}.py")
    for types in sorted(PACKAGE.glob("_compiled/*.pxd"))
    if not types.with_suffix(".pyx").exists()
]

translate = partial(
    cythonize,
    build_dir=f"{BUILD}/cython",
    compiler_directives={
        "language_level": 3,
        "annotation_typing": False,
        "infer_types": True,
        "cdivision": True,
        "wraparound": False,
        "boundscheck": CHECKED,
        "initializedcheck": CHECKED,
    },
)

setup(
    # Cython cannot tell when a system's declarations have changed, as they lie in another folder.
    ext_modules=translate(engine) + translate(systems, force=True),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
)
