"""This family's top-level names."""

from .accumulating import *
from .matrices import *
from .pairing import *
