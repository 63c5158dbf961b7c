"""The survival example, against SciPy's fit of censored data."""

import runpy
from functools import partial
from pathlib import Path

import numpy as np
from scipy import optimize, stats

EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "examples/censored_survival.py"))
DATA = EXAMPLE["RELAPSED"], EXAMPLE["CENSORED"]


def test_the_fit_is_scipys():
    data = stats.CensoredData(uncensored=DATA[0], right=DATA[1])
    optimizer = partial(optimize.fmin, xtol=1e-10, ftol=1e-13)
    shape, _, scale = stats.gamma.fit(data, floc=0, optimizer=optimizer)
    np.testing.assert_allclose(EXAMPLE["fit"](*DATA), [shape, scale], rtol=1e-6)


def test_the_gradient_holds_where_survival_underflows():
    logs = np.log([3.0, 0.01])
    slopes = optimize.approx_fprime(logs, lambda at: EXAMPLE["loss"](at, *DATA)[0], 1e-7)
    np.testing.assert_allclose(EXAMPLE["loss"](logs, *DATA)[1], slopes, rtol=1e-5)


def test_it_reports_the_fit(capsys):
    EXAMPLE["main"]()
    assert "median remission" in capsys.readouterr().out
