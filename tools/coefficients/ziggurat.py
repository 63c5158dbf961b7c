"""Ziggurat layers (Marsaglia and Tsang 2000) for the normal and exponential laws."""

from collections.abc import Iterator

from mpmath import mp, mpf

from . import fit, rust

LAYERS = 1024


def edges(
    density: fit.Function, inverse: fit.Function, tail_width: fit.Function, bracket: tuple[int, int]
) -> list[mpf]:
    """Right edges of layers of equal area, from the base up, ending with 0.

    The base layer is the rectangle up to `r` plus an exponential envelope of the tail, whose
    area is that of `tail_width(r)` more rectangle.
    """

    def stack(r: mpf) -> tuple[list[mpf], mpf]:
        found, height = [r + tail_width(r), r], density(r)
        area = found[0] * height
        while (height := height + area / found[-1]) < 1 and len(found) < LAYERS:
            found.append(inverse(height))
        return found, height

    low, high = map(mpf, bracket)
    for _ in range(90):
        middle = (low + high) / 2
        low, high = (middle, high) if stack(middle)[1] >= 1 else (low, middle)
    return [*stack(high)[0], mpf(0)]


def items() -> Iterator[str]:
    yield rust.count("LAYERS", "Layers in each ziggurat.", LAYERS)
    laws = {
        "NORMAL": edges(
            lambda x: mp.exp(-x * x / 2), lambda y: mp.sqrt(-2 * mp.log(y)), lambda r: 1 / r, (3, 5)
        ),
        "EXPONENTIAL": edges(lambda x: mp.exp(-x), lambda y: -mp.log(y), lambda r: 1, (8, 11)),
    }
    for name, found in laws.items():
        yield rust.constant(f"{name}_TAIL", "Where the tail starts.", found[1])
        yield rust.table(name, "The right edge of each layer, from the base up, and 0.", [found])
