"""PyTorch's laws of counts, on our samplers and functions."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor, distributions

from ..._compositions import Chance, Tail
from .._sampling import draw
from . import _generated
from ._base import Generator, Number, Size, Univariate, formulas


class Poisson(Univariate, distributions.Poisson):
    """``Poisson(rate)``."""

    _parameter_names = ("rate",)

    def sample(self, sample_shape: Size = (), *, generator: Generator = None) -> Tensor:
        """Counts, in the dtype of the rate."""
        shape = self._extended_shape(torch.Size(sample_shape))
        return draw("poisson", shape, generator, self.rate.detach()).to(self.rate.dtype)

    def _log_prob(self, *operands: Tensor) -> Tensor:
        rate, k = operands
        return formulas.f.poisson_logpmf(k, rate)

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        return formulas.poisson_tail(*operands, tail=tail)


class _Trials(Univariate):
    """Works from whichever of ``probs`` and ``logits`` was given, since the other is rounded."""

    def _chance(self, given: Tensor) -> Chance:
        if self._parameter_names[1] == "logits":
            return formulas.from_logits(given)
        return formulas.from_probs(given)

    def _detached(self) -> tuple[Tensor, Tensor]:
        count, given = self._parameter_names
        return getattr(self, count).detach(), getattr(self, given).detach()


class Binomial(_Trials, distributions.Binomial):
    """``Binomial(total_count=1, probs=None, logits=None)``."""

    def __init__(
        self,
        total_count: Number = 1,
        probs: Number | None = None,
        logits: Number | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._parameter_names = ("total_count", "logits" if probs is None else "probs")
        super().__init__(total_count, probs, logits, validate_args)  # type: ignore[arg-type]

    def expand(self, batch_shape: Size, _instance: Any = None) -> Self:
        new = self._get_checked_instance(Binomial, _instance)
        new._parameter_names = self._parameter_names
        return super().expand(torch.Size(batch_shape), new)

    def sample(self, sample_shape: Size = (), *, generator: Generator = None) -> Tensor:
        """Counts, in the dtype of the parameters."""
        (n, given), shape = self._detached(), self._extended_shape(torch.Size(sample_shape))
        n, chance = n.long(), self._chance(given.double())
        rarer = draw("binomial", shape, generator, n, chance.small)
        return torch.where(chance.flipped, n - rarer, rarer).to(given.dtype)

    def _log_prob(self, *operands: Tensor) -> Tensor:
        n, given, k = operands
        return formulas.binomial_log_prob(n, self._chance(given), k)

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        n, given, k = operands
        return formulas.binomial_tail(n, self._chance(given), k, tail)


class NegativeBinomial(_Trials, _generated.NegativeBinomial):
    """``NegativeBinomial(total_count, probs=None, logits=None)``: successes before the failures."""

    def _adopt(self, values: Sequence[Any]) -> Sequence[Tensor]:
        count, given = super()._adopt(values)
        # As in PyTorch's class, though a count is not rounded to a whole number.
        cast = count.dtype is not given.dtype or count.device != given.device
        return count.type_as(given) if cast and given.is_floating_point() else count, given

    @property
    def _param(self) -> Tensor:  # type: ignore[override]
        return getattr(self, self._parameter_names[1])

    def sample(self, sample_shape: Size = (), *, generator: Generator = None) -> Tensor:
        """Counts, in the dtype of the parameters."""
        (r, given), shape = self._detached(), self._extended_shape(torch.Size(sample_shape))
        wide = given.double()
        odds = wide.exp() if self._parameter_names[1] == "logits" else wide / (1 - wide)
        rate = draw("gamma", shape, generator, r.double(), odds)
        return draw("poisson", shape, generator, rate).to(given.dtype)

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        r, given, k = operands
        return formulas.negative_binomial_tail(r, self._chance(given), k, tail)


class NegativeBinomial2(Univariate, _generated.NegativeBinomial2):
    """``NegativeBinomial2(mean, concentration)``, of variance ``mean + mean**2 / concentration``.

    A concentration for each column of the means keeps its own shape, so no gradient of the batch's
    shape is made for it.
    """

    def _adopt(self, values: Sequence[Any]) -> Sequence[Tensor]:
        mean, concentration = values
        tensors = isinstance(mean, Tensor) and isinstance(concentration, Tensor)
        if tensors and concentration.shape == mean.shape[mean.dim() - concentration.dim() :]:
            return values
        return super()._adopt(values)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 + self.mean / self.concentration)

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        return formulas.mean_count_tail(*operands, tail=tail)
