"""Turns a seed into a generator's state."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._core import State

Seed: TypeAlias = (
    "int | np.integer[Any] | Sequence[int] | NDArray[Any] | np.random.SeedSequence | None"
)


def _integers(seed: Any) -> Iterator[bytes]:
    if isinstance(seed, np.ndarray):
        seed = seed.tolist()
    if isinstance(seed, Sequence) and not isinstance(seed, str):
        for part in seed:
            yield from _integers(part)
        return
    try:
        value = operator.index(seed)
    except TypeError:
        raise TypeError(
            f"seed must be None, an integer, a sequence of integers or a SeedSequence, not {seed!r}"
        ) from None
    if value < 0:
        raise ValueError(f"seed must be non-negative, but is {value}")
    yield value.to_bytes(value.bit_length() // 8 + 1, "little")


def state_of(seed: Seed) -> State:
    """As in NumPy, a ``SeedSequence`` and its children match its entropy and that one's."""
    if seed is None:
        return State(None)
    if isinstance(seed, int) or not isinstance(seed, np.random.SeedSequence):
        return State(list(_integers(seed)))
    state = State(list(_integers(seed.entropy)))
    for number in seed.spawn_key:
        if not 0 <= number < 2**64:
            raise ValueError(f"a seed's spawn_key must be below 2**64, but has {number}")
        state = state.child(number)
    state.skip_children(seed.n_children_spawned)
    return state
