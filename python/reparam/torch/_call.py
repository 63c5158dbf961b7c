"""A law's log-density and its partials, by two routes with the same bits.

Plain eager autograd makes one native call forward, which keeps the wanted partials, and one
backward. All else goes through the operator, whose outputs are differentiable in turn.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from .. import _core, _higher_orders
from .._compositions import Formulas
from .._law_info import LAWS, Index, LawInfo, raised
from . import _operators
from ._functions import FUNCTIONS, is_differentiated
from ._operators import as_array

formulas = Formulas(torch, FUNCTIONS)


def _is_transformed() -> bool:
    return forward_ad._current_level >= 0 or torch._C._are_functorch_transforms_active()


def is_plain(tensors: Sequence[Tensor]) -> bool:
    """Whether the tensors are on the CPU, and nothing but eager reverse mode follows them."""
    return (
        not torch.compiler.is_compiling()
        and not _is_transformed()
        and not torch._C._is_tracing()
        and _operators.is_on_host(tensors)
    )


def _partials(
    name: str, indices: set[Index], dtype: torch.dtype, inputs: Sequence[Tensor]
) -> dict[Index, Tensor]:
    """Differentiable outputs, in the inputs' common shape."""
    info, found = LAWS[name], {}
    if wanted := info.mask(indices & info.bits.keys()):
        run = _Call.apply if is_differentiated(inputs) else _Call.forward
        found.update(zip(info.indices(wanted), run(name, wanted, dtype, *inputs)))
    for index in indices - found.keys():
        formula = _higher_orders.partial(formulas, torch.func.grad, name, index)
        found[index] = formula(*torch.broadcast_tensors(*(x.double() for x in inputs))).to(dtype)
    return found


def _pull(
    call: tuple[str, torch.dtype],
    inputs: Sequence[Tensor],
    known: Mapping[Index, Tensor],
    grads: Mapping[Index, Tensor | None],
    wanted: Sequence[bool],
) -> list[Tensor | None]:
    """The gradient in each wanted input. Partials that are `known` are not computed again."""
    given = {index: grad for index, grad in grads.items() if grad is not None}
    numbers = [k for k, needed in enumerate(wanted) if needed and given]
    missing = {raised(index, k) for index in given for k in numbers} - known.keys()
    found = {**known, **_partials(call[0], missing, call[1], inputs)}
    pulled: list[Tensor | None] = [None] * len(inputs)
    for k in numbers:
        first, *rest = (grad * found[raised(index, k)] for index, grad in given.items())
        pulled[k] = sum(rest, first).sum_to_size(inputs[k].shape).to(inputs[k].dtype)
    return pulled


def _save(ctx: Any, inputs: tuple[Any, ...], output: Sequence[Tensor]) -> None:
    """The value is no partial, so it is not kept, and the caller may change it in place."""
    name, wanted, dtype, *tensors = inputs
    ctx.call, ctx.indices, ctx.count = (name, dtype), LAWS[name].indices(wanted), len(tensors)
    ctx.save_for_backward(*tensors, *(x for index, x in zip(ctx.indices, output) if index))


def _backward(ctx: Any, grads: Sequence[Any], wanted: Sequence[bool]) -> list[Tensor | None]:
    saved = ctx.saved_tensors
    known = dict(zip(filter(None, ctx.indices), saved[ctx.count :]))
    return _pull(ctx.call, saved[: ctx.count], known, dict(zip(ctx.indices, grads)), wanted)


