"""Chooses, once, the fastest kernels that the processor can run. All give the same results."""

import os

from zpar_py.errors import BackendError


cdef extern from "simd/kernels.h":
    const Kernels* zp_avx512()
    const Kernels* zp_avx2()
    const Kernels* zp_neon()
    const Kernels* zp_portable()


cdef const Kernels* ALL[4]
ALL[:] = [zp_avx512(), zp_avx2(), zp_neon(), zp_portable()]
cdef const Kernels* chosen


cdef const Kernels* in_use() noexcept:
    return chosen


def available():
    """The names of the kernels that can run here, the fastest first."""
    return [ALL[i].name.decode() for i in range(4) if ALL[i] != NULL]


def name():
    return chosen.name.decode()


def use(wanted):
    """Give these kernels to the searches that are set up from now on."""
    global chosen
    for i in range(4):
        if ALL[i] != NULL and ALL[i].name.decode() == wanted:
            chosen = ALL[i]
            return
    raise BackendError(f"ZPAR_PY_KERNELS must be one of {', '.join(available())}, not {wanted!r}")


use(os.environ.get("ZPAR_PY_KERNELS") or available()[0])
