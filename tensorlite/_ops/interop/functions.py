"""This family's top-level names."""

from .storages import *
