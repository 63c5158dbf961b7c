"""The page's tables and figures."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .. import records
from ..accuracy import CATALOGUE, bound, measure
from ..reference import REFERENCES, exact
from ..reference.inputs import Array, Inputs
from . import peers

TYPES = [np.float64, np.float32]
# Inputs of each kind in a fresh sample.
COUNT = 200


def table(head: list[str], rows: Iterable[list[str]]) -> str:
    rule = ["---" if not k or title == "at" else "--:" for k, title in enumerate(head)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, rule, *rows])


def worst(name: str, dtype: Any, seed: int) -> tuple[float, list[Any]]:
    """Of the kept inputs and a fresh sample."""
    rows, fresh = records.kept(name, dtype), measure(name, dtype, seed, COUNT)
    found = [*zip(records.judge(name, rows), rows.tolist()), (fresh.worst, fresh.at)]
    return max(found, key=lambda pair: pair[0])


def spell(row: list[Any], dtype: Any) -> str:
    """The shortest digits that give the same number of the type."""
    kind = np.result_type(dtype, row[0]).type
    return ", ".join(str(kind(x)).strip("()") for x in row)


def worst_errors(seed: int) -> dict[str, str]:
    rows, shares = [], {}
    for name in CATALOGUE:
        cells = [f"`{name}`", f"{bound(name, np.float64):g}"]
        for dtype in TYPES:
            error, at = worst(name, dtype, seed)
            shares[f"`{name}` in `{dtype.__name__}`"] = error / bound(name, dtype)
            cells += [f"{error:.2f}", spell(at, dtype)]
        rows.append(cells)
    ranked = sorted(shares, key=lambda name: -shares[name])
    broken = [name for name in ranked if shares[name] > 1]
    nearest = ranked[len(broken) :][:6]
    return {
        "worst": table(["Function", "Bound", "`float64`", "at", "`float32`", "at"], rows),
        "broken": f"**Beyond its bound: {', '.join(broken)}.** " if broken else "",
        "nearest": ", ".join(f"{name} ({shares[name]:.0%})" for name in nearest),
    }


def figure(error: float) -> str:
    if error < 1e4:
        return f"{error:.1f}" if error < 100 else f"{error:.0f}"
    return f"{error:.0e}".replace("e+0", "e").replace("e+", "e") if error < 1e16 else "∞"


def summary(errors: Array) -> str:
    usual = np.nanquantile(errors, 0.9, method="higher")
    return f"{figure(usual)} / {figure(np.nanmax(errors))}"


def beside_peers(seed: int) -> dict[str, str]:
    fields, names = {}, list(filter(peers.has_peer, CATALOGUE))
    for dtype in TYPES:
        rows, behind = [], []
        for name in names:
            reference = REFERENCES[name]
            inputs = Inputs(dtype, seed, int(COUNT * reference.share))
            found = peers.errors(name, exact.arguments(reference, inputs))
            cells = [summary(found[by]) if by in found else "" for by in peers.LIBRARIES]
            rows.append([f"`{name}`", *cells])
            if np.nanmax(found["reparam"]) > min(map(np.nanmax, found.values())) + 0.1:
                behind.append(f"`{name}`")
        fields[f"peers_{dtype.__name__}"] = table(["Function", *peers.LIBRARIES], rows)
        fields[f"behind_{dtype.__name__}"] = ", ".join(behind) or "none"
    return fields
