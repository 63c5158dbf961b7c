"""Measure the speed, then write docs/speed.md, its pictures and the README's figures.

The measurements are kept by parts in benchmarks/measured.json, so that one part can be run again,
or the page written again after an edit to its template in benchmarks/report.
"""

import json
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from .measure import PARTS, Options, machine
from .report import page

MEASURED = Path(__file__).with_name("measured.json")


def parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="fewer turns; the page then says so")
    parser.add_argument("--render", action="store_true", help="write the page and time nothing")
    parser.add_argument("--wheel", type=Path, help="the wheel to weigh (default: in target/wheels)")
    return parser


def measure(name: str, options: Options) -> dict[str, Any]:
    """Runs a part. It is disturbed if other work took a quarter of a core meanwhile."""
    start, others = time.perf_counter(), machine.others_seconds()
    rows = PARTS[name](options)
    taken, others = time.perf_counter() - start, machine.others_seconds() - others
    disturbed = others > max(taken / 4, 0.5)
    print(f"{name}: {taken:.0f} s{', disturbed by other work' if disturbed else ''}", flush=True)
    return {"quick": options.quick, "disturbed": disturbed, "rows": rows}


def main() -> None:
    arguments = parser().parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser().error(f"no part is named {', '.join(sorted(unknown))}")
    if arguments.render and arguments.parts:
        parser().error("--render takes no parts")
    if arguments.wheel and not arguments.wheel.is_file():
        parser().error(f"--wheel: there is no file {arguments.wheel}")
    measured: dict[str, Any] = json.loads(MEASURED.read_text()) if MEASURED.exists() else {}
    if not arguments.render:
        if measured.get("machine") != (here := machine.describe()):
            measured = {"machine": here}
        for name in arguments.parts or PARTS:
            measured[name] = measure(name, Options(arguments.quick, arguments.wheel))
            MEASURED.write_text(json.dumps(measured, indent=1))
    if missing := [name for name in PARTS if name not in measured]:
        sys.exit(f"The page still needs these parts, on this machine: {' '.join(missing)}")
    page.write(measured)


if __name__ == "__main__":
    main()
