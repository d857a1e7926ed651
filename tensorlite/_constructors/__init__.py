"""The constructors that take no tensor, and so must import the class."""

from typing import TYPE_CHECKING

from .._core.naming import imported_from_below
from .constant import *
from .from_data import *
from .generator import *
from .random import *
from .ranges import *
from .sharing import *
from .triangles import *
from .typed import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())
