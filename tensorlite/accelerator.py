"""Questions about whichever accelerator there is. Here that can only be `cuda`."""

from ._core import devices as _devices
from ._core import naming as _naming
from .cuda import device_count, is_available, synchronize

__all__ = ["current_accelerator", "device_count", "is_available", "synchronize"]
__getattr__ = _naming.refusing(__name__)


def current_accelerator(check_available: bool = False) -> _devices.Device | None:
    """The `cuda` device if it is available, else None."""
    return _devices.Device("cuda") if is_available() else None
