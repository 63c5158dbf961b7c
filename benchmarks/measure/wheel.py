"""The size of the wheel that `scripts/test` built, or of the one given."""

from .timing import ROOT, Options, Row


def measure(options: Options) -> list[Row]:
    wheels = [options.wheel] if options.wheel else sorted(ROOT.glob("target/wheels/*.whl"))
    return [{"label": wheel.name, "bytes": wheel.stat().st_size} for wheel in wheels]
