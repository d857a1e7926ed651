"""Ops that copy elements into a new arrangement."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import flip_roll, repeat_tile, tril_diag
from .cat_stack import *
from .flip_roll import *
from .meshgrid_combinations import *
from .repeat_tile import *
from .tril_diag import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class RearrangingMethods:
    __slots__ = ()

    diag = tril_diag.diag
    diag_embed = tril_diag.diag_embed
    diagflat = tril_diag.diagflat
    tril = tril_diag.tril
    tril_ = tril_diag.tril_
    triu = tril_diag.triu
    triu_ = tril_diag.triu_

    flip = flip_roll.flip
    fliplr = flip_roll.fliplr
    flipud = flip_roll.flipud
    roll = flip_roll.roll
    rot90 = flip_roll.rot90
    __reversed__ = flip_roll.reverse

    narrow_copy = repeat_tile.narrow_copy
    repeat = repeat_tile.repeat
    repeat_interleave = repeat_tile.repeat_interleave
    tile = repeat_tile.tile
