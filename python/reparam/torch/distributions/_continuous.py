"""PyTorch's continuous laws, on our samplers and functions."""

from math import pi

import torch
from torch import Tensor, distributions

from ..._compositions import Tail
from .._sampling import draw
from . import _generated
from ._base import Generator, Invertible, Pathwise, dirichlet_log_norm, formulas


class Gamma(Invertible, _generated.Gamma):
    """``Gamma(concentration, rate)``.

    A draw that underflows is the least positive normal number, and its gradient is biased: below a
    concentration of about 0.02 (0.2 in float32), use `LogGamma`.
    """

    def _draw(self, shape: torch.Size, generator: Generator) -> Tensor:
        value = draw("standard_gamma", shape, generator, self.concentration) / self.rate
        value.detach().clamp_min_(torch.finfo(value.dtype).tiny)
        return value

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        return formulas.gamma_tail(*operands, tail=tail)

    def _icdf(self, *operands: Tensor) -> Tensor:
        return formulas.gamma_icdf(*operands)


class Chi2(distributions.Chi2, Gamma):
    """``Chi2(df)``."""


class Beta(Pathwise, Invertible, distributions.Beta):
    """``Beta(concentration1, concentration0)``. For draws that round to 0 or 1, see `LogitBeta`."""

    _parameter_names = ("concentration1", "concentration0")

    def _draw(self, shape: torch.Size, generator: Generator) -> Tensor:
        return draw("beta", shape, generator, self.concentration1, self.concentration0)

    def _log_prob(self, *operands: Tensor) -> Tensor:
        a, b, x = operands
        return formulas.f.beta_logpdf(x, a, b)

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        a, b, x = operands
        return formulas.tail_of("betainc", tail)(a, b, x.clamp(0, 1))

    def _icdf(self, *operands: Tensor) -> Tensor:
        return formulas.f.betaincinv(*operands)


class Dirichlet(Pathwise, distributions.Dirichlet):
    """``Dirichlet(concentration)``. For shares that underflow, see `LogDirichlet`."""

    _parameter_names = ("concentration",)

    def _draw(self, shape: torch.Size, generator: Generator) -> Tensor:
        return draw("dirichlet", shape, generator, self.concentration)

    def _log_prob(self, *operands: Tensor) -> Tensor:
        alpha, x = operands
        logs = torch.where((alpha == 1) & (x == 0), 1.0, x).log()
        return ((alpha - 1) * logs).sum(-1) - dirichlet_log_norm(alpha)


class StudentT(Pathwise, Invertible, distributions.StudentT):
    """``StudentT(df, loc=0, scale=1)``."""

    _parameter_names = ("df", "loc", "scale")

    def _draw(self, shape: torch.Size, generator: Generator) -> Tensor:
        return self.loc + self.scale * draw("standard_t", shape, generator, self.df)

    def _log_prob(self, *operands: Tensor) -> Tensor:
        df, loc, scale, x = operands
        return formulas.student_log_prob(df, (x - loc) / scale) - scale.log()

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        return formulas.student_tail(*operands, tail=tail)

    def _icdf(self, *operands: Tensor) -> Tensor:
        return formulas.student_icdf(*operands)


class VonMises(Pathwise, distributions.VonMises):
    """``VonMises(loc, concentration)``, with draws wrapped to [-pi, pi]."""

    _parameter_names = ("loc", "concentration")

    def _draw(self, shape: torch.Size, generator: Generator) -> Tensor:
        return draw("vonmises", shape, generator, self.loc, self.concentration)

    def _log_prob(self, *operands: Tensor) -> Tensor:
        loc, kappa, x = operands
        return -2 * kappa * ((x - loc) / 2).sin().square() - (2 * pi * formulas.f.i0e(kappa)).log()
