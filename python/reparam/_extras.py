"""Says what to install when an optional framework is missing."""

from importlib import import_module


def require(*frameworks: str) -> None:
    """Imports the frameworks. The last one names the adapter and its extra."""
    extra = frameworks[-1]
    for framework in frameworks:
        try:
            import_module(framework)
        except ModuleNotFoundError as error:
            if error.name != framework:
                raise
            advice = f"reparam.{extra} needs {framework}: pip install 'reparam[{extra}]'"
            raise ModuleNotFoundError(advice, name=framework) from None
