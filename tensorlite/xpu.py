"""Questions about Intel's GPU, which tensorlite does not use."""

from ._core import naming as _naming

__all__ = ["device_count", "is_available"]
__getattr__ = _naming.refusing(__name__)


def is_available() -> bool:
    """False. Lessons ask it to choose a device."""
    return False


def device_count() -> int:
    """0."""
    return 0
