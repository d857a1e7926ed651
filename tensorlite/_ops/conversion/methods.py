"""This family's Tensor methods."""

from . import converting, copying, reading


class ConversionMethods:
    __slots__ = ()

    apply_ = copying.apply_
    clone = copying.clone
    contiguous = copying.contiguous
    copy_ = copying.copy_
    fill_ = copying.fill_
    resize_ = copying.resize_
    resize_as_ = copying.resize_as_
    zero_ = copying.zero_

    cpu = converting.cpu
    cuda = converting.cuda
    pin_memory = converting.pin_memory
    to = converting.to
    type_as = converting.type_as
    bfloat16 = converting.to_bfloat16
    bool = converting.to_bool
    byte = converting.to_uint8
    char = converting.to_int8
    double = converting.to_float64
    float = converting.to_float32
    half = converting.to_float16
    int = converting.to_int32
    long = converting.to_int64
    short = converting.to_int16

    item = reading.item
    tolist = reading.tolist
    is_nonzero = reading.is_nonzero
    __bool__ = reading.is_nonzero
    __complex__ = reading.as_complex
    __float__ = reading.as_float
    __index__ = reading.as_index
    __int__ = reading.as_int
