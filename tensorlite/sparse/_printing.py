"""A sparse tensor's text: each of its parts as a tensor, then the suffixes."""

from .._ops.printing.body import body_text
from .._ops.printing.text import autograd_suffixes, close_with, device_suffixes, dtype_suffixes
from .._tensor import Tensor
from ._access import index_parts
from ._tensor import SparseTensor

_OPENING = "tensor("


def sparse_text(tensor: SparseTensor) -> str:
    """What `repr` and `print` show."""
    parts = {**index_parts(tensor), "values": tensor._entries}
    indent = len(_OPENING)
    lines = [_part_text(f"{name}={_OPENING}", part) for name, part in parts.items()]
    suffixes = [
        *device_suffixes(tensor),
        f"size={tensor._shape}",
        f"nnz={tensor._pattern.nnz}",
        *dtype_suffixes(tensor),
        f"layout={tensor.layout}",
        *autograd_suffixes(tensor),
    ]
    text = _OPENING + f",\n{' ' * indent}".join(lines)
    return close_with(text, suffixes, indent, new_line=tensor.is_sparse)


def _part_text(opening: str, part: Tensor) -> str:
    size = "" if part.numel() else f", size={part._shape}"
    return f"{opening}{body_text(part, len(_OPENING) + len(opening))}{size})"
