"""The truncated normal law."""

from math import inf, log, pi
from typing import Any

import torch
from torch import Tensor
from torch.distributions import constraints
from torch.distributions.utils import broadcast_all

from ..._compositions import Tail
from .._sampling import draw
from ._base import Generator, Invertible, Number, Own, formulas

# Stands for an infinite bound, in standard deviations: as good, and its gradients are not 0 * inf.
_FAR = 1e100


def _standardise(loc: Tensor, scale: Tensor, *points: Tensor) -> list[Tensor]:
    return [
        torch.where(x.isinf(), x.sign() * _FAR, (torch.where(x.isinf(), 0.0, x) - loc) / scale)
        for x in points
    ]


class TruncatedNormal(Own, Invertible):
    """``Normal(loc, scale)``, given that it is between `low` and `high`, which may be infinite."""

    arg_constraints = {
        "loc": constraints.real,
        "scale": constraints.positive,
        "low": constraints.real,
        "high": constraints.real,
    }
    _parameter_names = ("loc", "scale", "low", "high")

    def __init__(
        self,
        loc: Number,
        scale: Number,
        low: Number,
        high: Number,
        validate_args: bool | None = None,
    ) -> None:
        self.loc, self.scale, self.low, self.high = broadcast_all(loc, scale, low, high)
        super().__init__(self.loc.shape, validate_args=validate_args)
        checked = self._validate_args and not torch.compiler.is_compiling()
        if checked and not torch._is_all_true(self.low < self.high):
            raise ValueError(f"low must be less than high, but low is {low} and high is {high}")

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> Any:
        # PyTorch's transform to an interval needs finite ends.
        if not torch.compiler.is_compiling():
            ends = [bool(torch._is_all_true(end.isinf())) for end in (self.low, self.high)]
            if all(ends):
                return constraints.real
            if ends[1]:
                return constraints.greater_than_eq(self.low)
            if ends[0]:
                return constraints.less_than(self.high.nextafter(self.high.new_tensor(inf)))
        return constraints.interval(self.low, self.high)

    def _bounds(self) -> list[Tensor]:
        return _standardise(*[getattr(self, name).double() for name in self._parameter_names])

    def _moments(self) -> tuple[Tensor, Tensor, Tensor]:
        """In standard units: the log of the mass, the mean, and the mean square."""
        low, high = self._bounds()
        mass = formulas.f.log_ndtr_diff(low, high)
        at_low, at_high = ((formulas.normal_log_prob(z) - mass).exp() for z in (low, high))
        return mass, at_low - at_high, 1 + low * at_low - high * at_high

    @property
    def mean(self) -> Tensor:
        return (self.loc + self.scale * self._moments()[1]).to(self.loc.dtype)

    @property
    def mode(self) -> Tensor:
        return self.loc.clamp(self.low, self.high)

    @property
    def variance(self) -> Tensor:
        _, mean, square = self._moments()
        return (self.scale.square() * (square - mean.square())).to(self.loc.dtype)

    def entropy(self) -> Tensor:
        mass, _, square = self._moments()
        return (mass + self.scale.log() + (log(2 * pi) + square) / 2).to(self.loc.dtype)

    def _draw(self, shape: torch.Size, generator: Generator) -> Tensor:
        z = draw("truncnorm", shape, generator, *self._bounds())
        value = (self.loc.double() + self.scale.double() * z).to(self.loc.dtype)
        low, high = (end.detach().to(value.dtype) for end in (self.low, self.high))
        rounded = value.detach()
        return rounded.clamp(low.nextafter(high), high.nextafter(low)) + (value - rounded)

    def _log_prob(self, *operands: Tensor) -> Tensor:
        _, scale, low, high, x = operands
        first, last, z = _standardise(*operands)
        inside = formulas.normal_log_prob(z) - scale.log() - formulas.f.log_ndtr_diff(first, last)
        return torch.where((x < low) | (x > high) | x.isinf(), -inf, inside)

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        return formulas.truncated_tail(*_standardise(*operands), tail=tail)

    def _icdf(self, *operands: Tensor) -> Tensor:
        loc, scale, low, high, q = operands
        first, last = _standardise(loc, scale, low, high)
        z = formulas.truncated_icdf(first, last, torch.where((q == 0) | (q == 1), 0.5, q))
        inside = (loc + scale * z).clamp(low, high)
        return torch.where(q == 0, low, torch.where(q == 1, high, inside))
