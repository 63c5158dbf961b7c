"""Runs a benchmark of `crates/reparam-bench`."""

import json
import subprocess

from .timing import ROOT, Options, Row

# These are the packages and features of `scripts/test`, whose build this then shares.
CARGO = "cargo bench --quiet --locked --all-features --workspace --exclude reparam-python"


def measure(options: Options, bench: str) -> list[Row]:
    command = [*CARGO.split(), "--bench", bench, "--", *(["--quick"] if options.quick else [])]
    printed = subprocess.check_output(command, cwd=ROOT, text=True)
    return [json.loads(line) for line in printed.splitlines()]
