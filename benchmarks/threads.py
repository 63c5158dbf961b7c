"""Time the main job on one thread and on two: `python benchmarks/threads.py`."""

import time
from collections.abc import Callable

import numpy as np
import reparam

SIZE = 4_000_000


def main() -> None:
    rng = reparam.random.default_rng(1)
    shapes = 10 ** rng.uniform(-1, 2, SIZE)
    x = rng.standard_gamma(shapes)
    jobs: dict[str, Callable[[], object]] = {
        "standard_gamma(2.5)": lambda: rng.standard_gamma(2.5, SIZE),
        "standard_gamma(0.3)": lambda: rng.standard_gamma(0.3, SIZE),
        "standard_gamma(array)": lambda: rng.standard_gamma(shapes),
        "gamma_sample_grad": lambda: reparam.special.gamma_sample_grad(shapes, x),
    }
    print("| | One thread | Two | Gain |\n|---|--:|--:|--:|")
    for label, job in jobs.items():
        best = [np.inf, np.inf]
        for turn in range(40):
            reparam.set_num_threads(1 + turn % 2)
            start = time.perf_counter()
            job()
            best[turn % 2] = min(best[turn % 2], (time.perf_counter() - start) / SIZE * 1e9)
        print(f"| `{label}` | {best[0]:.1f} | {best[1]:.1f} | {best[0] / best[1]:.2f}x |")


if __name__ == "__main__":
    main()
