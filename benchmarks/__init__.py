"""Measures reparam beside its peers, and writes the speed page: `python -m benchmarks`."""
