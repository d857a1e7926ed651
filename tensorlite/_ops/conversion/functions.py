"""This family's top-level names."""

from .copying import *
from .reading import *
