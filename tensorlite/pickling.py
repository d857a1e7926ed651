"""What pickles call to make tensors, dtypes and the like again. These names never change."""

from ._autograd.modes import _Switch as GradMode
from ._core.dtypes import dtype_named
from ._core.meta_array import meta_array
from ._core.naming import export as _export
from ._ops.interop.pickling import rebuild as rebuild_tensor

__all__ = ["GradMode", "dtype_named", "meta_array", "rebuild_tensor"]

_export(globals())
