"""The functions that pickles call to make tensors and dtypes again. Their names never change."""

from ._core.dtypes import dtype_named
from ._core.meta_array import meta_array
from ._core.naming import export as _export
from ._ops.interop.pickling import rebuild as rebuild_tensor

__all__ = ["dtype_named", "meta_array", "rebuild_tensor"]

_export(globals())
