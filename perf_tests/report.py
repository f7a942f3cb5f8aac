#!/usr/bin/env python3
"""Plots a run of ordo_bench, or compares two. Both read its --benchmark_out files."""

from __future__ import annotations

import argparse
import json
import math
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

FORMATS = ("1",)


class BadInput(Exception):
    """A file that cannot be used, and why."""


@dataclass(frozen=True, order=True)
class Name:
    """The parts of a benchmark's name."""

    suite: str
    operation: str
    key: str
    shape: str
    distribution: str
    layout: str
    direction: str
    contender: str

    def __str__(self) -> str:
        usual = ("random", "right", "ascending", "ordo")
        return " ".join(part for part in vars(self).values() if part not in usual)


@dataclass
class Run:
    """The times of a run in microseconds, and where it ran."""

    title: str
    times: dict[Name, float]


def parse_name(text: str) -> Name:
    """Drops what Google Benchmark appends. A contender may hold the slashes of a path."""
    parts = text.split("/iterations:")[0].split("/", 7)
    if len(parts) != 8:
        raise ValueError(f"'{text}' is not the name of a benchmark")
    return Name(*parts)


def read_run(path: Path) -> Run:
    """Repetitions of one benchmark give their median. Those without a time are left out."""
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise BadInput(f"{path}: it is not whole JSON: {error}") from error
    context = document.get("context") if isinstance(document, dict) else None
    if not isinstance(context, dict) or "ordo_bench_format" not in context:
        raise BadInput(f"{path}: ordo_bench did not write it")
    if context["ordo_bench_format"] not in FORMATS:
        raise BadInput(f"{path}: its format is {context['ordo_bench_format']}, "
                       f"but this script reads {', '.join(FORMATS)}")
    samples = defaultdict(list)
    try:
        for entry in document["benchmarks"]:
            if not entry.get("error_occurred") and entry.get("run_type") != "aggregate":
                if not 0 < entry["real_time"] < math.inf:
                    raise ValueError(f"{entry['name']} has the time {entry['real_time']}")
                samples[parse_name(entry["name"])].append(entry["real_time"])
        title = (f"{context['device']}, Ordo {context['ordo_version']}, "
                 f"Kokkos {context['kokkos_version']}")
    except KeyError as error:
        raise BadInput(f"{path}: it is damaged: {error} is missing") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise BadInput(f"{path}: it is damaged: {error}") from error
    return Run(title, {name: median(times) for name, times in samples.items()})


Curves = dict[str, dict[int, float]]


def panels_of(run: Run, suite: str | None) -> dict[str, Curves]:
    """Nanoseconds per key by panel, contender and row length, where Ordo has several lengths."""
    panels: dict[str, Curves] = defaultdict(lambda: defaultdict(dict))
    for name, time in run.times.items():
        rows, _, length = name.shape.partition("x")
        if rows.isdigit() and length.isdigit() and suite in (None, name.suite):
            panel = Name(name.suite, name.operation, name.key, "", name.distribution, name.layout,
                         name.direction, "ordo")
            panels[" ".join(str(panel).split())][name.contender][int(length)] = (
                1000 * time / (int(rows) * int(length)))
    return {title: curves for title, curves in panels.items()
            if any(c.startswith("ordo") and len(points) > 1 for c, points in curves.items())}


def plot(run: Run, suite: str | None, output: Path) -> None:
    """Draws time per key against row length: Ordo, each rival, and the copy as a floor."""
    panels = panels_of(run, suite)
    if not panels:
        raise BadInput("nothing to plot: no suite of the run has Ordo's times at two row lengths")
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise BadInput("plots need matplotlib (Debian: python3-matplotlib)") from error

    contenders = sorted({contender for curves in panels.values() for contender in curves})
    columns = min(len(panels), 2)
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(6 * columns, 4.8 * rows), layout="constrained")
    figure.suptitle(run.title)
    for number, (title, curves) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(rows, columns, number, title=title, xlabel="row length",
                                  ylabel="ns per key", yscale="log")
        axes.set_xscale("log", base=2)
        for contender, points in curves.items():
            color = {"ordo": "black", "copy": "gray"}.get(
                contender, f"C{contenders.index(contender)}")
            axes.plot(*zip(*sorted(points.items())), "--" if contender == "copy" else ".-",
                      label=contender, color=color, linewidth=2.5 if contender == "ordo" else 1)
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small", loc="upper center", bbox_to_anchor=(0.5, -0.16), ncol=3)
    try:
        figure.savefig(output, dpi=90)
    except (OSError, ValueError) as error:
        raise BadInput(f"{output}: {error}") from error


def compare(old: Run, new: Run, tolerance: float) -> bool:
    """Prints Ordo's times in both runs. Returns whether none is slower."""
    ours = [{n: t for n, t in run.times.items() if n.contender.startswith("ordo")}
            for run in (old, new)]
    shared = [name for name in ours[0] if name in ours[1]]
    if not shared:
        raise BadInput("the two runs have no case of Ordo's in common")
    width = max(len(str(name)) for name in shared)
    print(f"old: {old.title}\nnew: {new.title}")
    print(f"{'':{width}} {'old us':>10} {'new us':>10} {'new/old':>8}")
    ratios = [new.times[name] / old.times[name] for name in shared]
    for name, ratio in zip(shared, ratios):
        mark = " SLOWER" if ratio > 1 + tolerance else ""
        print(f"{name!s:{width}} {old.times[name]:10.1f} {new.times[name]:10.1f} "
              f"{ratio:8.2f}{mark}")
    slower = sum(ratio > 1 + tolerance for ratio in ratios)
    mean = math.exp(sum(map(math.log, ratios)) / len(ratios))
    print(f"geometric mean {mean:.2f}; {slower} of {len(shared)} slower by over {tolerance:.0%}; "
          f"{len(ours[0]) - len(shared)} only in the old run, "
          f"{len(ours[1]) - len(shared)} only in the new")
    return slower == 0


def main() -> int:
    """The status is 1 if a comparison finds a slower case, and 2 for bad input."""
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    plotting = commands.add_parser("plot", help="time per key against row length")
    plotting.add_argument("run", type=Path)
    plotting.add_argument("output", type=Path, help="a .png, .svg or .pdf file")
    plotting.add_argument("--suite", help="by default quick if the run has it, and else all")
    comparing = commands.add_parser("compare", help="Ordo's times in two runs")
    comparing.add_argument("old", type=Path)
    comparing.add_argument("new", type=Path)
    comparing.add_argument("--tolerance", type=float, default=5, help="in percent; 5 by default")
    arguments = parser.parse_args()
    try:
        if arguments.command == "compare":
            runs = read_run(arguments.old), read_run(arguments.new)
            return 0 if compare(*runs, arguments.tolerance / 100) else 1
        run = read_run(arguments.run)
        has_quick = any(name.suite == "quick" for name in run.times)
        plot(run, arguments.suite or ("quick" if has_quick else None), arguments.output)
        return 0
    except BadInput as error:
        print(f"report.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
