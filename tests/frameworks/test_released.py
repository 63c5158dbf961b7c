"""Every class still opens its released pickle, and still draws its released bits."""

import json
import pickle
from importlib import import_module

import numpy as np
import pytest

from ..helpers import same_bits
from . import pin

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")

RECORDS = json.loads(pin.DIGESTS.read_text())


@pytest.mark.parametrize("framework", pin.MODULES)
def test_every_class_is_recorded(framework):
    recorded = {key.partition("-")[0] for key in RECORDS}
    wanted = {f"{framework}.{name}" for name in pin.module(framework).__all__}
    assert wanted <= recorded, "add its case to tests/frameworks/pin.py, and run that"


@pytest.mark.parametrize("key", RECORDS)
def test_seeded_draws_and_their_gradients(key):
    assert pin.digests(*key.split(".")) == RECORDS[key]


def behaviour(framework, law):
    """What a user would ask of a law."""
    if framework == "numpyro":
        jax = import_module("jax")
        x, wider = law.sample(jax.random.key(1), (4,)), jax.jit(lambda same: same)(law)
    else:
        import_module("torch").manual_seed(1)
        x, wider = law.sample((4,)), law.expand((4, *law.batch_shape))
    tails = [law.cdf(x)] if hasattr(law, "log_cdf") else []
    return [np.asarray(y) for y in (x, law.log_prob(x), wider.log_prob(x), law.mean, *tails)]


@pytest.mark.parametrize("key", RECORDS)
def test_a_pickle_opens_whole(key):
    framework, case = key.split(".")
    fresh = pin.small(framework, case)
    opened = pickle.loads((pin.FOLDER / f"{key}.pickle").read_bytes())
    assert type(opened) is type(fresh)
    pairs = list(zip(behaviour(framework, opened), behaviour(framework, fresh), strict=True))
    assert same_bits(*pairs[0])
    for got, wanted in pairs[1:]:
        np.testing.assert_allclose(got, wanted, rtol=1e-5)
