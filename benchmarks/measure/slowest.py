"""Searches the whole domain of each incomplete function for its slowest input."""

from functools import partial
from typing import Any

import numpy as np
from reparam import special

from .timing import Call, Options, Row, race, seconds

LEN = 2048
FINALISTS = 20
FUNCTIONS = {
    "gammainc": "a x",
    "gammainc_grad_a": "a x",
    "gammaincinv": "a p",
    "betainc": "a b x",
    "beta_sample_grad_a": "a b x",
    "betaincinv": "a b p",
}


def candidates(names: list[str], count: int) -> Any:
    """Rows of arguments. Each is ordinary or extreme, and `x` is often a quantile."""
    rng = np.random.default_rng(0)

    def any_of(*columns: Any) -> Any:
        return np.choose(rng.integers(len(columns), size=count), columns)

    def powers(low: float, high: float) -> Any:
        return 10 ** rng.uniform(low, high, count)

    shapes = [any_of(powers(-3, 4), powers(-20, 20), powers(-323, 308)) for _ in names[1:]]
    p = any_of(rng.random(count), powers(-30, 0), powers(-300, 0), 1 - powers(-16, 0))
    if names[-1] == "p":
        return np.column_stack([*shapes, p])
    if len(shapes) == 1:
        x = any_of(special.gammaincinv(*shapes, p), powers(-3, 3))
    else:
        x = any_of(special.betaincinv(*shapes, p), rng.random(count))
    return np.column_stack([*shapes, x])


def repeated(name: str, point: Any) -> Call:
    return partial(getattr(special, name), *(np.full(LEN, value) for value in point))


def measure(options: Options) -> list[Row]:
    count, rows = 300 if options.quick else 5000, []
    for name, arguments in FUNCTIONS.items():
        points = candidates(arguments.split(), count)
        # The lesser of two times, since an interruption would make a finalist of any input.
        first = [min(map(seconds, [repeated(name, point)] * 2)) for point in points]
        finalists = {str(k): repeated(name, points[k]) for k in np.argsort(first)[-FINALISTS:]}
        times = race(finalists, LEN, options.quick)
        worst = max(times, key=times.__getitem__)
        at = dict(zip(arguments.split(), points[int(worst)].tolist()))
        rows.append({"label": name, "inputs": count, "time": times[worst], "at": at})
    return rows
