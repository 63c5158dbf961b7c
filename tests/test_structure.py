"""No modules import each other in a circle."""

import re
from graphlib import CycleError, TopologicalSorter

import pytest

from .helpers import ROOT


def rust_imports(crate):
    """For each module at the top of a crate, the others that it names. Tests are left out."""
    source = ROOT / "crates" / crate / "src"
    modules = {path.stem for path in source.iterdir()} - {"lib", "main"}
    exported = re.findall(
        r"pub use (\w+)::([^;]+);", next(source.glob("[lm][ia][bi]*.rs")).read_text()
    )
    homes = {name: home for home, names in exported for name in re.findall(r"\w+", names)}
    homes |= {module: module for module in modules}
    graph = {module: set() for module in modules}
    for path in source.rglob("*.rs"):
        module = path.relative_to(source).parts[0].removesuffix(".rs")
        code = re.sub(r"//.*", "", path.read_text().partition("#[cfg(test)]\nmod tests {")[0])
        code = re.sub(r"#\[doc = .*", "", code)
        if module in modules and path.stem != "tests":
            paths = ",".join(re.findall(r"crate::(\{[^;]*\}|\w+)", code))
            graph[module] |= {homes.get(name) for name in re.findall(r"(?<![:\w])\w+", paths)}
    return {module: used & modules - {module} for module, used in graph.items()}


@pytest.mark.parametrize("crate", ["reparam", "reparam-cpu", "reparam-programs"])
def test_a_crate_has_no_circle(crate):
    graph = rust_imports(crate)
    assert sum(map(len, graph.values())) >= len(graph) - 2
    TopologicalSorter(graph).prepare()


def test_a_circle_would_be_found():
    graph = rust_imports("reparam-cpu")
    assert "block" in graph["program"] and "program" in graph["executor"]
    with pytest.raises(CycleError):
        TopologicalSorter(graph | {"block": {"executor"}}).prepare()
