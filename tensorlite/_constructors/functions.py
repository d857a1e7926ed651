"""This family's top-level names."""

from .from_data import *
