"""What the catalogue says of each law, and how its outputs are asked for."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from . import _core

#: The numbers of the inputs in which to differentiate, sorted. The empty one is the value.
Index: TypeAlias = tuple[int, ...]
#: From the names of a class's parameters, for each form that they may take, to its entry's name.
Forms: TypeAlias = Mapping[tuple[str, ...], str]


class LawInfo(NamedTuple):
    native: _core.Law
    #: The bit of each output that the kernels have.
    bits: dict[Index, int]
    #: The name of its sampler.
    sampler: str

    def mask(self, indices: Iterable[Index]) -> int:
        return sum(self.bits[index] for index in indices)

    def indices(self, mask: int) -> list[Index]:
        """The outputs of a call, in their order."""
        return [index for index, bit in self.bits.items() if mask & bit]


def raised(index: Index, number: int) -> Index:
    """The derivative of an output in one more input."""
    return tuple(sorted((*index, number)))


def chosen(forms: Forms, given: Mapping[str, Any]) -> tuple[str, ...]:
    """The names of the parameters that are not ``None``, which must be those of a form."""
    names: tuple[str, ...] = ()
    for name in given:
        if given[name] is not None:
            names += (name,)
    if names not in forms:
        wanted = " or ".join([f"({', '.join(form)})" for form in forms])
        raise ValueError(f"the parameters must be exactly {wanted}, but are ({', '.join(names)})")
    return names


def _info(law: _core.Law) -> LawInfo:
    bits = {tuple(index): 1 << k for k, index in enumerate(law.partials)}
    return LawInfo(law, bits, f"law:{law.name}")


LAWS = {law.name: _info(law) for law in _core.laws()}
