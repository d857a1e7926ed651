"""This family's top-level names."""

from .from_parameters import *
from .like import *
