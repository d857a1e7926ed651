"""The few names of PyTorch's `torch._C` that subclasses of Tensor and packages use."""

# ruff: noqa: N802, N999

from contextlib import AbstractContextManager

from ._core.naming import refusing
from ._dispatch.client import Turn, skipping
from ._dispatch.torch_function import disabled

_disabled_torch_function_impl = staticmethod(disabled)


def DisableTorchFunctionSubclass() -> AbstractContextManager[None]:
    """A block in which ops treat subclasses of Tensor as plain tensors."""
    return skipping(Turn.SUBCLASSES)


def DisableTorchFunction() -> AbstractContextManager[None]:
    """A block in which neither subclasses nor modes see any op."""
    return skipping(Turn.SUBCLASSES, Turn.MODES)


def _log_api_usage_once(event: str) -> None:
    """Packages report to PyTorch's usage log through this. tensorlite keeps none."""


__getattr__ = refusing(__name__)
