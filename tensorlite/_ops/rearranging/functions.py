"""This family's top-level names."""

from .diagonals import *
from .flipping import *
from .grids import *
from .joining import *
from .repeating import *
