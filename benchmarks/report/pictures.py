"""The page's pictures."""

from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter
from PIL import Image

from ..measure.timing import Row
from .leads import groups, lead, libraries, mean_lead

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE = "#0072B2", "#E69F00"
MARKS = {
    "reparam": (BLUE, "o"),
    "NumPy, SciPy": ("#009E73", "s"),
    "PyTorch": ("#D55E00", "^"),
    "JAX": ("#CC79A7", "v"),
    "MKL": ("#444444", "x"),
}


def save(figure: Figure, path: Path) -> None:
    """With a palette, the file is a third of the size."""
    full = BytesIO()
    figure.savefig(full, dpi=110)
    small = Image.open(full).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    path.parent.mkdir(exist_ok=True)
    small.save(path, optimize=True)


def logarithmic(axes: Axes, labels: list[str], unit: str = "") -> None:
    """A logarithmic axis across, and a line for each label from the top down."""
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}" + unit))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#dddddd")
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "left"]].set_visible(False)


def leads(runs: dict[str, list[Row]], path: Path) -> None:
    """Each row's lead over its fastest peer, and each group's mean."""
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.subplots()
    for (title, rows), colour, shift in zip(runs.items(), (BLUE, ORANGE), (-0.17, 0.17)):
        members = list(groups(rows).values())
        places = np.arange(len(members)) + shift
        for place, group in zip(places, members):
            axes.plot([lead(row) for row in group], [place] * len(group), ".", color=colour, ms=5)
        means = [mean_lead(group) for group in members]
        axes.plot(means, places, "D", color=colour, mec="black", ms=7, label=title)
    logarithmic(axes, list(groups(rows)), "x")
    low, high = axes.get_xlim()
    ticks = [step * 10.0**power for power in range(-2, 4) for step in (1, 2, 5)]
    axes.set_xticks([tick for tick in ticks if low <= tick <= high])
    axes.axvline(1, color="black", linewidth=1)
    peers = ", ".join(libraries(rows)[1:])
    axes.set_title(f"reparam's lead over the fastest of {peers}")
    axes.set_xlabel("One thread. A dot is a function or sampler, and a diamond a geometric mean.")
    axes.legend(loc="upper right", frameon=False)
    save(figure, path)


def times(runs: dict[str, list[Row]], path: Path) -> None:
    """Every library's time in every row."""
    figure = Figure(figsize=(9, 11), layout="constrained")
    panels = figure.subplots(1, len(runs), sharex=True, sharey=True)
    for axes, (title, rows) in zip(panels, runs.items()):
        for name in libraries(rows):
            colour, marker = MARKS[name]
            values = [row["times"].get(name, np.nan) for row in rows]
            size, layer = (6, 3) if name == "reparam" else (4, 2)
            axes.plot(
                values, range(len(rows)), marker, color=colour, ms=size, zorder=layer, label=name
            )
        for end in np.cumsum([len(group) for group in groups(rows).values()])[:-1]:
            axes.axhline(end - 0.5, color="#999999", linewidth=0.7)
        logarithmic(axes, [row["label"] for row in rows])
        axes.grid(axis="y", color="#f0f0f0")
        axes.tick_params(labelsize=8, labeltop=True)
        axes.set(title=title, xlabel="Nanoseconds an element, on one thread")
    handles, names = panels[0].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside upper center", ncols=len(names), frameon=False)
    save(figure, path)
