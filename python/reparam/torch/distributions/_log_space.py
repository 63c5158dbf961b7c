"""The logarithms and logits of gamma, beta and Dirichlet variates, right at any concentration."""

from collections.abc import Sequence

import torch
from torch import Tensor, distributions
from torch.distributions import constraints
from torch.distributions.utils import broadcast_all

from ..._compositions import Tail
from .._sampling import draw
from ._base import Generator, Invertible, Number, Own, dirichlet_log_norm, formulas


class LogGamma(Own, Invertible):
    """The logarithm of a ``Gamma(concentration, rate)`` variate."""

    arg_constraints = {"concentration": constraints.positive, "rate": constraints.positive}
    support = constraints.real
    _parameter_names = ("concentration", "rate")

    def __init__(
        self, concentration: Number, rate: Number, validate_args: bool | None = None
    ) -> None:
        self.concentration, self.rate = broadcast_all(concentration, rate)
        super().__init__(self.rate.shape, validate_args=validate_args)

    @property
    def mean(self) -> Tensor:
        return formulas.f.digamma(self.concentration) - self.rate.log()

    @property
    def mode(self) -> Tensor:
        return self.concentration.log() - self.rate.log()

    @property
    def variance(self) -> Tensor:
        return formulas.f.trigamma(self.concentration)

    def entropy(self) -> Tensor:
        a = self.concentration.double()
        return (a + formulas.f.gammaln(a) - a * formulas.f.digamma(a)).to(self.concentration.dtype)

    def _draw(self, shape: torch.Size, generator: Generator) -> Tensor:
        return draw("loggamma", shape, generator, self.concentration) - self.rate.log()

    def _log_prob(self, *operands: Tensor) -> Tensor:
        a, rate, x = operands
        return formulas.log_gamma_log_prob(a, x + rate.log())

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        a, rate, x = operands
        return formulas.log_gamma_tail(a, x + rate.log(), tail)

    def _icdf(self, *operands: Tensor) -> Tensor:
        a, rate, q = operands
        return formulas.log_gamma_icdf(a, q) - rate.log()


class LogitBeta(Own, Invertible):
    """The logit of a ``Beta(concentration1, concentration0)`` variate."""

    arg_constraints = {
        "concentration1": constraints.positive,
        "concentration0": constraints.positive,
    }
    support = constraints.real
    _parameter_names = ("concentration1", "concentration0")

    def __init__(
        self, concentration1: Number, concentration0: Number, validate_args: bool | None = None
    ) -> None:
        self.concentration1, self.concentration0 = broadcast_all(concentration1, concentration0)
        super().__init__(self.concentration1.shape, validate_args=validate_args)

    @property
    def mean(self) -> Tensor:
        return formulas.f.digamma(self.concentration1) - formulas.f.digamma(self.concentration0)

    @property
    def mode(self) -> Tensor:
        return self.concentration1.log() - self.concentration0.log()

    @property
    def variance(self) -> Tensor:
        return formulas.f.trigamma(self.concentration1) + formulas.f.trigamma(self.concentration0)

    def entropy(self) -> Tensor:
        return _log_dirichlet_entropy(torch.stack([self.concentration1, self.concentration0], -1))

    def _draw(self, shape: torch.Size, generator: Generator) -> Tensor:
        return draw("logitbeta", shape, generator, self.concentration1, self.concentration0)

    def _log_prob(self, *operands: Tensor) -> Tensor:
        a, b, x = operands
        return formulas.beta_log_prob(a, b, formulas.from_logits(x), of_logit=True)

    def _tail(self, *operands: Tensor, tail: Tail) -> Tensor:
        a, b, x = operands
        return formulas.beta_tail(a, b, formulas.from_logits(x), tail)

    def _icdf(self, *operands: Tensor) -> Tensor:
        return formulas.logit_beta_icdf(*operands)


class _LogSimplex(constraints.Constraint):
    """Rows whose exponentials sum to 1."""

    event_dim = 1

    def check(self, value: Tensor) -> Tensor:
        return value.logsumexp(-1).abs() <= max(1e-6, 4 * torch.finfo(value.dtype).eps)


class _FromLogRatios(distributions.Transform):
    """From the log-ratios of the other shares to the last one, to the logarithms of all shares."""

    domain = constraints.real_vector
    codomain = _LogSimplex()
    bijective = True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _FromLogRatios)

    def __hash__(self) -> int:
        return hash(_FromLogRatios)

    def _call(self, x: Tensor) -> Tensor:
        return torch.nn.functional.pad(x, (0, 1)).log_softmax(-1)

    def _inverse(self, y: Tensor) -> Tensor:
        return y[..., :-1] - y[..., -1:]

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        """Zero, since `LogDirichlet`'s density is already that of the log-ratios."""
        return x.new_zeros(x.shape[:-1])

    def forward_shape(self, shape: Sequence[int]) -> torch.Size:
        return torch.Size((*shape[:-1], shape[-1] + 1))

    def inverse_shape(self, shape: Sequence[int]) -> torch.Size:
        return torch.Size((*shape[:-1], shape[-1] - 1))


for _registry in (distributions.biject_to, distributions.transform_to):
    _registry.register(_LogSimplex, lambda _: _FromLogRatios())


class LogDirichlet(Own):
    """The logarithms of the shares of a ``Dirichlet(concentration)`` variate.

    The density is that of the log-ratios to any one share, so for two shares it is `LogitBeta`'s.
    """

    arg_constraints = {"concentration": constraints.independent(constraints.positive, 1)}
    support = _LogSimplex()
    _parameter_names = ("concentration",)

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        if concentration.dim() < 1:
            raise ValueError("concentration must be at least one-dimensional")
        self.concentration, shape = concentration, concentration.shape
        super().__init__(shape[:-1], shape[-1:], validate_args=validate_args)

    @property
    def mean(self) -> Tensor:
        alpha = self.concentration
        return formulas.f.digamma(alpha) - formulas.f.digamma(alpha.sum(-1, keepdim=True))

    @property
    def variance(self) -> Tensor:
        alpha = self.concentration
        return formulas.f.trigamma(alpha) - formulas.f.trigamma(alpha.sum(-1, keepdim=True))

    def entropy(self) -> Tensor:
        return _log_dirichlet_entropy(self.concentration)

    def _draw(self, shape: torch.Size, generator: Generator) -> Tensor:
        return draw("logdirichlet", shape, generator, self.concentration)

    def _log_prob(self, *operands: Tensor) -> Tensor:
        alpha, x = operands
        return (alpha * x).sum(-1) - dirichlet_log_norm(alpha)


def _log_dirichlet_entropy(concentration: Tensor) -> Tensor:
    alpha = concentration.double()
    mean = formulas.f.digamma(alpha) - formulas.f.digamma(alpha.sum(-1, keepdim=True))
    return (dirichlet_log_norm(alpha) - (alpha * mean).sum(-1)).to(concentration.dtype)


def _register_divergence(ours: type[Own], plain: type[distributions.Distribution]) -> None:
    """A change of variable keeps the divergence."""

    def divergence(p: Own, q: Own) -> Tensor:
        pair = (plain(*[getattr(law, name) for name in law._parameter_names]) for law in (p, q))
        return distributions.kl_divergence(*pair)

    distributions.register_kl(ours, ours)(divergence)


_register_divergence(LogGamma, distributions.Gamma)
_register_divergence(LogitBeta, distributions.Beta)
_register_divergence(LogDirichlet, distributions.Dirichlet)
