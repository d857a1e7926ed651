"""This family's top-level names."""

from .state import *
