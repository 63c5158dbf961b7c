"""Gamma draws with their backward pass, beside PyTorch's and JAX's own."""

from functools import partial
from typing import Any

import jax
import numpy as np
import reparam.jax.random
import reparam.torch.distributions
import torch

from .timing import Call, Options, Row, race


def shapes(size: int, dtype: str) -> Any:
    return np.random.default_rng(1).permutation(np.geomspace(0.1, 100, size, dtype=dtype))


def torch_step(distributions: Any, size: int, dtype: str) -> Call:
    a, b = (torch.tensor(shapes(size, dtype), requires_grad=True) for _ in range(2))

    def step() -> None:
        a.grad = b.grad = None
        distributions.Gamma(a, b).rsample().sum().backward()

    step()
    return step


def jax_step(random: Any, size: int, dtype: str) -> Call:
    a, key = jax.numpy.asarray(shapes(size, dtype)), jax.random.key(1)
    gradient = jax.jit(jax.grad(lambda a, key: random.gamma(key, a, dtype=dtype).sum()))
    compiled = gradient.lower(a, key).compile()
    return lambda: compiled(a, key).block_until_ready()


def measure(options: Options) -> list[Row]:
    in_torch = torch_step, reparam.torch.distributions, torch.distributions
    in_jax = jax_step, reparam.jax.random, jax.random
    jobs = [
        ("`Gamma(a, b).rsample()` in PyTorch", 10, *in_torch),
        ("`Gamma(a, b).rsample()` in PyTorch", 1_000_000, *in_torch),
        ("`jit(grad(gamma))` in JAX", 100_000, *in_jax),
    ]
    rows = []
    for label, size, step, ours, theirs in jobs:
        for dtype in ("float64", "float32"):
            make = partial(step, size=size, dtype=dtype)
            times = race({"reparam": make(ours), "own": make(theirs)}, 1, options.quick, budget=1)
            rows.append({"label": label, "size": size, "dtype": dtype, "times": times})
    return rows
