"""This family's top-level names."""

from .options import *
