"""Data sets, transforms and the classic models, with torchvision's names.

Wherever tensorlite is served as `torch`, this is served as `torchvision`.
"""

from .._core.naming import refusing as _refusing
from . import datasets, io, models, transforms, tv_tensors, utils
from .transforms import v2 as _v2  # noqa: F401  (so that `transforms.v2` needs no import)

__all__ = ["datasets", "io", "models", "transforms", "tv_tensors", "utils"]
# Lessons test for a recent torchvision, so this is the release that we follow.
__version__ = "0.28.0"

__getattr__ = _refusing(__name__)
