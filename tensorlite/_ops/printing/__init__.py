"""A tensor as text, character for character as PyTorch prints it."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import text
from .options import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class PrintingMethods:
    __slots__ = ()

    __format__ = text.as_formatted
    __repr__ = text.as_text
    _repr_html_ = text.as_html
