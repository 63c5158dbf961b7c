"""Fit a gamma survival model to right-censored times, by maximum likelihood.

A patient who relapsed contributes the density at that time. One who was still in remission when
observation ended contributes the upper tail, so the gradient needs that of `log_gammaincc` in the
shape.

The data are the weeks of remission of the 21 children treated with 6-mercaptopurine in
E. J. Freireich et al., "The effect of 6-mercaptopurine on the duration of steroid-induced
remissions in acute leukemia", Blood 21 (1963), 699-716.

Run it with `python examples/censored_survival.py`; it needs SciPy for the optimiser.
"""

import numpy as np
from numpy.typing import NDArray
from reparam import special
from scipy.optimize import minimize

Array = NDArray[np.float64]

RELAPSED = np.array([6, 6, 6, 7, 10, 13, 16, 22, 23], float)
CENSORED = np.array([6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35], float)


def loss(logs: Array, relapsed: Array, censored: Array) -> tuple[float, Array]:
    """The negative log-likelihood and its gradient, in the logarithms of the shape and scale."""
    shape, scale = np.exp(logs)
    seen, unseen = relapsed / scale, censored / scale
    log_survival = special.log_gammaincc(shape, unseen)
    hazard = np.exp(special.gamma_logpdf(unseen, shape) - log_survival)

    value = np.sum(special.gamma_logpdf(seen, shape) - logs[1]) + np.sum(log_survival)
    by_shape = np.sum(np.log(seen) - special.digamma(shape))
    by_shape += np.sum(special.log_gammaincc_grad_a(shape, unseen))
    by_log_scale = np.sum(seen - shape) + np.sum(unseen * hazard)
    return -value, -np.array([shape * by_shape, by_log_scale])


def fit(relapsed: Array, censored: Array) -> tuple[float, float]:
    """The shape and scale, starting from the best exponential law."""
    start = np.log([1, (relapsed.sum() + censored.sum()) / len(relapsed)])
    found = minimize(loss, start, args=(relapsed, censored), jac=True, options={"gtol": 1e-7})
    if not found.success:
        raise ArithmeticError(found.message)
    shape, scale = np.exp(found.x)
    return shape, scale


def main() -> None:
    shape, scale = fit(RELAPSED, CENSORED)
    print(f"shape {shape:.3f}, scale {scale:.2f} weeks")
    print(f"median remission {scale * special.gammaincinv(shape, 0.5):.1f} weeks")
    print(f"in remission after a year {special.gammaincc(shape, 52 / scale):.1%}")


if __name__ == "__main__":
    main()
