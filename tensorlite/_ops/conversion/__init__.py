"""Copies, casts, fills, and reading values out."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import clone_copy_fill, item_tolist, to_dtype_device
from .clone_copy_fill import *
from .item_tolist import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class ConversionMethods:
    __slots__ = ()

    apply_ = clone_copy_fill.apply_
    clone = clone_copy_fill.clone
    contiguous = clone_copy_fill.contiguous
    copy_ = clone_copy_fill.copy_
    fill_ = clone_copy_fill.fill_
    resize_ = clone_copy_fill.resize_
    resize_as_ = clone_copy_fill.resize_as_
    zero_ = clone_copy_fill.zero_

    cpu = to_dtype_device.cpu
    cuda = to_dtype_device.cuda
    pin_memory = to_dtype_device.pin_memory
    to = to_dtype_device.to
    type_as = to_dtype_device.type_as
    bfloat16 = to_dtype_device.to_bfloat16
    bool = to_dtype_device.to_bool
    byte = to_dtype_device.to_uint8
    char = to_dtype_device.to_int8
    double = to_dtype_device.to_float64
    float = to_dtype_device.to_float32
    half = to_dtype_device.to_float16
    int = to_dtype_device.to_int32
    long = to_dtype_device.to_int64
    short = to_dtype_device.to_int16

    item = item_tolist.item
    tolist = item_tolist.tolist
    is_nonzero = item_tolist.is_nonzero
    __bool__ = item_tolist.is_nonzero
    __complex__ = item_tolist.as_complex
    __float__ = item_tolist.as_float
    __index__ = item_tolist.as_index
    __int__ = item_tolist.as_int
