"""Gauss-Legendre rules on `[0, 1]`."""

from collections.abc import Iterator

from flint import arb, ctx

from . import fit, rust

# The long rule integrates a Gaussian over 40 powers of e; the short one, over a half.
RULES = {"LONG_RULE": 32, "SHORT_RULE": 9}


def items() -> Iterator[str]:
    for name, size in RULES.items():
        with ctx.workprec(200):
            rule = [arb.legendre_p_root(size, k, weight=True) for k in range(size)]
            rows = [
                [fit.from_arb((1 + node) / 2), fit.from_arb(weight / 2)] for node, weight in rule
            ]
        yield rust.count(f"{name}_NODES", "The number of nodes.", size)
        yield rust.table(name, "Each node and its weight.", rows)
