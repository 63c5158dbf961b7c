"""The laws of ``reparam.torch.distributions``, for ``pyro.sample``."""

# Pyro makes some of its classes at run time.
# mypy: allow-subclassing-any

from ._extras import require

require("torch", "pyro")

import pyro.distributions as theirs
from pyro.distributions.torch_distribution import TorchDistributionMixin

from .torch import distributions as ours

__all__ = [
    "Beta",
    "Binomial",
    "Chi2",
    "Dirichlet",
    "Gamma",
    "LogDirichlet",
    "LogGamma",
    "LogitBeta",
    "NegativeBinomial",
    "Poisson",
    "StudentT",
    "TruncatedNormal",
    "VonMises",
]


class Beta(ours.Beta, theirs.Beta):
    """`reparam.torch.distributions.Beta`, for Pyro."""


class Binomial(ours.Binomial, theirs.Binomial):
    """`reparam.torch.distributions.Binomial`, for Pyro."""


class Chi2(ours.Chi2, theirs.Chi2):
    """`reparam.torch.distributions.Chi2`, for Pyro."""


class Dirichlet(ours.Dirichlet, theirs.Dirichlet):
    """`reparam.torch.distributions.Dirichlet`, for Pyro."""


class Gamma(ours.Gamma, theirs.Gamma):
    """`reparam.torch.distributions.Gamma`, for Pyro."""


class LogDirichlet(ours.LogDirichlet, TorchDistributionMixin):
    """`reparam.torch.distributions.LogDirichlet`, for Pyro."""


class LogGamma(ours.LogGamma, TorchDistributionMixin):
    """`reparam.torch.distributions.LogGamma`, for Pyro."""


class LogitBeta(ours.LogitBeta, TorchDistributionMixin):
    """`reparam.torch.distributions.LogitBeta`, for Pyro."""


class NegativeBinomial(ours.NegativeBinomial, theirs.NegativeBinomial):
    """`reparam.torch.distributions.NegativeBinomial`, for Pyro."""


class Poisson(ours.Poisson, theirs.Poisson):
    """`reparam.torch.distributions.Poisson`, for Pyro."""


class StudentT(ours.StudentT, theirs.StudentT):
    """`reparam.torch.distributions.StudentT`, for Pyro."""


class TruncatedNormal(ours.TruncatedNormal, TorchDistributionMixin):
    """`reparam.torch.distributions.TruncatedNormal`, for Pyro."""


class VonMises(ours.VonMises, theirs.VonMises):
    """`reparam.torch.distributions.VonMises`, for Pyro."""
