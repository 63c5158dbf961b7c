"""The catalogue's functions and derivative formulas, for any framework to evaluate."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from inspect import Parameter, Signature
from math import inf
from types import CodeType
from typing import Any, NamedTuple

from . import _core, special

ARGUMENTS = {row[0]: tuple(row[1]) for row in _core.functions()}
PREDICATES = frozenset(_core.function_kinds()[0])

_ROWS = {row[0]: row for row in _core.functions()}

# Second derivatives from Bessel's equation. It cancels near 0, where the series takes over.
_I1_SERIES = "x * (3 / 8 + x * x * (5 / 96 + x * x * 7 / 3072))"
_PIECEWISE = {
    "i1_grad": f"where(abs(x) < 0.02, {_I1_SERIES}, i1(x) + (i1(x) / x - y) / x)",
    "i1e_grad": f"where(abs(x) < 0.02, exp(-abs(x)) * {_I1_SERIES} - i1e(x),"
    " (i1e(x) / x - y - sign(x) * i1e(x)) / x) - 2 * sign(x) * y",
}

# The limit at the edges of the domain where a formula is 0/0, 0 * inf or inf - inf.
_LIMITS = {
    ("erfcx_grad", "x"): "where(x > 0, 0 * y, -y)",
    ("i1_grad", "x"): "x",
    ("gamma_logpdf", "x"): "-1",
    ("beta_logpdf", "x"): "a - b",
    ("poisson_logpmf", "mu"): "-1",
    ("binom_logpmf", "p"): "2 * k - n",
    ("nbinom_logpmf", "p"): "n",
    ("log_ndtr_diff", "low"): "where(low > 0, -low, 0 * sign(low))",
    ("log_ndtr_diff", "high"): "where(high < 0, -high, 0 * sign(high))",
    ("log_gammainc", "x"): "inf",
    ("log_gammaincc", "x"): "-1",
    ("log_betainc", "x"): "inf",
    ("log_betaincc", "x"): "-inf",
    ("gammainc_grad_a", "x"): "0",
    ("betainc_grad_a", "x"): "0",
    ("betainc_grad_b", "x"): "0",
}


class Formula(NamedTuple):
    """One partial derivative."""

    arguments: tuple[str, ...]
    code: CodeType
    limit: CodeType | None
    #: Whether intermediate rounding is amplified, so that narrow types must work in float64.
    delicate: bool

    @property
    def needs_value(self) -> bool:
        return "y" in self.code.co_names or self.limit is not None

    def __call__(self, scope: Mapping[str, Any], arguments: Sequence[Any], y: Any) -> Any:
        """An array or a number. `scope` has the functions, and those of `operations`."""
        names = dict(zip(self.arguments, arguments), y=y, inf=inf)
        slope = eval(self.code, names, scope)
        if self.limit is None:
            return slope
        return scope["where"]((slope != slope) & (y == y), eval(self.limit, names, scope), slope)


@cache
def formula(name: str, number: int) -> Formula:
    """The derivative of a function in one argument. It raises if there is none."""
    argument, row = ARGUMENTS[name][number], _ROWS[name]
    text = row[4][number] or _PIECEWISE.get(name)
    if text is None:
        raise NotImplementedError(f"reparam has no derivative of {name} in {argument}")
    code, limit = compile(text, name, "eval"), _LIMITS.get((name, argument))
    one_call = text.count("(") == 1 and not any(sign in text[1:] for sign in "+-*/")
    delicate = row[2] not in ("elementary", "exact") and not one_call
    return Formula(ARGUMENTS[name], code, compile(limit, name, "eval") if limit else None, delicate)


def operations(xp: Any, hypot: Callable[[Any, Any], Any]) -> dict[str, Any]:
    """What formulas use besides the catalogue, from the framework `xp`."""
    return {"sqrt": xp.sqrt, "abs": xp.abs, "sign": xp.sign, "where": xp.where, "hypot": hypot}


def describe(function: Callable[..., Any], name: str, module: str) -> None:
    """Gives an adapter's function the name, signature and description of the ufunc."""
    parameters = [Parameter(argument, Parameter.POSITIONAL_ONLY) for argument in ARGUMENTS[name]]
    vars(function)["__signature__"] = Signature(parameters)
    function.__name__ = function.__qualname__ = name
    function.__module__ = module
    function.__doc__ = getattr(special, name).__doc__.split("\n\n", 2)[-1]


def check_count(name: str, values: Sequence[Any]) -> None:
    names = ARGUMENTS[name]
    if len(values) != len(names):
        raise TypeError(f"{name} takes ({', '.join(names)}), but got {len(values)} arguments")
