"""The plot of a run."""

from __future__ import annotations

import math
from collections import defaultdict
from pathlib import Path

from .runs import BadInput, Name, Run

Curves = dict[str, dict[int, float]]


def panels_of(run: Run, suite: str | None) -> dict[str, Curves]:
    """Nanoseconds per key by panel, curve and row length, where Ordo has several lengths."""
    panels: dict[str, Curves] = defaultdict(lambda: defaultdict(dict))
    for name, time in run.times.items():
        rows, _, length = name.shape.partition("x")
        if rows.isdigit() and length.isdigit() and suite in (None, name.suite):
            panel = Name(name.suite, name.operation, name.key, "", name.distribution, "right",
                         name.direction, "ordo")
            curve = name.contender + (", LayoutLeft" if name.layout == "left" else "")
            panels[" ".join(str(panel).split())][curve][int(length)] = (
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
            color = {"ordo": "black", "ordo, LayoutLeft": "navy", "copy": "gray"}.get(
                contender, f"C{contenders.index(contender)}")
            axes.plot(*zip(*sorted(points.items())), "--" if contender == "copy" else ".-",
                      label=contender, color=color,
                      linewidth=2.5 if contender.startswith("ordo") else 1)
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small", loc="upper center", bbox_to_anchor=(0.5, -0.16), ncol=3)
    try:
        figure.savefig(output, dpi=90)
    except (OSError, ValueError) as error:
        raise BadInput(f"{output}: {error}") from error
