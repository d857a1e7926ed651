"""Transforms prepare an image for a model, and vary it at random during training."""

from ..._core.naming import refusing as _refusing
from . import functional as functional
from .transforms import *

__getattr__ = _refusing(__name__)
