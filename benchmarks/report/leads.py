"""A lead is a peer's time over reparam's. Above 1, reparam is the faster."""

from collections.abc import Iterable
from statistics import geometric_mean

from ..measure.timing import Row


def lead(row: Row, peer: str | None = None) -> float:
    """Over this peer, or else over the fastest in the row."""
    times = row["times"]
    theirs = times[peer] if peer else min(t for name, t in times.items() if name != "reparam")
    return theirs / times["reparam"]


def mean_lead(rows: Iterable[Row], peer: str | None = None) -> float:
    """The geometric mean, over the rows that have the peer."""
    return geometric_mean(lead(row, peer) for row in rows if not peer or peer in row["times"])


def on_two_threads(row: Row) -> Row:
    return row | {"times": row["two"]}


def groups(rows: Iterable[Row]) -> dict[str, list[Row]]:
    found: dict[str, list[Row]] = {}
    for row in rows:
        found.setdefault(row["group"], []).append(row)
    return found


def libraries(rows: Iterable[Row]) -> list[str]:
    """Every contender, in the order of the fullest row."""
    fullest_first = sorted((row["times"] for row in rows), key=len, reverse=True)
    return list(dict.fromkeys(name for times in fullest_first for name in times))
