"""Variational inference for the failure rates of ten pumps, by pathwise gradients.

The data are from Gaver and O'Muircheartaigh (1987), "Robust empirical Bayes analyses of event
rates", Technometrics 29: failures of ten pumps at the Farley 1 nuclear plant.

    rate ~ Gamma(shape=0.7, rate=0.93),    failures ~ Poisson(rate * time)

The posterior is a gamma law too, so the fit can be checked exactly.
"""

import numpy as np
from numpy.typing import NDArray
from reparam.random import default_rng

Array = NDArray[np.float64]

FAILURES = np.array([5, 1, 5, 14, 3, 19, 1, 1, 4, 22], dtype=np.float64)
KILOHOURS = np.array([94.32, 15.72, 62.88, 125.76, 5.24, 31.44, 1.048, 1.048, 2.096, 10.48])
PRIOR_SHAPE, PRIOR_RATE = 0.7, 0.93


def log_joint_slope(rate: Array) -> Array:
    """The derivative of the log of prior times likelihood: all that the fit knows of the model."""
    return (PRIOR_SHAPE - 1) / rate - PRIOR_RATE + FAILURES / rate - KILOHOURS


def fit(steps: int = 1500, draws: int = 256, seed: int = 1) -> tuple[Array, Array]:
    """The shape and rate of a gamma law for each pump, by Adam on the log shape and log mean."""
    rng = default_rng(seed)
    position, momentum, energy = np.ones((2, 10)), np.zeros((2, 10)), np.zeros((2, 10))
    for step in range(1, steps + 1):
        shape, mean = np.exp(position)
        scale = mean / shape
        x, dx_dshape, dx_dscale = rng.gamma(shape, scale, size=(draws, 10), grad=True)
        # The bound's gradient through the draws alone (Roeder, Wu and Duvenaud 2017).
        pull = log_joint_slope(x) - ((shape - 1) / x - 1 / scale)
        by_log_mean = pull * dx_dscale * scale
        gradient = np.mean([pull * dx_dshape * shape - by_log_mean, by_log_mean], axis=1)
        momentum += 0.1 * (gradient - momentum)
        energy += 0.02 * (gradient**2 - energy)
        position += 0.05 * (1 - step / steps) * momentum / (np.sqrt(energy) + 1e-8)
    shape, mean = np.exp(position)
    return shape, shape / mean


def exact() -> tuple[Array, Array]:
    return PRIOR_SHAPE + FAILURES, PRIOR_RATE + KILOHOURS


def main() -> None:
    print("                           fitted posterior     exact posterior")
    print("pump  failures   kilohours    shape     rate     shape     rate")
    for pump, row in enumerate(zip(FAILURES, KILOHOURS, *fit(), *exact()), start=1):
        print("{:4d}{:10.0f}{:12.3f}{:9.3f}{:9.3f}{:10.3f}{:9.3f}".format(pump, *row))


if __name__ == "__main__":
    main()
