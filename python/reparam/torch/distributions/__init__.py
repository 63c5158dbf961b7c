"""Laws with exact samplers, exact pathwise gradients, and differentiable tails and quantiles.

Each subclasses PyTorch's where it has the law. ``torch.manual_seed`` controls the draws.
"""

from ._continuous import Beta, Chi2, Dirichlet, Gamma, StudentT, VonMises
from ._discrete import Binomial, NegativeBinomial, Poisson
from ._log_space import LogDirichlet, LogGamma, LogitBeta
from ._truncated import TruncatedNormal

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
