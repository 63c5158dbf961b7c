import numpy as np

from examples import pumps


def test_the_fitted_posterior_is_within_two_percent_of_the_exact_one():
    assert np.allclose(pumps.fit(), pumps.exact(), rtol=0.02, atol=0)


def test_it_prints_a_row_for_each_pump(capsys):
    pumps.main()
    last = capsys.readouterr().out.splitlines()[-1].split()
    assert (last[:2], last[-2:]) == (["10", "22"], ["22.700", "11.410"])
