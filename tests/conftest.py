import pytest
from mpmath import mp


@pytest.fixture
def high_precision():
    with mp.workprec(200):
        yield
