"""The functions of a complex argument."""

from typing import Any

import numpy as np
from flint import acb

from .exact import Reference
from .inputs import Array, Inputs


def part(x: Inputs, end: float) -> Array:
    return x.signed(x.mix(x.even(0, 3), x.spread(1e-20, end), x.close_to([1]), x.among([1])))


def bounded(x: Inputs) -> list[Any]:
    end = x.log_huge + 1
    quadrants = x.close_to(np.pi / 2 * np.arange(1, 9))
    return [
        part(x, end) + 1j * part(x, end),
        x.even(-3, 3) + 1j * x.even(-3, 3),
        x.mix(quadrants, x.even(-end, end)) + 1j * x.mix(quadrants, x.even(-end, end)),
    ]


def anywhere(x: Inputs) -> list[Any]:
    def any_size() -> Array:
        return x.signed(x.mix(x.spread(), x.among([1]), x.among(x.seams([2.0**40, x.tiny]))))

    return [
        part(x, 1e20) + 1j * part(x, 1e20),
        any_size() + 1j * any_size(),
        np.exp(1j * x.even(-4, 4)) * x.mix(x.close_to([1]), x.even(0, 3)),
    ]


def method(name: str) -> Any:
    def value(z: acb) -> acb:
        if z.real == 0 or z.imag == 0:  # Arb has no signed zeros to choose a side of a cut with
            raise ArithmeticError
        return getattr(z, name)()

    return value


REFERENCES = {
    f"{name}(complex)": Reference(inputs, method(name))
    for names, inputs in [
        ("exp sin cos tan sinh cosh tanh", bounded),
        ("log asin acos atan asinh acosh atanh", anywhere),
    ]
    for name in names.split()
} | {
    "square(complex)": Reference(anywhere, lambda z: z * z),
    "reciprocal(complex)": Reference(anywhere, lambda z: 1 / z),
    "conj(complex)": Reference(anywhere, acb.conjugate),
}
