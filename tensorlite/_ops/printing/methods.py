"""This family's Tensor methods."""

from . import text


class PrintingMethods:
    __slots__ = ()

    __format__ = text.as_formatted
    __repr__ = text.as_text
