"""The partials of a law that its kernels lack: past the second, and in a count.

They come from the framework's autograd on a composition of functions, and have no error bound.
"""

from collections.abc import Callable
from typing import Any

from ._compositions import Array, Formulas
from ._law_info import Index

_COMPOSITIONS: dict[str, Callable[[Formulas, Array, Array, Array], Array]] = {
    "gamma": Formulas.gamma_log_prob,
    "negative_binomial_probs": lambda f, r, p, k: f.negative_binomial_log_prob(
        r, f.from_probs(p), k
    ),
    "negative_binomial_logits": lambda f, r, logits, k: f.negative_binomial_log_prob(
        r, f.from_logits(logits), k
    ),
    "negative_binomial2": lambda f, mean, r, k: f.negative_binomial_log_prob(
        r, f.from_odds(mean, r), k
    ),
}


def partial(formulas: Formulas, grad: Callable[..., Any], name: str, index: Index) -> Any:
    """The partial, as a function of floating arrays of one shape. `grad` is the framework's."""
    if name not in _COMPOSITIONS:
        raise NotImplementedError(f"reparam has no derivative of {name} in inputs {index}")
    if not index:
        return lambda *inputs: _COMPOSITIONS[name](formulas, *inputs)
    inner = partial(formulas, grad, name, index[1:])
    return grad(lambda *inputs: inner(*inputs).sum(), index[0])
