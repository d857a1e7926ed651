"""Views that list the dims in another order."""

from __future__ import annotations

from functools import partial
from operator import index
from typing import TYPE_CHECKING

from ..._autograd.graph import record, tracking
from ..._core.layout import Layout, remembered
from ..._core.shape import Dims, Shape, spread_ints, wrap_dim, wrap_dims
from ..._dispatch import light_op
from .driver import update_layout

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = [
    "adjoint", "moveaxis", "movedim", "permute", "swapaxes", "swapdims", "t", "transpose",
]  # fmt: skip


@light_op
def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """A view with two dims swapped.

    Args:
        input: the tensor.
        dim0, dim1: the dims to swap. It fails if one is out of range.

    Their sizes and strides trade places in the shape, and no element moves. So the result is seldom
    contiguous.

    >>> torch.zeros(2, 3).transpose(0, 1).stride()
    (1, 3)
    """
    dim0, dim1 = index(dim0), index(dim1)
    view = input._view(input._layout.transpose(dim0, dim1))
    if tracking(input):
        record(view, "TransposeBackward0", (input, lambda grad: transpose(grad, dim0, dim1)))
    return view


@light_op
def transpose_(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """`transpose`, in place."""
    return update_layout(transpose, input, dim0, dim1)


@light_op
def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """`transpose`, as NumPy spells it."""
    return transpose(input, axis0, axis1)


@light_op
def t(input: Tensor) -> Tensor:
    """A matrix transposed, as a view. A vector or a 0-d tensor stays as it is."""
    layout = input._layout
    if len(layout.shape) > 2:
        raise RuntimeError(
            f"t() expects a tensor with <= 2 dimensions, but self is {len(layout.shape)}D"
        )
    view = input._view(layout.transpose(0, -1))
    if tracking(input):
        record(view, "TBackward0", (input, t))
    return view


@light_op
def t_(input: Tensor) -> Tensor:
    """`t`, in place."""
    return update_layout(t, input)


@light_op
def adjoint(input: Tensor) -> Tensor:
    """A view with the last two dims swapped."""
    if len(input._shape) == 1:
        raise RuntimeError(
            "tensor.mT is only supported on matrices or batches of matrices. Got 1-D tensor."
        )
    return transpose(input, -2, -1) if input._shape else input


@light_op
def hermitian(input: Tensor) -> Tensor:
    """A matrix transposed, as a view: `input.H`. No dtype is complex, so nothing is conjugated."""
    if len(input._shape) not in (0, 2):
        raise RuntimeError(f"tensor.H is only supported on matrices. Got {input.ndim}-D tensor.")
    return adjoint(input)


@light_op
def reverse_dims(input: Tensor) -> Tensor:
    """A view with the dims in reverse order: `input.T`."""
    rank = len(input._layout.shape)
    return _permute(input, (1, 0) if rank == 2 else tuple(reversed(range(rank))))


@light_op
def permute(input: Tensor, *order: Dims, dims: Dims | None = None) -> Tensor:
    """A view whose dim `i` is the input's dim `dims[i]`.

    Args:
        input: the tensor.
        order, dims: the old dims in their new order, as `2, 0, 1` or `(2, 0, 1)`.

    No element moves. An image of shape (H, W, C) becomes (C, H, W) with `permute(2, 0, 1)`. It
    fails unless each dim is named exactly once.

    >>> torch.zeros(2, 3, 4).permute(2, 0, 1).shape
    torch.Size([4, 2, 3])
    """
    layout = input._layout
    return _permute(input, _checked_order(spread_ints("permute", order, dims), layout))


@remembered
def _checked_order(wanted: Shape, layout: Layout) -> Shape:
    rank = len(layout.shape)
    if len(wanted) != rank:
        raise RuntimeError(
            "permute(): number of dimensions in the tensor input does not match the length of "
            f"the desired ordering of dimensions i.e. input.dim() = {rank} is not equal to "
            f"len(dims) = {len(wanted)}"
        )
    wrapped = tuple([wrap_dim(dim, rank) for dim in wanted])
    if len(set(wrapped)) < rank:
        raise RuntimeError("permute(): duplicate dims are not allowed.")
    return wrapped


def _permute(input: Tensor, dims: Shape, name: str = "PermuteBackward0") -> Tensor:
    view = input._view(input._layout.permute(dims))
    if tracking(input):
        inverse = tuple(map(dims.index, range(len(dims))))
        record(view, name, (input, partial(_permute, dims=inverse)))
    return view


@light_op
def movedim(input: Tensor, source: Dims, destination: Dims) -> Tensor:
    """A view with the `source` dims at `destination`, and the rest in their old order."""
    rank = len(input._shape)
    moved, places = wrap_dims(source, rank), wrap_dims(destination, rank)
    if len(moved) != len(places):
        raise RuntimeError(
            f"movedim: Invalid source or destination dims: source ({list(moved)} dims) should "
            f"contain the same number of dims as destination ({list(places)} dims)"
        )
    if rank == 0:
        return _permute(input, (), "AliasBackward0")
    rest = (dim for dim in range(rank) if dim not in moved)
    placed = dict(zip(places, moved, strict=True))
    return _permute(input, tuple(placed[d] if d in placed else next(rest) for d in range(rank)))


moveaxis = movedim
swapdims = transpose
