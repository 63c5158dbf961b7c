"""Generators of coefficients and reference values, in arbitrary precision."""
