"""Cutting a tensor into several views."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import index
from typing import TYPE_CHECKING

from ..._autograd.graph import record_jointly, tracking
from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.shape import Dims, as_ints, wrap_dim
from ..._dispatch import light_op
from ..rearranging import cat_stack
from .narrow_select import narrow

if TYPE_CHECKING:
    from ..._autograd.graph import Grads
    from ..._tensor import Tensor

__all__ = [
    "chunk", "dsplit", "hsplit", "split", "split_with_sizes", "tensor_split", "unbind", "vsplit",
]  # fmt: skip

# Each piece is a Python object, so many more than this would not fit in memory.
_MOST_PIECES = 2**26


def _dim_and_size(op: str, input: Tensor, dim: int) -> tuple[int, int]:
    shape = input._shape
    if not shape:
        raise RuntimeError(f"{op} expects at least a 1-dimensional tensor")
    dim = wrap_dim(dim, len(shape))
    return dim, shape[dim]


def _check_count(op: str, count: int) -> int:
    if not 0 < (count := index(count)) <= _MOST_PIECES:
        raise RuntimeError(f"{op} expects from 1 to {_MOST_PIECES} pieces, got: {count}")
    return count


def _record_pieces(pieces: Sequence[Tensor], name: str, input: Tensor, dim: int) -> None:
    """The gradient joins the pieces' gradients, with zeros for the pieces that went unused."""
    shapes = [piece._shape for piece in pieces]
    join = cat_stack.cat if len(shapes[0]) == len(input._shape) else cat_stack.stack

    def rule(grads: Grads, needed: tuple[bool]) -> Grads:
        some = next(grad for grad in grads if grad is not None)
        filled = [some.new_zeros(s) if g is None else g for g, s in zip(grads, shapes, strict=True)]
        return [join(filled, dim)]

    record_jointly(pieces, name, [input], rule)


def _cut(input: Tensor, dim: int, sizes: Sequence[int], name: str) -> tuple[Tensor, ...]:
    layout = input._layout
    starts = accumulate(sizes, initial=0)
    pieces = tuple(
        input._view(layout.narrow(dim, start, size))
        for size, start in zip(sizes, starts, strict=False)
    )
    if pieces and tracking(input):
        _record_pieces(pieces, name, input, dim)
    return pieces


@light_op
def split(
    tensor: Tensor,
    split_size_or_sections: Dims | None = None,
    dim: int = 0,
    *,
    split_size: Dims | None = None,
) -> tuple[Tensor, ...]:
    """Views along `dim`: each of one size (the last may be shorter), or of the listed sizes.

    >>> torch.arange(5).split(2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    """
    sizes = split_size if split_size_or_sections is None else split_size_or_sections
    if sizes is None:
        raise TypeError("split() needs a size, or a list of sizes")
    if isinstance(sizes, Sequence):
        return split_with_sizes(tensor, sizes, dim)
    dim, total = _dim_and_size("split", tensor, dim)
    size = index(sizes)
    if size < 0 or (size == 0 and total):
        raise RuntimeError(f"split expects a positive split_size, but got {size} for size {total}")
    lengths = [min(size, total - start) for start in range(0, total, size)] if total else [0]
    return _cut(tensor, dim, lengths, "SplitBackward0")


@light_op
def split_with_sizes(input: Tensor, split_sizes: Sequence[int], dim: int = 0) -> tuple[Tensor, ...]:
    """Views along `dim`, of sizes that add up to its own."""
    dim, total = _dim_and_size("split", input, dim)
    sizes = as_ints(split_sizes)
    if sum(sizes) != total or any(size < 0 for size in sizes):
        raise RuntimeError(
            f"split_with_sizes expects split_sizes to sum exactly to {total} (input tensor's size "
            f"at dimension {dim}), but got split_sizes={list(sizes)}"
        )
    return _cut(input, dim, sizes, "SplitWithSizesBackward0")


@light_op
def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    """At most `chunks` views along `dim`, of one size but for the last."""
    dim, total = _dim_and_size("chunk", input, dim)
    chunks = _check_count("chunk", chunks)
    return split(input, -(-total // chunks) if total else [0] * chunks, dim)


@light_op
def unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    """A view of each position along `dim`, without that dim."""
    layout = input._layout
    if not layout.shape:
        raise errors.no_dims(dim)
    dim = wrap_dim(dim, len(layout.shape))
    pieces = tuple([input._view(layout.select(dim, i)) for i in range(layout.shape[dim])])
    if pieces and tracking(input):
        _record_pieces(pieces, "UnbindBackward0", input, dim)
    return pieces


def iterate(input: Tensor) -> Iterator[Tensor]:
    """The views along the first dim."""
    if not input.ndim:
        raise TypeError("iteration over a 0-d tensor")
    return iter(unbind(input))


@light_op
def tensor_split(
    input: Tensor, indices_or_sections: Dims | Tensor, dim: int = 0
) -> tuple[Tensor, ...]:
    """Exactly so many views along `dim`, as equal as can be; or the views between the indices."""
    dim, total = _dim_and_size("tensor_split", input, dim)
    given = indices_or_sections
    if isinstance(given, TensorBase):
        if given._dtype is not dtypes.int64 or len(given._shape) > 1:
            raise RuntimeError("tensor_split expects a 0-d or 1-d int64 tensor of indices")
        given = [index(cut) for cut in given] if given._shape else index(given)
    if isinstance(given, Sequence):
        cuts = [0, *as_ints(given), total]
    else:
        sections = _check_count("tensor_split", given)
        size, longer = divmod(total, sections)
        cuts = [i * size + min(i, longer) for i in range(sections + 1)]
    spans = [range(total)[start:stop] for start, stop in pairwise(cuts)]
    return tuple(narrow(input, dim, span.start, len(span)) for span in spans)


def _split_evenly(op: str, input: Tensor, given: Dims, dim: int) -> tuple[Tensor, ...]:
    shape = input._shape
    if len(shape) <= dim:
        raise RuntimeError(f"{op} requires a tensor with at least {dim + 1} dims, got {len(shape)}")
    if not isinstance(given, Sequence) and (index(given) == 0 or shape[dim] % index(given)):
        raise RuntimeError(
            f"{op} attempted to split along dimension {dim}, but the size of the dimension "
            f"{shape[dim]} is not divisible by the split_size {given}"
        )
    return tensor_split(input, given, dim)


@light_op
def hsplit(input: Tensor, indices_or_sections: Dims) -> tuple[Tensor, ...]:
    """`tensor_split` into groups of columns. A count must divide evenly."""
    return _split_evenly("hsplit", input, indices_or_sections, int(len(input._shape) > 1))


@light_op
def vsplit(input: Tensor, indices_or_sections: Dims) -> tuple[Tensor, ...]:
    """`tensor_split` into groups of rows. A count must divide evenly."""
    if len(input._shape) < 2:
        raise RuntimeError(f"vsplit requires a tensor with at least 2 dims, got {input.ndim}")
    return _split_evenly("vsplit", input, indices_or_sections, 0)


@light_op
def dsplit(input: Tensor, indices_or_sections: Dims) -> tuple[Tensor, ...]:
    """`tensor_split` along the third dim. A count must divide evenly."""
    return _split_evenly("dsplit", input, indices_or_sections, 2)
