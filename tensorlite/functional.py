"""The top-level functions that PyTorch also keeps here. The layers' are in `nn.functional`."""

from . import (
    atleast_1d,
    atleast_2d,
    atleast_3d,
    block_diag,
    broadcast_shapes,
    broadcast_tensors,
    cartesian_prod,
    cdist,
    einsum,
    meshgrid,
    norm,
    split,
    tensordot,
    unique,
    unique_consecutive,
    unravel_index,
)
from ._core.naming import refusing as _refusing

__all__ = [
    "atleast_1d", "atleast_2d", "atleast_3d", "block_diag", "broadcast_shapes", "broadcast_tensors",
    "cartesian_prod", "cdist", "einsum", "meshgrid", "norm", "split", "tensordot", "unique",
    "unique_consecutive", "unravel_index",
]  # fmt: skip

__getattr__ = _refusing(__name__)
