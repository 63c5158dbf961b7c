"""The incomplete gamma and beta functions, their gradients and their inverses."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from flint import arb, ctx
from reparam import special

from . import laws
from .density import around, fractions
from .exact import Reference, ends_in_fraction, positive
from .inputs import Array, Inputs

SHARE = 0.4
# Where a method ends: in a shape, and in (b + 5/2) x.
SHAPE_SEAMS, SERIES_END = [1, 16, 32, 1023], 1.25
# Past this shape the law is narrower than Newton's method can resolve from a double.
WIDEST_INVERSE = 1e24


def law(*point: arb) -> laws.Tails:
    return laws.gamma(*point) if len(point) == 2 else laws.beta(*point)


@lru_cache(maxsize=1 << 16)
def remembered(point: tuple[float, ...], _precision: int) -> laws.Tails:
    """The functions of one law are tested at the same points."""
    return law(*map(arb, point))


def of_tails(f: Callable[[laws.Tails], arb]) -> Callable[..., arb]:
    return lambda *point: f(remembered(tuple(map(float, point)), ctx.prec))


def log_of(tail: arb, other: arb) -> arb:
    return (-other).log1p() if other < 0.5 else tail.log()


def sample_grad(shape: int, a: arb, b: arb, x: arb) -> arb:
    return of_tails(lambda t: -t.slopes[shape] / t.density)(a, b, x) * x * (1 - x)


@lru_cache(maxsize=1 << 16)
def solve(name: str, arguments: tuple[float, ...]) -> tuple[arb, arb]:
    """The quantile, by Newton's method from the library's answer, and its unit of error."""
    *shapes, target = map(arb, arguments)
    upper, bounded = "ccinv" in name, len(shapes) == 2
    start = float(getattr(special, name)(*arguments))
    if math.isnan(start):
        return arb(1), arb(0)
    with ctx.workprec(256 + max(0, -int(math.log2(min(arguments[:-1]))))):
        if target > 0.5:
            target, upper = 1 - target, not upper
        x = arb(min(max(start, 2.0**-1074), 1 - 2.0**-53 if bounded else 1e308))
        for _ in range(12):
            tails = law(*shapes, x)
            tail = tails.upper if upper else tails.lower
            step = (target / tail).log() * tail / tails.density * (-1 if upper else 1)
            unit = target / tails.density * x * (1 - x if bounded else 1)
            if (x <= 2.0**-1074 and step < 0) or (bounded and 1 - x <= 2.0**-53 and step > 0):
                return x, unit
            # Where the tail is flat, a step may be long and still far below the unit.
            if abs(step) > 1 and abs(step) * x * (1 - x if bounded else 1) < unit * 2.0**-40:
                return (x + step * x * (1 - x if bounded else 1)).mid(), unit
            moved = x * step.max(arb(-30)).min(arb(30)).exp()
            x = (moved / (moved + (1 - x)) if bounded else moved).mid()
            if abs(step) < 2.0**-45:
                return x, unit
    return x, arb(0)


def quantile(name: str, points: Callable[[Inputs], list[tuple[Array, ...]]]) -> Reference:
    def part(index: int, *arguments: arb) -> arb:
        if not (all(v > 0 for v in arguments) and arguments[-1] < 1):
            raise ArithmeticError
        return solve(name, tuple(map(float, arguments)))[index]

    def domain(*columns: Array) -> Any:
        return ends_in_fraction(*columns) & (np.max(columns, axis=0) <= WIDEST_INVERSE)

    return Reference(points, partial(part, 0), partial(part, 1), SHARE, domain)


def ordinary(x: Inputs) -> Array:
    return x.mix(x.spread(0.01, 200), x.spread(0.5, 40), x.close_to(SHAPE_SEAMS))


def any_shape(x: Inputs) -> Array:
    return x.mix(ordinary(x), x.spread(100, 1e18), x.spread(1e-18, 0.01), x.spread())


def gamma_points(x: Inputs) -> list[tuple[Array, Array]]:
    a, wide = ordinary(x), any_shape(x)
    return [
        (a, x.rng.standard_gamma(a).clip(x.tiny)),
        (a, x.mix(x.close_to([SERIES_END]), a * x.close_to([0.5, 1, 1.5]), x.spread(0.01, 800))),
        (wide, around(x, wide, wide + 1)),
        (wide, x.mix(x.spread(), (wide + 1) * x.spread(0.1, 10))),
    ]


def beta_points(x: Inputs) -> list[tuple[Array, Array, Array]]:
    def inside(a: Array, b: Array, point: Array) -> tuple[Array, Array, Array]:
        point = np.where((point > x.tiny) & (point < 1 - x.eps), point, fractions(x))
        mirrored = (x.even(0, 1) < 0.5) & (point > x.eps)
        return np.where(mirrored, b, a), np.where(mirrored, a, b), abs(mirrored - point)

    def seams(a: Array, b: Array) -> Array:
        mean = 1 / (1 + b / a)
        return x.mix(SERIES_END / (b + 2.5), mean * (1 + x.among([-0.5, 0, 0.5]) * (1 - mean)))

    a, b, wide_a, wide_b = ordinary(x), ordinary(x), any_shape(x), any_shape(x)
    mean = 1 / (1 + wide_b / wide_a)
    return [
        inside(a, b, x.rng.beta(a, b)),
        inside(a, b, seams(a, b) * x.close_to([1])),
        inside(a, wide_b, seams(a, wide_b) * x.close_to([1])),
        inside(wide_a, wide_b, around(x, mean, mean * (1 - mean) / (wide_a + wide_b + 1))),
        (wide_a, wide_b, fractions(x)),
    ]


def targets(shapes: int, x: Inputs) -> list[tuple[Array, ...]]:
    return [
        (*(np.minimum(kind(x), WIDEST_INVERSE) for _ in range(shapes)), fractions(x))
        for kind in (ordinary, any_shape)
    ]


def family(name: str, shapes: str) -> dict[str, Reference]:
    points, domain = (gamma_points, positive) if shapes == "a" else (beta_points, ends_in_fraction)
    values: dict[str, Callable[[laws.Tails], arb]] = {
        name: lambda t: t.lower,
        f"{name}c": lambda t: t.upper,
        f"log_{name}": lambda t: log_of(t.lower, t.upper),
        f"log_{name}c": lambda t: log_of(t.upper, t.lower),
    }
    for k, shape in enumerate(shapes):
        values[f"{name}_grad_{shape}"] = partial(lambda k, t: t.slopes[k], k)
        values[f"log_{name}_grad_{shape}"] = partial(lambda k, t: t.slopes[k] / t.lower, k)
        values[f"log_{name}c_grad_{shape}"] = partial(lambda k, t: -t.slopes[k] / t.upper, k)
    inverses = {
        n: quantile(n, partial(targets, len(shapes))) for n in (f"{name}inv", f"{name}cinv")
    }
    return {
        n: Reference(points, of_tails(f), share=SHARE, domain=domain) for n, f in values.items()
    } | inverses


REFERENCES = {
    **family("gammainc", "a"),
    **family("betainc", "ab"),
    "beta_sample_grad_a": Reference(
        beta_points, partial(sample_grad, 0), share=SHARE, domain=ends_in_fraction
    ),
    "beta_sample_grad_b": Reference(
        beta_points, partial(sample_grad, 1), share=SHARE, domain=ends_in_fraction
    ),
}
