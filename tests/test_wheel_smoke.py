"""The pins of the release workflow stay those of this code."""

from .wheel_smoke import differences


def test_the_wheel_has_the_pinned_bits():
    assert differences() == {}
