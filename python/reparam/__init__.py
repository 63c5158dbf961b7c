"""Special functions, random samplers and their gradients, with the same bits everywhere.

``reparam.special`` has the functions, as NumPy ufuncs. ``reparam.random`` has the samplers.
"""

from . import random, special
from ._core import __version__, get_num_threads, instruction_set, set_num_threads

__all__ = [
    "__version__",
    "get_num_threads",
    "instruction_set",
    "random",
    "set_num_threads",
    "special",
]
