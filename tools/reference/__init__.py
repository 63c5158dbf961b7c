"""Inputs and arbitrary-precision values for the accuracy tests.

Each module here with a dictionary `REFERENCES` covers some functions of the catalogue.
"""

from importlib import import_module
from pkgutil import iter_modules

from .exact import Reference

REFERENCES: dict[str, Reference] = {
    name: reference
    for found in iter_modules(__path__)
    for name, reference in getattr(
        import_module(f"{__name__}.{found.name}"), "REFERENCES", {}
    ).items()
}
