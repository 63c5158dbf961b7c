"""A law's log-density and its partials, as one foreign call that is differentiable in turn."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.custom_derivatives import SymbolicZero

from .. import _higher_orders
from .._compositions import Formulas
from .._law_info import LAWS, Index, raised
from . import _ffi
from ._functions import FUNCTIONS

formulas = Formulas(jnp, FUNCTIONS)


def _kernel(name: str, wanted: int, dtype: Any, *inputs: Array) -> list[Array]:
    shape, count = jnp.broadcast_shapes(*(x.shape for x in inputs)), wanted.bit_count()
    return _ffi.call("reparam_law", name, inputs, shape, dtype, count, wanted=np.uint32(wanted))


def _partials(
    name: str, indices: set[Index], dtype: Any, inputs: Sequence[Array]
) -> dict[Index, Array]:
    info = LAWS[name]
    wanted = info.mask(indices & info.bits.keys())
    found = dict(zip(info.indices(wanted), _call(name, wanted, dtype, *inputs)))
    for index in indices - found.keys():
        formula = _higher_orders.partial(formulas, jax.grad, name, index)
        found[index] = formula(*jnp.broadcast_arrays(*(x.astype(dtype) for x in inputs)))
    return found


def _jvp(
    name: str, wanted: int, dtype: Any, inputs: Sequence[Array], tangents: Sequence[Any]
) -> tuple[list[Array], list[Array]]:
    indices = LAWS[name].indices(wanted)
    live = {k: x.astype(dtype) for k, x in enumerate(tangents) if not isinstance(x, SymbolicZero)}
    needed = {raised(index, k) for index in indices for k in live}
    found = _partials(name, {*indices, *needed}, dtype, inputs)
    terms = ([x * found[raised(index, k)] for k, x in live.items()] for index in indices)
    return [found[index] for index in indices], [sum(rest, first) for first, *rest in terms]


_call = jax.custom_jvp(_kernel, nondiff_argnums=(0, 1, 2))
_call.defjvp(_jvp, symbolic_zeros=True)


@partial(jax.jit, static_argnums=0)
def _log_prob(name: str, *inputs: Array) -> Array:
    dtype, rank = jnp.result_type(float, *inputs), max(x.ndim for x in inputs)
    operands = (_ffi.with_rank(x, rank) for x in inputs)
    return _call(name, 1, jnp.promote_types(dtype, jnp.float32), *operands)[0].astype(dtype)


def log_prob(name: str, values: Sequence[Any]) -> Array:
    """Of the parameters, then the value. Each is read in its own dtype."""
    names = (variable[0] for variable in LAWS[name].native.inputs)
    arrays = (jnp.asarray(x) if isinstance(x, list | tuple) else x for x in values)
    return _log_prob(name, *map(_ffi.real, names, arrays))
