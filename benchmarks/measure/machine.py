"""What the figures were measured on."""

import os
import platform
import re
import subprocess
import tomllib
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import reparam

from .timing import ROOT

PACKAGES = {
    "NumPy": "numpy",
    "SciPy": "scipy",
    "PyTorch": "torch",
    "JAX": "jax",
    "MKL": "mkl",
    "`mkl_random`": "mkl_random",
}
CRATES = ("libm", "statrs", "rand_distr")


def describe() -> dict[str, Any]:
    cpuinfo = Path("/proc/cpuinfo").read_text()
    fields = dict(re.findall(r"^(\w[\w ]*?)\s*: (.+)$", cpuinfo, re.MULTILINE))
    processor = fields.get("model name", platform.machine())
    if "cpu family" in fields:
        processor += f" (family {fields['cpu family']}, model {fields['model']})"
    return {
        "processor": processor,
        "cores": len(os.sched_getaffinity(0)),
        "virtual": "hypervisor" in fields.get("flags", "").split(),
        "lanes": reparam.instruction_set().upper(),
        "versions": versions(),
    }


def others_seconds() -> float:
    """Grows by the processor time of all but this process and its finished children."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def versions() -> dict[str, str]:
    found = {"reparam": reparam.__version__, "Python": platform.python_version()}
    for name, package in PACKAGES.items():
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(package)
    found["Rust"] = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    locked = tomllib.loads((ROOT / "Cargo.lock").read_text())["package"]
    return found | {f"`{row['name']}`": row["version"] for row in locked if row["name"] in CRATES}
