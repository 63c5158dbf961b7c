"""The public Python API is the one in `public_api.txt`."""

import pytest

from .public_api import SNAPSHOT, changes, current, parse


def test_the_api_is_as_recorded():
    breaks, additions = changes(parse(SNAPSHOT.read_text()), current())
    assert not breaks, "\n".join(["Released code would stop working:", *breaks])
    assert not additions, "\n".join(["Run `python -m tests.public_api` to record:", *additions])


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("(a, b=1)", "(a, b=1, c=2, *, d=3)", False),
        ("(a, b)", "(a, b=1)", False),
        ("(a, /, *, b=...)", "(a, b=None)", False),
        ("(a)", "(a, *rest, **options)", False),
        ("ufunc f->f", "ufunc f->f d->d", False),
        ("(a, b=1)", "(a, b=2)", True),
        ("(a, b=1)", "(a, b)", True),
        ("(a, b=1)", "(a, c=1)", True),
        ("(a, b=1)", "(a, c=0, b=1)", True),
        ("(a, b=1)", "(a, *, b=1)", True),
        ("(a)", "(a, /)", True),
        ("(a)", "(a, *, b)", True),
        ("(a, **options)", "(a)", True),
        ("ufunc f->f d->d", "ufunc f->d d->d", True),
        ("(a)", "attribute", True),
    ],
)
def test_a_change_is_a_break_or_an_addition(old, new, breaks):
    found = changes(parse(f"[m]\nf: {old}"), parse(f"[m]\nf: {new}"))
    assert [len(lines) for lines in found] == [breaks, not breaks]


def test_a_renaming_is_both():
    found = changes(parse("[m]\nf: ()"), parse("[m]\ng: ()"))
    assert found == (["break: m.f is gone"], ["addition: m.g"])
