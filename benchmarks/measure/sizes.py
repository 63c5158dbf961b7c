"""Time and extra memory as the array grows, and the gain from a second thread."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import reparam
from reparam import special

from .process import run
from .timing import Options, Row, seconds

# The inputs repeat with this period, so that making them needs no memory to speak of.
PERIOD = 10_000
RNG = reparam.random.default_rng(1)
JOBS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "standard_gamma(2.5)": lambda a, x, out: RNG.standard_gamma(2.5, out=out),
    "standard_gamma(0.3)": lambda a, x, out: RNG.standard_gamma(0.3, out=out),
    "standard_gamma(array)": lambda a, x, out: RNG.standard_gamma(a, out=out),
    "gamma_sample_grad": lambda a, x, out: special.gamma_sample_grad(a, x, out=out),
    "gammaln": lambda a, x, out: special.gammaln(a, out=out),
    "dirichlet(50 of 0.5)": lambda a, x, out: RNG.dirichlet([0.5] * 50, out=out.reshape(-1, 50)),
}


def resident(field: str) -> int:
    """Bytes of this process in memory: `VmRSS` now, or `VmHWM` at the most."""
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def row(label: str, sizes: list[int]) -> Row:
    rng = np.random.default_rng(0)
    shapes = 10 ** rng.uniform(-1, 2, PERIOD)
    arrays = [np.empty(sizes[-1]) for _ in range(3)]
    for array, period in zip(arrays, [shapes, rng.standard_gamma(shapes), np.ones(PERIOD)]):
        array.reshape(-1, PERIOD)[:] = period

    def nanoseconds(size: int, threads: int) -> float:
        reparam.set_num_threads(threads)
        return seconds(partial(JOBS[label], *(array[:size] for array in arrays))) / size * 1e9

    before, memory = resident("VmRSS"), []
    for size in sizes:
        nanoseconds(size, 2)
        memory.append(resident("VmHWM") - before)
    settings = [*((size, 1) for size in sizes), (sizes[1], 2)]
    turns = [[nanoseconds(*setting) for setting in settings] for _ in range(3)]
    *one, two = map(median, zip(*turns))
    return {"label": label, "sizes": sizes, "one": one, "two": two, "memory": memory}


def measure(options: Options) -> list[Row]:
    sizes = [10**power for power in ((5, 6, 7) if options.quick else (6, 7, 8))]
    # A fresh process for each job, since a peak of memory is never forgotten.
    return [run("sizes.row", 2, label, sizes) for label in JOBS]
