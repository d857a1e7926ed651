"""This family's top-level names."""

from .sums import *
