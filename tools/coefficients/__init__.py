"""Generates `crates/reparam-kernels/src/tables`. Run `python -m tools.coefficients`."""
