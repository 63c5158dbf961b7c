"""A Monte Carlo estimate, and its gradient, over more draws than fit in memory.

For `x ~ Gamma(a)`, the mean of `sqrt(x)` is `gamma(a + 1/2) / gamma(a)`. Four billion draws and
their gradients would take 64 GB; Dask holds a few chunks at a time. The draws are the same on any
cluster and in any chunks.

    python examples/monte_carlo.py [DRAWS]
"""

import sys

import dask
import numpy as np
import reparam.dask
from dask.distributed import Client
from reparam import special

SHAPE = 2.5


def estimate(draws: int, chunk: int = 4_000_000) -> tuple[float, float]:
    """The mean of `sqrt(x)`, and its derivative in the shape."""
    x, dx_da = reparam.dask.default_rng(1).standard_gamma(SHAPE, draws, grad=True, chunks=chunk)
    root = np.sqrt(x)
    return dask.compute(root.mean(), (dx_da / (2 * root)).mean())  # type: ignore[attr-defined]


def exact() -> tuple[float, float]:
    mean = special.gamma(SHAPE + 0.5) / special.gamma(SHAPE)
    return mean, mean * (special.digamma(SHAPE + 0.5) - special.digamma(SHAPE))


def main() -> None:
    draws = int(float(sys.argv[1])) if len(sys.argv) > 1 else 4_000_000_000
    with Client(dashboard_address=None):
        rows = zip(("mean", "derivative"), estimate(draws), exact())
    for label, estimated, true in rows:
        print(f"{label:12}{estimated:.7f}   exact {true:.7f}")


if __name__ == "__main__":
    main()
