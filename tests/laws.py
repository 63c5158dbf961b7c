"""Each sampler's law, and parameters on both sides of each of its switches of method."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import stats

INF = np.inf


@dataclass
class Law:
    scipy: Callable
    # The first is the typical one.
    cases: list[tuple]
    refused: tuple = ()
    counts: bool = False

    @property
    def typical(self):
        return self.cases[0]


def each(*values):
    return [(value,) for value in values]


LAWS = {
    "random": Law(stats.uniform, [()]),
    "uniform": Law(
        lambda low, high: stats.uniform(low, high - low), [(-2.0, 6.0)], ((1, 0), (0, INF))
    ),
    "standard_normal": Law(stats.norm, [()]),
    "normal": Law(stats.norm, [(3.0, 0.5)], ((0, -1), (INF, 1))),
    "standard_gamma": Law(
        stats.gamma, each(2.5, 0.03, 0.5, 0.999, 1.0, 40.0, 1e12, 1.1e12), ((-1,), (INF,))
    ),
    "gamma": Law(lambda a, s: stats.gamma(a, scale=s), [(3.0, 0.1), (0.2, 7.0)], ((1, -1),)),
    "loggamma": Law(stats.loggamma, each(0.5, 1e-6, 1.0, 30.0), ((-1e-300,),)),
}
