"""Every `float32` input of the functions of one argument, against a reference from Arb.

`truth` has the value at one input. `fits` and `waves` extend it cheaply to runs of consecutive
floats, and `compare` screens a run against that and has Arb judge the worst of it.
"""

import os

# The matrix products are small, and more threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
