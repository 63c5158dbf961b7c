"""A law's `log_prob`, summed, with its gradient in every parameter, beside the framework's own."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import jax
import numpy as np
import numpyro.distributions
import reparam.numpyro
import reparam.torch.distributions
import torch

from .timing import Call, Options, Row, race

Case = tuple[dict[str, Any], Any]


def case(law: str, size: int, dtype: str) -> Case:
    """Parameters, and values drawn from them. The third law is a table that is mostly zeros."""
    rng = np.random.default_rng(1)
    (a, b), logits = np.exp(rng.uniform(np.log(0.3), np.log(30), (2, size))), rng.normal(size=size)
    mean = (a / 20).reshape(-1, min(size // 5, 1000))
    r = b[: mean.shape[1]]
    parameters, x = {
        "Gamma": ({"concentration": a, "rate": b}, rng.gamma(a, 1 / b).clip(1e-20)),
        "NegativeBinomial": (
            {"total_count": a, "logits": logits},
            rng.negative_binomial(a, 1 / (1 + np.exp(logits))),
        ),
        "NegativeBinomial2": (
            {"mean": mean, "concentration": r},
            rng.negative_binomial(r, r / (r + mean)),
        ),
    }[law]
    return {name: value.astype(dtype) for name, value in parameters.items()}, x.astype(dtype)


def textbook(k: Any, mean: Any, concentration: Any) -> Any:
    """PyTorch has no class for the negative binomial by its mean."""
    r, log_total = concentration, (concentration + mean).log()
    ways = (r + k).lgamma() - r.lgamma() - (k + 1).lgamma()
    return ways + r * (r.log() - log_total) + k * (mean.log() - log_total)


def log_prob(module: Any, law: str, x: Any, **parameters: Any) -> Any:
    if not hasattr(module, law):
        return textbook(x, **parameters)
    return getattr(module, law)(**parameters, validate_args=False).log_prob(x)


def torch_step(f: Callable[..., Any], parameters: dict[str, Any], x: Any) -> Call:
    leaves = {name: torch.tensor(value, requires_grad=True) for name, value in parameters.items()}
    values = torch.from_numpy(x)
    return lambda: torch.autograd.grad(f(values, **leaves).sum(), list(leaves.values()))


def jax_step(f: Callable[..., Any], parameters: dict[str, Any], x: Any) -> Call:
    # With 64 bits on, NumPyro's count laws compute in float64 whatever they are given.
    with jax.enable_x64(x.dtype == np.float64):
        inputs = jax.device_put((parameters, x))
        step = jax.jit(jax.value_and_grad(lambda leaves, x: f(x, **leaves).sum()))
        compiled = step.lower(*inputs).compile()
    return lambda: jax.block_until_ready(compiled(*inputs))


def repeated(call: Call, times: int) -> Call:
    return lambda: [call() for _ in range(times)]


def measure(options: Options) -> list[Row]:
    sides = {
        "eager PyTorch": (torch_step, reparam.torch.distributions, torch.distributions),
        "NumPyro under `jit`": (jax_step, reparam.numpyro, numpyro.distributions),
    }
    laws, rows = ("Gamma", "NegativeBinomial", "NegativeBinomial2"), []
    for side, law, size, dtype in product(sides, laws, (100, 256_000), ("float64", "float32")):
        (step, *modules), times = sides[side], 20 if size == 100 else 1
        steps = [
            step(partial(log_prob, module, law), *case(law, size, dtype)) for module in modules
        ]
        calls = dict(zip(("reparam", "own"), (repeated(call, times) for call in steps)))
        row = {"label": f"`{law}.log_prob` in {side}", "size": size, "dtype": dtype}
        rows.append(row | {"times": race(calls, times, options.quick, budget=1)})
    return rows
