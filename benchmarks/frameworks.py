"""Times gamma draws with their gradients against PyTorch's and JAX's own, on one thread.

python benchmarks/frameworks.py
"""

import os
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import jax
import numpy as np
import reparam
import reparam.jax.random
import reparam.torch.distributions
import torch


def compare(title: str, ours: Callable[[], Any], theirs: Callable[[], Any], rounds: int) -> None:
    """Prints the least time of each, taken alternately after a first call."""
    times = np.empty((rounds + 1, 2))
    for row, column in np.ndindex(times.shape):
        start = perf_counter()
        (ours, theirs)[column]()
        times[row, column] = perf_counter() - start
    mine, peer = times[1:].min(0) * 1e3
    print(f"{title:<36}{mine:>12.3f}{peer:>12.3f}{peer / mine:>10.2f}x", flush=True)


def shapes(size: int, dtype: str) -> Any:
    return np.geomspace(0.1, 100, size, dtype=dtype)[np.random.default_rng(1).permutation(size)]


def torch_step(law: Any, a: torch.Tensor, b: torch.Tensor) -> None:
    a.grad = b.grad = None
    law(a, b).rsample().sum().backward()


def jax_step(gamma: Any, a: jax.Array) -> Callable[[], Any]:
    gradient, key = jax.jit(jax.grad(lambda a, key: gamma(key, a).sum())), jax.random.key(1)
    return lambda: gradient(a, key).block_until_ready()


def main() -> None:
    if hasattr(os, "sched_setaffinity"):  # XLA has no setting for its threads.
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    reparam.set_num_threads(1)
    torch.set_num_threads(1)
    jax.config.update("jax_enable_x64", True)
    print(f"{reparam.instruction_set():<36}{'reparam, ms':>12}{'theirs, ms':>12}{'speed-up':>11}")
    for dtype in ("float32", "float64"):
        for size, rounds in [(10, 500), (1_000_000, 4)]:
            a, b = (torch.tensor(shapes(size, dtype), requires_grad=True) for _ in range(2))
            ours = partial(torch_step, reparam.torch.distributions.Gamma, a, b)
            theirs = partial(torch_step, torch.distributions.Gamma, a, b)
            compare(f"PyTorch, {dtype}, {size:,}", ours, theirs, rounds)
    for dtype in ("float32", "float64"):
        alpha = jax.numpy.asarray(shapes(100_000, dtype))
        steps = jax_step(reparam.jax.random.gamma, alpha), jax_step(jax.random.gamma, alpha)
        compare(f"JAX, {dtype}, 100,000", *steps, rounds=2)


if __name__ == "__main__":
    main()
