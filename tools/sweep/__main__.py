"""Try all 2^32 inputs of the `float32` functions: `python -m tools.sweep [names or groups]`."""

import argparse
import math
import sys
import time

import numpy as np
import reparam

from .. import records
from ..accuracy import UNARY, chosen, function
from .compare import sweep
from .ieee import DEFINITIONS
from .runs import BINADES


def sweep_all(name: str) -> bool:
    """Prints and records the result, and says whether it is within the bound."""
    began = time.process_time()
    found = sorted((sweep(name, function(name), run) for run in BINADES), key=lambda w: -w.error)
    worst, exact = found[0], name in DEFINITIONS
    passed = worst.error <= 1
    verdict = "exact" if exact and passed else f"{worst.error:.4f} ULP at {worst.at!r}"
    seconds = round(time.process_time() - began)
    print(f"{name}: {verdict} ({seconds} s){'' if passed else ' FAILED'}", flush=True)
    if not exact:
        inputs = [[w.at] for w in found if math.isfinite(w.at)][: records.KEPT]
        records.keep(name, np.float32, np.array(inputs, np.float32))
    result = {"passed": passed, "error": round(min(worst.error, 1e30), 4), "seconds": seconds}
    records.write("sweep", name, result | {"results": records.fingerprint(name)})
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument(
        "--resume", action="store_true", help="skip what passed, unless its results have changed"
    )
    options = parser.parse_args()
    reparam.set_num_threads(1)
    # Once it has freed a large block, glibc stops handing each chunk's memory back to the system.
    np.empty(1 << 21)
    names = chosen(parser, options.names, UNARY)
    passed = [sweep_all(name) for name in names if not (options.resume and records.swept(name))]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
