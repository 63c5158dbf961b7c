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
GROUPS = {name: group for name, (group, _) in CATALOGUE.items()}
# The group of each function of one real argument, the exact ones too.
UNARY = {name: group for name, arguments, group, *_ in _core.functions() if len(arguments) == 1}


def function(name: str) -> Any:
    return getattr(special, name.removesuffix("(complex)"))


def bound(name: str, dtype: Any) -> float:
    group, of_doubles = CATALOGUE[name]
    return of_doubles if dtype == np.float64 or group == "complex" else 1.0


def chosen(parser: argparse.ArgumentParser, wanted: list[str], groups: dict[str, str]) -> list[str]:
    """The functions that a command line names, alone or by group; by default all."""
    if unknown := set(wanted) - set(groups) - set(groups.values()):
        parser.error(f"no such function or group here: {', '.join(sorted(unknown))}")
    return [name for name, group in groups.items() if not wanted or {name, group} & set(wanted)]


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
    found = exact.errors(reference, rows, function(name)(*rows.T))
    worst = int(np.nanargmax(found))
    judged = float(np.mean(~np.isnan(found)))
    return Measurement(found[worst], rows[worst].tolist(), bound(name, dtype), judged)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000, help="inputs of each kind")
    options = parser.parse_args()
    names = chosen(parser, options.names, GROUPS)
    print("| Function | Bound | Worst `f64` | at | Worst `f32` | at |\n|---|---|---|---|---|---|")
    failed = False
    for name in names:
        found = [measure(name, t, options.seed, options.count) for t in (np.float64, np.float32)]
        cells = " | ".join(f"{m.worst:.2f} | {', '.join(map(repr, m.at))}" for m in found)
        print(f"| `{name}` | {found[0].bound:g} | {cells} |", flush=True)
        failed |= any(m.worst > m.bound for m in found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
