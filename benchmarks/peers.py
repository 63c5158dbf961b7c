"""Time reparam beside NumPy, SciPy, PyTorch and JAX, in one process and on the same arrays.

    pip install --group bench
    python benchmarks/peers.py [--dtype float32] [--threads N] [groups or rows]

It prints a Markdown table of nanoseconds for each element: the best of several turns, taken
alternately. Every contender allocates its result.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from typing import Any

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*")
parser.add_argument("--dtype", choices=["float64", "float32"], default="float64")
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("--size", type=int, default=200_000)
OPTIONS = parser.parse_args()

# The peers size their thread pools on import; JAX goes by the affinity alone.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: OPTIONS.threads])
os.environ.update(JAX_PLATFORMS="cpu", JAX_ENABLE_X64="1", OMP_NUM_THREADS=str(OPTIONS.threads))

import jax.scipy.special  # noqa: E402
import numpy as np  # noqa: E402
import reparam  # noqa: E402
import scipy.special  # noqa: E402
import torch  # noqa: E402

Calls = dict[str, Callable[[], Any]]
LIBRARIES = ["reparam", "NumPy, SciPy", "PyTorch", "JAX"]
SIZE, DTYPE = OPTIONS.size, np.dtype(OPTIONS.dtype)
# A contender that takes this many seconds gets one turn after its first.
SLOW = 0.2

TORCH_NAMES: dict[str, Any] = {
    "gamma_sample_grad": torch._standard_gamma_grad,
    "beta_sample_grad_a": lambda a, b, x: torch._dirichlet_grad(x, a, a + b) * (1 - x),
    "trigamma": lambda x: torch.polygamma(1, x),
    "standard_gamma": torch._standard_gamma,
    "binomial": torch.binomial,
    "poisson": torch.poisson,
}
JAX_NAMES = {
    "gamma_sample_grad": jax.lax.random_gamma_grad,
    "gammainc_grad_a": jax.lax.igamma_grad_a,
}


def find(name: str, *modules: Any) -> Any:
    return next((getattr(module, name) for module in modules if hasattr(module, name)), None)


def function(name: str, *values: Any) -> Calls:
    arrays = [array.astype(DTYPE) for array in values]
    tensors, on_device = list(map(torch.from_numpy, arrays)), list(map(jax.numpy.asarray, arrays))
    calls: Calls = {"reparam": lambda: getattr(reparam.special, name)(*arrays)}
    if in_scipy := find(name, scipy.special, np):
        calls["NumPy, SciPy"] = lambda: in_scipy(*arrays)
    if in_torch := TORCH_NAMES.get(name) or find(name, torch.special, torch):
        calls["PyTorch"] = lambda: in_torch(*tensors)
    if in_jax := JAX_NAMES.get(name) or find(name, jax.scipy.special, jax.numpy):
        compiled = jax.jit(in_jax)
        calls["JAX"] = lambda: compiled(*on_device).block_until_ready()
    return calls


def sampler(name: str, *parameters: Any) -> Calls:
    ours, theirs = reparam.random.default_rng(1), np.random.default_rng(1)
    typed = {} if name in ("binomial", "poisson") else {"dtype": DTYPE}
    size = SIZE // len(parameters[0]) if name == "dirichlet" else SIZE
    calls: Calls = {
        "reparam": lambda: getattr(ours, name)(*parameters, size=size, **typed),
        "NumPy, SciPy": lambda: getattr(theirs, name)(*parameters, size=size),
    }
    if in_torch := TORCH_NAMES.get(name):
        tensors = [torch.from_numpy(np.broadcast_to(p, SIZE).astype(DTYPE)) for p in parameters]
        calls["PyTorch"] = lambda: in_torch(*tensors)
    if name == "standard_gamma":
        shapes = jax.numpy.asarray(np.broadcast_to(parameters[0], SIZE).astype(DTYPE))
        compiled = jax.jit(lambda key, a: jax.random.gamma(key, a, dtype=DTYPE))
        calls["JAX"] = lambda: compiled(jax.random.key(1), shapes).block_until_ready()
    return calls


def rows() -> Iterator[tuple[str, str, Callable[..., Calls], tuple[Any, ...]]]:
    """Each row's group and label, and how to make its calls."""
    rng = np.random.default_rng(0)
    a, b = 10 ** rng.uniform(-1, 2, (2, SIZE))
    x, y = rng.standard_gamma(a).clip(1e-30), rng.beta(a, b).clip(1e-30, 1 - 1e-7)
    z, p = rng.uniform(-5, 5, SIZE), rng.uniform(1e-6, 1 - 1e-6, SIZE)
    for label, shape in {"2.5": 2.5, "0.3": 0.3, "array": a}.items():
        yield "main", f"standard_gamma({label})", sampler, ("standard_gamma", shape)
    functions: list[tuple[str, str, tuple[Any, ...]]] = [
        ("main", "gamma_sample_grad", (a, x)),
        ("elementary", "exp expm1 sin cos tan atan sinh cosh tanh asinh", (z,)),
        ("elementary", "log log1p", (a,)),
        ("elementary", "asin acos atanh", (2 * p - 1,)),
        ("elementary", "acosh", (a + 1,)),
        ("erf", "erf erfc erfcx ndtr log_ndtr", (z,)),
        ("erf", "erfinv ndtri", (p,)),
        ("gamma", "gamma gammaln digamma trigamma", (a,)),
        ("gamma", "betaln", (a, b)),
        ("gamma", "zeta", (1.5 + 8.5 * p, a)),
        ("bessel", "i0 i1 i0e i1e", (30 * p,)),
        ("incomplete", "gammainc gammaincc gammainc_grad_a", (a, x)),
        ("incomplete", "gammaincinv", (a, p)),
        ("incomplete", "betainc beta_sample_grad_a", (a, b, y)),
        ("incomplete", "betaincinv", (a, b, p)),
    ]
    for group, names, arrays in functions:
        for name in names.split():
            yield group, name, function, (name, *arrays)
    samplers: dict[str, tuple[Any, ...]] = {
        "standard_normal()": (),
        "standard_exponential()": (),
        "beta(2, 5)": (2.0, 5.0),
        "beta(array)": (a, b),
        "dirichlet(50 of 0.5)": (np.full(50, 0.5),),
        "standard_t(5)": (5.0,),
        "vonmises(0, 4)": (0.0, 4.0),
        "binomial(20, 0.1)": (20, 0.1),
        "binomial(1000, 0.3)": (1000, 0.3),
        "binomial(array)": ((10 ** rng.uniform(0, 6, SIZE)).astype(np.int64), p),
        "poisson(4)": (4.0,),
        "poisson(1000)": (1000.0,),
        "poisson(array)": (10 * a,),
    }
    for label, parameters in samplers.items():
        yield "samplers", label, sampler, (label.partition("(")[0], *parameters)


def nanoseconds(calls: Calls) -> dict[str, float]:
    best = dict.fromkeys(calls, float("inf"))
    for turn in range(15):
        for library, call in calls.items():
            if turn < 2 or best[library] < SLOW:
                start = time.perf_counter()
                call()
                best[library] = min(best[library], time.perf_counter() - start)
    return {library: seconds / SIZE * 1e9 for library, seconds in best.items()}


def main() -> None:
    reparam.set_num_threads(OPTIONS.threads)
    print(f"{DTYPE}, {reparam.instruction_set()}, {OPTIONS.threads} thread(s), {SIZE} elements\n")
    print(f"| | {' | '.join(LIBRARIES)} | Lead |\n|---|{'--:|' * 5}")
    for group, label, contenders, arguments in rows():
        if not OPTIONS.names or {group, label} & set(OPTIONS.names):
            times = nanoseconds(contenders(*arguments))
            cells = " | ".join(f"{times[name]:.1f}" if name in times else "" for name in LIBRARIES)
            ours = times.pop("reparam")
            print(f"| `{label}` | {cells} | {min(times.values()) / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
