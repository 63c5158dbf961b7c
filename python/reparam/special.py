"""Special and elementary functions, as NumPy ufuncs.

Names and argument order are SciPy's where it has the function. A floating type gives that type,
and integers give ``float64``. Outside its domain a function is NaN, with no warning.
"""

from contextlib import suppress

import numpy as np

from . import _core

__all__: list[str] = []


def _bfloat16() -> int | None:
    # NumPy ignores a loop that is registered after a call with its type, so this cannot wait.
    try:
        import ml_dtypes
    except ImportError:
        return None
    return np.dtype(ml_dtypes.bfloat16).num


def _publish(ufunc: np.ufunc) -> None:
    # Pickle finds a ufunc by these. Before NumPy 2.2 it has neither, and pickle searches for it.
    with suppress(TypeError):
        vars(ufunc).update(__module__=__name__, __qualname__=ufunc.__name__)
    globals()[ufunc.__name__] = ufunc
    __all__.append(ufunc.__name__)


for _ufunc in _core.ufuncs(_bfloat16()):
    _publish(_ufunc)
