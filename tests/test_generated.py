"""What is committed is what the generators write."""

import subprocess
import sys

from tools import classes, stubs

from .helpers import ROOT


def test_the_coefficients_are_reproduced():
    command = [sys.executable, "-m", "tools.coefficients", "--check"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_stubs_list_the_catalogue():
    assert stubs.STUB.read_text() == stubs.render()


def test_the_classes_follow_the_catalogue():
    assert [path.name for path, text in classes.render().items() if path.read_text() != text] == []
