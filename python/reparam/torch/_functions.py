"""The catalogue's functions, differentiable by its formulas.

An operator's own autograd rule gives silent zeros in forward mode, so the functions go through an
``autograd.Function``. ``allow_in_graph`` keeps Dynamo, which refuses a ``jvp``, out of it.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from numbers import Real
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from .._derivatives import ARGUMENTS, PREDICATES, check_count, describe, formula, operations
from . import _operators

_FLOATS = (torch.float64, torch.float32, torch.float16, torch.bfloat16)


def _operands(name: str, values: Sequence[Any]) -> list[Tensor]:
    """Tensors of one floating dtype on one device, by PyTorch's rules of promotion."""
    check_count(name, values)
    for argument, x in zip(ARGUMENTS[name], values):
        if not isinstance(x, Tensor | Real | torch.SymInt | torch.SymFloat):
            raise TypeError(f"{argument} must be a tensor or a real number, not {type(x).__name__}")
        if not isinstance(x, Tensor) or x.dtype in _FLOATS:
            continue
        if x.is_complex() or x.is_floating_point():
            raise TypeError(f"{argument} must have a real dtype of 16 bits or more: {x.dtype}")
    tensors = [x for x in values if isinstance(x, Tensor)]
    device = _operators.check_devices(ARGUMENTS[name], values) or ("cpu" if tensors else None)
    floats = [x for x in tensors if x.is_floating_point()]
    dtypes = [x.dtype for x in floats if x.dim()] or [x.dtype for x in floats]
    dtype = reduce(torch.promote_types, dtypes) if dtypes else torch.get_default_dtype()
    return [
        x.to(device, dtype)
        if isinstance(x, Tensor)
        else torch.scalar_tensor(x, dtype=torch.float64, device=device).to(dtype)
        for x in values
    ]


def _slope(name: str, number: int, arguments: Sequence[Tensor], y: Tensor) -> Any:
    derivative = formula(name, number)
    dtype = torch.float64 if derivative.delicate else torch.promote_types(y.dtype, torch.float32)
    if dtype != y.dtype:
        arguments = [x.to(dtype) for x in arguments]
        y = _apply(name, *arguments) if derivative.needs_value else y
    return derivative(_SCOPE, arguments, y)


def _pull(ctx: Any, grad: Tensor, wanted: Sequence[bool]) -> list[Tensor | None]:
    *arguments, y = ctx.saved_tensors
    return [
        (grad * _slope(ctx.function, k, arguments, y)).sum_to_size(x.shape).to(x.dtype)
        if wanted[k]
        else None
        for k, x in enumerate(arguments)
    ]


class _Evaluate(torch.autograd.Function):
    @staticmethod
    def forward(*inputs: Any) -> Tensor:
        return _operators.evaluate(inputs[0], inputs[1:])

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.function = inputs[0]
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(*inputs[1:], output)
        ctx.save_for_forward(*inputs[1:], output)

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        if grads[0] is None:
            return (None,) * len(ctx.needs_input_grad)
        return None, *_pull(ctx, grads[0], ctx.needs_input_grad[1:])

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Any:
        # PyTorch turns forward mode off here, which would make an outer level's derivative zero.
        with forward_ad._set_fwd_grad_enabled(True):
            *arguments, y = (forward_ad.unpack_dual(x).primal for x in ctx.saved_tensors)
            terms = [
                tangent * _slope(ctx.function, k, arguments, y)
                for k, tangent in enumerate(tangents[1:])
                if tangent is not None
            ]
            return sum(terms, torch.zeros_like(y)).to(y.dtype)

    @staticmethod
    def vmap(info: Any, in_dims: Any, *inputs: Any) -> tuple[Tensor, int]:
        name, *arguments = inputs
        rank = max(x.dim() - (axis is not None) for x, axis in zip(arguments, in_dims[1:]))
        return _apply(name, *_operators.batch_first(arguments, in_dims[1:], rank)), 0


def is_transformed() -> bool:
    """Whether forward mode, or a transform of ``torch.func``, is active."""
    return forward_ad._current_level >= 0 or torch._C._are_functorch_transforms_active()


def is_differentiated(tensors: Sequence[Tensor]) -> bool:
    """Whether any mode of autograd, or any transform, might be following the tensors."""
    return is_transformed() or (torch.is_grad_enabled() and any(x.requires_grad for x in tensors))


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def _apply(name: str, *values: Any) -> Tensor:
    arguments = _operands(name, values)
    if name in PREDICATES:
        arguments = [x.detach() for x in arguments]
    if is_differentiated(arguments):
        return _Evaluate.apply(name, *arguments)
    return _operators.evaluate(name, arguments)


def _define(name: str) -> Callable[..., Tensor]:
    def function(*values: Any) -> Tensor:
        return _apply(name, *values)

    describe(function, name, "reparam.torch")
    return function


def _save(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.function, arguments = inputs
    ctx.wanted = [x.requires_grad for x in arguments]
    ctx.save_for_backward(*arguments, output)


# An exported graph holds the bare operator, and can still be trained.
torch.library.register_autograd(
    "reparam::evaluate", lambda ctx, grad: (None, _pull(ctx, grad, ctx.wanted)), setup_context=_save
)

FUNCTIONS = {name: _define(name) for name in ARGUMENTS}
_SCOPE = FUNCTIONS | operations(torch, lambda x, y: torch.hypot(x, y + torch.zeros_like(x)))
