#!/usr/bin/env python3
"""Times torch.sort(stable=True) on a CUDA GPU by ordo_bench's method, and prints a line a case."""

from __future__ import annotations

import argparse
import re
import statistics
import sys

try:
    import torch
except ImportError:
    sys.exit("torch_rival.py: PyTorch is not installed")

KEY_TYPES = {"f32": torch.float32, "f64": torch.float64}
SWEEP_KEYS = 1 << 24
FLUSH_BYTES = 256 << 20
FULL_SAMPLES = 15
FEW_SAMPLES = 3
SLOW_MICROSECONDS = 20000
# Python launches slowly, so the GPU gets more to do before each call than in ordo_bench.
FLUSHES = 3


def sweep_shapes() -> list[tuple[int, int]]:
    """The shapes of ordo_bench's sweep."""
    powers = [1 << exponent for exponent in range(1, 20)]
    lengths = {1 << 20}.union(*({power, power + 1, (power + power // 2) | 1} for power in powers))
    return [((SWEEP_KEYS + length // 2) // length, length) for length in sorted(lengths)]


def parse_shapes(text: str) -> list[tuple[int, int]]:
    shapes = []
    for item in text.split(","):
        match = re.fullmatch(r"([1-9][0-9]*)x([1-9][0-9]*)", item)
        if match is None:
            raise argparse.ArgumentTypeError(f"'{item}' is not ROWSxLENGTH, such as 512x4096")
        shapes.append((int(match[1]), int(match[2])))
    return shapes


def parse_keys(text: str) -> list[str]:
    names = text.split(",")
    for name in names:
        if name not in KEY_TYPES:
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(KEY_TYPES)}")
    return names


def time_sort(keys: torch.Tensor, flush: torch.Tensor) -> tuple[list[float], bool]:
    """Returns the samples in microseconds, and whether the last output is the stable order."""
    # This also loads the kernels, and leaves their temporary memory in the allocator's cache.
    values, indices = torch.sort(keys, dim=-1, stable=True)
    indices.zero_()

    def sample(count: int) -> list[float]:
        events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(count)]
        for start, stop in events:
            for _ in range(FLUSHES):
                flush.fill_(1)
            start.record()
            torch.sort(keys, dim=-1, stable=True, out=(values, indices))
            stop.record()
        torch.cuda.synchronize()
        return [1000 * start.elapsed_time(stop) for start, stop in events]

    samples = sample(FEW_SAMPLES)
    if statistics.median(samples) <= SLOW_MICROSECONDS:
        samples += sample(FULL_SAMPLES - FEW_SAMPLES)

    rises = values[:, :-1] < values[:, 1:]
    stable_ties = (values[:, :-1] == values[:, 1:]) & (indices[:, :-1] < indices[:, 1:])
    is_right = torch.equal(keys.gather(1, indices), values) and bool((rises | stable_ties).all())
    return samples, is_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--shapes", type=parse_shapes, default=sweep_shapes(), help="default: those of the sweep"
    )
    parser.add_argument("--keys", type=parse_keys, default=list(KEY_TYPES), help="default: f32,f64")
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("torch_rival.py: PyTorch sees no CUDA GPU")

    torch.manual_seed(0)
    flush = torch.empty(FLUSH_BYTES // 4, dtype=torch.int32, device="cuda")
    print(f"torch {torch.__version__}, {torch.cuda.get_device_name()}, in us")
    all_right = True
    for key in arguments.keys:
        for rows, length in arguments.shapes:
            keys = torch.randn(rows, length, dtype=KEY_TYPES[key], device="cuda")
            samples, is_right = time_sort(keys, flush)
            all_right &= is_right
            name = f"argsort {key} {rows}x{length}"
            remark = "" if len(samples) == FULL_SAMPLES else f" ({len(samples)} samples)"
            remark += "" if is_right else " FAILED: wrong output"
            print(f"{name:36}{statistics.median(samples):8.1f}{remark}", flush=True)
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