class _Call(torch.autograd.Function):
    @staticmethod
    def forward(*inputs: Any) -> tuple[Tensor, ...]:
        name, wanted, dtype, *tensors = inputs
        return tuple(_operators.law(name, wanted, dtype, tensors))

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, ...]) -> None:
        ctx.set_materialize_grads(False)
        _save(ctx, inputs, output)
        ctx.save_for_forward(*inputs[3:])

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        return None, None, None, *_backward(ctx, grads, ctx.needs_input_grad[3:])

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Any:
        (name, dtype), live = ctx.call, {k: x for k, x in enumerate(tangents[3:]) if x is not None}
        # PyTorch turns forward mode off here, which would make an outer level's derivative zero.
        with forward_ad._set_fwd_grad_enabled(True):
            inputs = [forward_ad.unpack_dual(x).primal for x in ctx.saved_tensors[: ctx.count]]
            needed = {raised(index, k) for index in ctx.indices for k in live}
            found = _partials(name, needed, dtype, inputs)
            terms = (
                [x * found[raised(index, k)] for k, x in live.items()] for index in ctx.indices
            )
            return tuple(sum(rest, first).to(dtype) for first, *rest in terms)

    @staticmethod
    def vmap(info: Any, in_dims: Any, *inputs: Any) -> tuple[Any, Any]:
        tensors, axes = inputs[3:], in_dims[3:]
        rank = max(x.dim() - (axis is not None) for x, axis in zip(tensors, axes))
        results = _Call.apply(*inputs[:3], *_operators.batch_first(tensors, axes, rank))
        return results, (0,) * len(results)


def _save_operator(ctx: Any, inputs: tuple[Any, ...], output: Sequence[Tensor]) -> None:
    ctx.wanted = [x.requires_grad for x in inputs[3]]
    ctx.set_materialize_grads(False)
    _save(ctx, (*inputs[:3], *inputs[3]), output)


# An exported graph holds the bare operator, and can still be trained.
torch.library.register_autograd(
    "reparam::law",
    lambda ctx, grads: (None, None, None, _backward(ctx, grads, ctx.wanted)),
    setup_context=_save_operator,
)


def _first_order(info: LawInfo, inputs: Sequence[Tensor]) -> int:
    """The value, and the kernels' partials in the inputs that reverse mode follows."""
    if not torch.is_grad_enabled():
        return 1
    return 1 + sum([info.bits.get((k,), 0) for k, x in enumerate(inputs) if x.requires_grad])


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def log_prob(name: str, dtype: torch.dtype, *inputs: Tensor) -> Tensor:
    """The route for any tensors. `dtype` is ``float64`` or ``float32``."""
    info = LAWS[name]
    device = _operators.check_devices([x[0] for x in info.native.inputs], inputs)
    inputs = tuple(x.to(device) for x in inputs)
    # A transform would differentiate every output, used or not.
    wanted = 1 if _is_transformed() else _first_order(info, inputs)
    return (_Call.apply if is_differentiated(inputs) else _Call.forward)(
        name, wanted, dtype, *inputs
    )[0]


class _Eager(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *arguments: Any) -> Tensor:  # type: ignore[override]
        (name, dtype, results), *inputs = arguments
        value, *partials = map(torch.from_numpy, results)
        ctx.call, ctx.count = (name, dtype), len(inputs)
        ctx.save_for_backward(*inputs, *partials)
        return value

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        saved, wanted = ctx.saved_tensors, ctx.needs_input_grad[1:]
        inputs, partials = saved[: ctx.count], saved[ctx.count :]
        shapes = [x.shape for x, needed in zip(inputs, wanted) if needed]
        # The saved partials are constants, which would give an outer derivative of 0.
        if torch.is_grad_enabled() or len(shapes) != len(partials) or not is_plain(grads + saved):
            return None, *_pull(ctx.call, inputs, {}, {(): grads[0]}, wanted)
        cotangent, *arrays = map(as_array, grads + partials)
        sums = iter(_core.contract(cotangent, arrays, shapes, ctx.call[1] is torch.float32))
        return None, *[torch.from_numpy(next(sums)) if needed else None for needed in wanted]


def plain_log_prob(
    name: str, dtype: torch.dtype, inputs: Sequence[Tensor], validate: bool
) -> Tensor:
    """The route for tensors that are `is_plain`.

    It raises ``ValueError`` if they do not broadcast, or if asked, for a value outside the support.
    """
    info = LAWS[name]
    arrays, wanted = list(map(as_array, inputs)), _first_order(info, inputs)
    results = info.native.call(wanted, arrays, dtype is torch.float32, validate)
    if is_differentiated(inputs):
        return _Eager.apply((name, dtype, results), *inputs)
    return torch.from_numpy(results[0])
