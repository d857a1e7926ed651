"""Apple's GPU, which tensorlite does not use."""

from .._core import naming as _naming

__getattr__ = _naming.refusing(__name__)


def is_available() -> bool:
    """False.

    Lessons ask it to choose a device.

    >>> device = "mps" if torch.backends.mps.is_available() else "cpu"
    """
    return False


is_built = is_available
