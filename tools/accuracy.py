"""Measure the functions' errors against Arb: `python -m tools.accuracy [names or groups]`."""

import argparse
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from reparam import _core, special

from .reference import REFERENCES, exact
from .reference.inputs import Inputs

# The exact functions are held to IEEE 754 by `tests/test_exact.py`.
CATALOGUE = {
    name: (group, bound) for name, _, group, bound, _ in _core.functions() if group != "exact"
}
CATALOGUE |= {
    f"{name}(complex)": ("complex", 4.0) for name in _core.function_kinds()[1] if name[:2] != "is"
}


@dataclass
class Measurement:
    worst: float
    at: list[Any]
    bound: float
    # The share of inputs for which the reference had a value.
    judged: float


def measure(name: str, dtype: Any, seed: int, count: int) -> Measurement:
    reference = REFERENCES[name]
    rows = exact.arguments(reference, Inputs(dtype, seed, max(1, int(count * reference.share))))
    found = exact.errors(reference, rows, getattr(special, name.removesuffix("(complex)"))(*rows.T))
    worst = int(np.nanargmax(found))
    group, bound = CATALOGUE[name]
    bound = bound if dtype == np.float64 or group == "complex" else 1.0
    return Measurement(found[worst], rows[worst].tolist(), bound, float(np.mean(~np.isnan(found))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000, help="inputs of each kind")
    options = parser.parse_args()
    print("| Function | Bound | Worst `f64` | at | Worst `f32` | at |\n|---|---|---|---|---|---|")
    failed = False
    for name, (group, bound) in CATALOGUE.items():
        if not options.names or {name, group} & set(options.names):
            found = [
                measure(name, t, options.seed, options.count) for t in (np.float64, np.float32)
            ]
            cells = " | ".join(f"{m.worst:.2f} | {', '.join(map(repr, m.at))}" for m in found)
            print(f"| `{name}` | {bound:g} | {cells} |", flush=True)
            failed |= any(m.worst > m.bound for m in found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
