#!/usr/bin/env python3
"""Sorts NumPy arrays and torch tensors in place, through Ordo's C library.

usage: sort_tensors.py LIBORDO_C.SO [LOGITS.NPY]
"""

from __future__ import annotations

import atexit
import ctypes
import importlib.util
import sys
from typing import Any

import numpy

TYPES = ("int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64 "
         "complex64 complex128").split()  # in the order of ordo_type
ASCENDING, DESCENDING = 1, 2


class Array(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("type", ctypes.c_int), ("rank", ctypes.c_int),
                ("extents", ctypes.c_int64 * 8), ("strides", ctypes.c_int64 * 8)]


class Options(ctypes.Structure):
    _fields_ = [("direction", ctypes.c_int), ("index_base", ctypes.c_int),
                ("dimension", ctypes.c_int), ("key_bits", ctypes.c_int), ("blocks", ctypes.c_int),
                ("workspace", ctypes.c_void_p), ("workspace_bytes", ctypes.c_size_t),
                ("query", ctypes.c_void_p)]


def describe(array: Any) -> Array:
    """The ordo_array of a writable NumPy array or torch tensor."""
    name = str(array.dtype).removeprefix("torch.")
    if name not in TYPES or array.ndim > 8:
        raise ValueError(f"Ordo takes no array of {name} with {array.ndim} dimensions")
    if isinstance(array, numpy.ndarray):
        if not array.flags.writeable or any(each % array.itemsize for each in array.strides):
            raise ValueError("the array is read-only, or its strides are not whole items")
        data, strides = array.ctypes.data, [each // array.itemsize for each in array.strides]
    else:
        data, strides = array.data_ptr(), array.stride()
    return Array(data, TYPES.index(name) + 1, array.ndim, tuple(array.shape), tuple(strides))


class Ordo:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.library.ordo_last_error.restype = ctypes.c_char_p
        self.contexts: dict[int, ctypes.c_void_p] = {}  # by stream
        self.check(self.library.ordo_initialize(-1))
        atexit.register(self.close)

    def close(self) -> None:
        for context in self.contexts.values():
            self.check(self.library.ordo_context_destroy(context))
        self.check(self.library.ordo_finalize())

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.ordo_last_error().decode())

    def context_of(self, array: Any) -> ctypes.c_void_p:
        """The context on torch's current stream, for a tensor on a GPU."""
        is_on_gpu = getattr(array, "is_cuda", False)
        stream = sys.modules["torch"].cuda.current_stream().cuda_stream if is_on_gpu else 0
        if stream not in self.contexts:
            handle, made = ctypes.c_void_p(stream), ctypes.c_void_p()
            self.check(self.library.ordo_context_create(handle, ctypes.byref(made)))
            self.contexts[stream] = made
        return self.contexts[stream]

    def sort(self, keys: Any, indices: Any, axis: int = -1, descending: bool = False) -> None:
        """Sorts the keys stably, with NaNs last, and writes where each came from."""
        options = Options(DESCENDING if descending else ASCENDING,
                          dimension=range(keys.ndim)[axis] + 1)
        arguments = map(ctypes.byref, (describe(keys), describe(indices), options))
        self.check(self.library.ordo_sort_rows_with_indices(self.context_of(keys), *arguments))


def agrees_with_numpy(ordo: Ordo, keys: Any, axis: int) -> bool:
    order = numpy.argsort(keys, axis, kind="stable")
    expected = numpy.take_along_axis(keys, order, axis).tobytes()
    indices = numpy.empty(keys.shape, numpy.int32)
    ordo.sort(keys, indices, axis)
    return bool(keys.tobytes() == expected and numpy.array_equal(indices, order))


def agrees_with_torch(ordo: Ordo, logits: Any) -> bool:
    import torch
    with torch.cuda.stream(torch.cuda.Stream() if torch.cuda.is_available() else None):
        keys = torch.tensor(logits, device="cuda" if torch.cuda.is_available() else "cpu")
        expected = torch.sort(keys, descending=True, stable=True)
        indices = torch.empty_like(expected.indices)
        ordo.sort(keys, indices, descending=True)
        return bool(torch.equal(keys, expected.values) and torch.equal(indices, expected.indices))


def main(library: str, logits_file: str | None = None) -> int:
    ordo = Ordo(library)
    noise = numpy.random.default_rng(1).normal(size=(40, 3000)).round(2)
    logits = noise.astype(numpy.float32) if logits_file is None else numpy.load(logits_file)
    noise[::3, ::7] = numpy.nan
    results = {"rows": agrees_with_numpy(ordo, logits.copy(), 1),
               "strided columns with NaNs": agrees_with_numpy(ordo, noise[:, ::2], 0),
               "an empty array": agrees_with_numpy(ordo, numpy.empty((3, 0), numpy.int64), 1)}
    if importlib.util.find_spec("torch") is not None:
        results["a torch tensor"] = agrees_with_torch(ordo, logits)
    for name, is_right in results.items():
        print(f"{name}: {'right' if is_right else 'WRONG'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
