"""The catalogue's functions, differentiable by its formulas."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array
from jax.custom_derivatives import SymbolicZero

from .._derivatives import ARGUMENTS, PREDICATES, check_count, describe, formula, operations
from . import _ffi


def _kernel(name: str, *arguments: Array) -> Array:
    shape, dtype = jnp.broadcast_shapes(*(x.shape for x in arguments)), arguments[0].dtype
    operands = [_ffi.with_rank(x, len(shape)) for x in arguments]
    return _ffi.call("reparam_evaluate", name, operands, shape, dtype, 1)[0]


def _formula(name: str, number: int, dtype: Any, y: Array, *arguments: Array) -> Array:
    """A derivative, worked out in `dtype`."""
    derivative, narrow = formula(name, number), jnp.promote_types(y.dtype, jnp.float32)
    if dtype != y.dtype:
        arguments = tuple(x.astype(dtype) for x in arguments)
        y = _evaluate(name, *arguments) if derivative.needs_value else y
    return jnp.asarray(derivative(_SCOPE, arguments, y), narrow)


def _formula_x64(name: str, number: int, *operands: Array) -> Array:
    with jax.enable_x64(True):
        return _formula(name, number, jnp.float64, *operands)


def _jvp_x32(
    name: str, number: int, operands: Sequence[Array], tangents: Sequence[Any]
) -> tuple[Array, Array]:
    """Tangents are transposed later, where float64 is off, so they stay in float32."""
    live = {k: x for k, x in enumerate(tangents) if not isinstance(x, SymbolicZero)}

    def narrow(moved: dict[int, Array]) -> Array:
        return _formula(name, number, jnp.float32, *(dict(enumerate(operands)) | moved).values())

    _, tangent = jax.jvp(narrow, ({k: operands[k] for k in live},), (live,))
    return _widened(name, number, *operands), tangent


_widened = jax.custom_jvp(_formula_x64, nondiff_argnums=(0, 1))
_widened.defjvp(_jvp_x32, symbolic_zeros=True)


def _slope(name: str, number: int, arguments: Sequence[Array], y: Array) -> Array:
    if not formula(name, number).delicate:
        return _formula(name, number, jnp.promote_types(y.dtype, jnp.float32), y, *arguments)
    if jax.dtypes.canonicalize_dtype(jnp.float64) == jnp.float64:
        return _formula(name, number, jnp.float64, y, *arguments)
    return _widened(name, number, y, *arguments)


def _jvp(name: str, arguments: Sequence[Array], tangents: Sequence[Any]) -> tuple[Array, Array]:
    y = _evaluate(name, *arguments)
    terms = [
        (tangent * _slope(name, k, arguments, y)).astype(y.dtype)
        for k, tangent in enumerate(tangents)
        if not isinstance(tangent, SymbolicZero)
    ]
    return y, sum(terms, jnp.zeros_like(y))


_evaluate = jax.custom_jvp(_kernel, nondiff_argnums=(0,))
_evaluate.defjvp(_jvp, symbolic_zeros=True)


@partial(jax.jit, static_argnums=0)
def _apply(name: str, *arguments: Array) -> Array:
    if name in PREDICATES:
        return _kernel(name, *jax.lax.stop_gradient(arguments)) != 0
    return _evaluate(name, *arguments)


def _define(name: str) -> Callable[..., Array]:
    def function(*values: Any) -> Array:
        check_count(name, values)
        arrays = list(map(_ffi.real, ARGUMENTS[name], values))
        dtype = jnp.result_type(float, *arrays)
        return _apply(name, *(x.astype(dtype) for x in arrays))

    describe(function, name, "reparam.jax")
    return function


FUNCTIONS = {name: _define(name) for name in ARGUMENTS}
_SCOPE = FUNCTIONS | operations(jnp, jnp.hypot)
