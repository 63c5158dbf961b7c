"""NumPyro's laws with exact samplers, and tails and quantiles differentiable in the parameters."""

# NumPyro declares no types.
# mypy: allow-subclassing-any, allow-untyped-decorators

from ._extras import require

require("jax", "numpyro")

from typing import Any

import jax
import jax.numpy as jnp
import numpyro.distributions as theirs
from jax import Array
from jax.typing import ArrayLike
from numpyro.distributions import constraints
from numpyro.distributions.util import promote_shapes, validate_sample

from ._compositions import CDF, LOG_CDF, LOG_SURVIVAL, Chance, Formulas, Tail
from .jax import random
from .jax._functions import FUNCTIONS

__all__ = ["Beta", "Gamma", "NegativeBinomial", "StudentT"]

_formulas = Formulas(jnp, FUNCTIONS)


def _floats(*values: Any) -> list[Array]:
    dtype = jnp.result_type(float, *values)
    return [jnp.asarray(x, dtype) for x in values]


class _Tails:
    def _tail(self, value: ArrayLike, tail: Tail) -> Array:
        raise NotImplementedError

    def cdf(self, value: ArrayLike) -> Array:
        """P(X <= value)."""
        return self._tail(value, CDF)

    def log_cdf(self, value: ArrayLike) -> Array:
        """log P(X <= value), finite where that underflows."""
        return self._tail(value, LOG_CDF)

    def log_survival(self, value: ArrayLike) -> Array:
        """log P(X > value), finite where that underflows."""
        return self._tail(value, LOG_SURVIVAL)


class Gamma(_Tails, theirs.Gamma):
    """``Gamma(concentration, rate=1)``."""

    def sample(self, key: Any, sample_shape: tuple[int, ...] = ()) -> Array:
        x = random.gamma(key, self.concentration, self.shape(sample_shape)) / self.rate
        return jnp.maximum(x, jnp.finfo(x.dtype).tiny)

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        return _formulas.gamma_log_prob(*_floats(self.concentration, self.rate, value))

    def _tail(self, value: ArrayLike, tail: Tail) -> Array:
        return _formulas.gamma_tail(*_floats(self.concentration, self.rate, value), tail=tail)

    def icdf(self, q: ArrayLike) -> Array:
        return _formulas.gamma_icdf(*_floats(self.concentration, self.rate, q))


class Beta(_Tails, theirs.Beta):
    """``Beta(concentration1, concentration0)``."""

    def sample(self, key: Any, sample_shape: tuple[int, ...] = ()) -> Array:
        x = random.beta(key, self.concentration1, self.concentration0, self.shape(sample_shape))
        limits = jnp.finfo(x.dtype)
        return jnp.clip(x, limits.tiny, 1 - limits.eps / 2)

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        return _formulas.f.beta_logpdf(value, self.concentration1, self.concentration0)

    def _tail(self, value: ArrayLike, tail: Tail) -> Array:
        a, b, x = _floats(self.concentration1, self.concentration0, value)
        return _formulas.beta_tail(a, b, _formulas.from_probs(x), tail)

    def icdf(self, q: ArrayLike) -> Array:
        return _formulas.f.betaincinv(self.concentration1, self.concentration0, q)


class StudentT(_Tails, theirs.StudentT):
    """``StudentT(df, loc=0, scale=1)``."""

    def sample(self, key: Any, sample_shape: tuple[int, ...] = ()) -> Array:
        return self.loc + self.scale * random.t(key, self.df, self.shape(sample_shape))

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        df, loc, scale, x = _floats(self.df, self.loc, self.scale, value)
        return _formulas.student_log_prob(df, (x - loc) / scale) - jnp.log(scale)

    def _tail(self, value: ArrayLike, tail: Tail) -> Array:
        return _formulas.student_tail(*_floats(self.df, self.loc, self.scale, value), tail=tail)

    def icdf(self, q: ArrayLike) -> Array:
        return _formulas.student_icdf(*_floats(self.df, self.loc, self.scale, q))


class NegativeBinomial(_Tails, theirs.Distribution):
    """The successes before `total_count` failures, from either `probs` or `logits`."""

    arg_constraints = {"total_count": constraints.positive, "logits": constraints.real}
    support = constraints.nonnegative_integer

    def __init__(
        self,
        total_count: ArrayLike,
        probs: ArrayLike | None = None,
        logits: ArrayLike | None = None,
        *,
        validate_args: bool | None = None,
    ) -> None:
        if (probs is None) == (logits is None):
            raise ValueError("exactly one of probs and logits must be given")
        if probs is not None:
            logits = jnp.log(probs) - jnp.log1p(jnp.negative(probs))
        self.total_count, self.logits = promote_shapes(*_floats(total_count, logits))
        shape = jnp.broadcast_shapes(jnp.shape(self.total_count), jnp.shape(self.logits))
        super().__init__(shape, validate_args=validate_args)

    @property
    def probs(self) -> Array:
        return jax.nn.sigmoid(self.logits)

    @property
    def mean(self) -> Array:
        return self.total_count * jnp.exp(self.logits)

    @property
    def variance(self) -> Array:
        return self.mean * (1 + jnp.exp(self.logits))

    def sample(self, key: Any, sample_shape: tuple[int, ...] = ()) -> Array:
        first, second = jax.random.split(key)
        x = random.gamma(first, self.total_count, self.shape(sample_shape))
        return random.poisson(second, x * jnp.exp(self.logits))

    def _operands(self, value: ArrayLike) -> tuple[Array, Chance, Array]:
        r, logits, k = _floats(self.total_count, self.logits, value)
        return r, _formulas.from_logits(logits), k

    @validate_sample
    def log_prob(self, value: ArrayLike) -> Array:
        return _formulas.negative_binomial_log_prob(*self._operands(value))

    def _tail(self, value: ArrayLike, tail: Tail) -> Array:
        return _formulas.negative_binomial_tail(*self._operands(value), tail)
