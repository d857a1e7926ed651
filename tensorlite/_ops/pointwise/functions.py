"""This family's top-level names."""

from .arithmetic import *
