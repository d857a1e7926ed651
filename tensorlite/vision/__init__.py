"""Data sets, transforms and the classic models, with torchvision's names."""

from .._core.naming import refusing as _refusing

# Lessons test for a recent torchvision, so this is the release that we follow.
__version__ = "0.28.0"

__getattr__ = _refusing(__name__)
