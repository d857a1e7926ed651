"""NumPy, DLPack, pickle, and the raw storage."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import arrays, pickling, storages
from .storages import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class InteropMethods:
    __slots__ = ()

    # Makes a NumPy scalar on the left of an operator defer to the tensor.
    __array_priority__ = 1000

    numpy = arrays.numpy
    __array__ = arrays.as_array
    __array_wrap__ = arrays.wrap_array
    __dlpack__ = arrays.to_capsule
    __dlpack_device__ = arrays.dlpack_device

    __deepcopy__ = pickling.deepcopy
    __reduce__ = pickling.reduce_for_pickle

    is_pinned = storages.is_pinned
    is_set_to = storages.is_set_to
    set_ = storages.set_
    storage = storages.storage
    untyped_storage = storages.untyped_storage
