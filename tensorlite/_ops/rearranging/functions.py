"""This family's top-level names."""

from .joining import *
