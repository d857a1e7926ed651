"""Finding the op whose gradient first turns to NaN."""

from contextlib import ContextDecorator

from .._autograd.modes import anomalies
from .._core.naming import NamedAsTorch


def _switch(traced: bool, check_nan: bool) -> tuple[bool, bool]:
    """Change the settings, and return the old ones."""
    previous = anomalies.traced, anomalies.check_nan
    anomalies.traced, anomalies.check_nan = traced, traced and check_nan
    return previous


class detect_anomaly(ContextDecorator):  # noqa: N801 (PyTorch's name)
    """In a `with` block: a NaN gradient is an error, and errors in `backward` point at their op.

    The pointer is a warning that shows where the op was called. Noting that slows every op.
    """

    def __init__(self, check_nan: bool = True) -> None:
        self._check_nan = check_nan
        self._previous: list[tuple[bool, bool]] = []

    def __enter__(self) -> None:
        self._previous.append(_switch(True, self._check_nan))

    def __exit__(self, *exception: object) -> None:
        _switch(*self._previous.pop())


class set_detect_anomaly(NamedAsTorch):  # noqa: N801 (PyTorch's name)
    """Switch `detect_anomaly` on or off at once. In a `with` block, only for that."""

    _torch_name = "torch.autograd.anomaly_mode.set_detect_anomaly"

    def __init__(self, mode: bool, check_nan: bool = True) -> None:
        self._previous = _switch(bool(mode), bool(check_nan))

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        _switch(*self._previous)
