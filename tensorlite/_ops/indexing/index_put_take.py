"""Advanced indexing: reading and writing the elements that index tensors and masks name."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import known_as, record, tracking, unchanged
from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.devices import CPU, move
from ..._core.layout import Layout, remembered, row_major
from ..._core.ordering import pointwise_layout
from ..._core.shape import Dims, Shape, as_ints, broadcast, check_shape
from ..._dispatch import light_op, op
from ..._kernels.lookups import (
    Coordinates,
    assign,
    check_index_count,
    combine_at,
    counting,
    first_outside,
    take_slices,
    within,
)
from ..._kernels.moving import select_where
from ..writes import deliver_exactly, writable
from .driver import (
    INDEX_DTYPES,
    check_bounds,
    combine,
    destination,
    fillable,
    read_apart,
    record_write,
)
from .index_select_add import record_slices
from .subscripts import MASK_DTYPES, dims_named, warn_of_byte_mask

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["index_put", "index_put_", "put", "take", "unravel_index"]


class Selection:
    """The elements of a tensor that some advanced indexes name, checked against its shape.

    The indexes broadcast together to one block of dims. That block takes the place of the indexed
    dims if those are neighbours, and goes in front if they are not.
    """

    __slots__ = ("block", "first", "kept", "picks", "shape")

    def __init__(self, input: Tensor, dims: Sequence[int], indexes: Sequence[Tensor]) -> None:
        sizes, device = input._shape, input._device
        self.picks: dict[int, np.ndarray] = {}  # an integer index for each indexed dim
        for dim, index in zip(dims, indexes, strict=True):
            if device is CPU and index._device is not CPU:
                raise RuntimeError(
                    "indices should be either on cpu or on the same device as the indexed tensor "
                    "(cpu)"
                )
            for offset, positions in enumerate(_positions(index, dim, sizes)):
                self.picks[dim + offset] = move(positions, device)
        check_index_count(len(self.picks))
        shapes = tuple([positions.shape for positions in self.picks.values()])
        self.block, self.kept, self.first, self.shape = _arrange(sizes, tuple(self.picks), shapes)
        self._check_bounds(sizes)

    def _around(self, kept: Sequence[int], block: Sequence[int]) -> Shape:
        return (*kept[: self.first], *block, *kept[self.first :])

    def _check_bounds(self, sizes: Shape) -> None:
        # PyTorch numbers the indexes in its message, not the dims that they apply to.
        for number, (dim, positions) in enumerate(self.picks.items()):
            if sizes[dim] == 0 and 0 not in self.block:
                raise IndexError("index is out of bounds for dimension with size 0")
            if 0 not in self.shape:
                check_bounds(positions, number, sizes[dim], IndexError, wraps=True)

    def key(self) -> tuple[np.ndarray | slice, ...]:
        """The same selection as a NumPy subscript."""
        return tuple([self.picks.get(dim, slice(None)) for dim in range(max(self.picks) + 1)])

    def grid(self, array: np.ndarray) -> Coordinates:
        """The same selection with a non-negative index for every dim of `array`."""
        ones, steps = [1] * len(self.kept), {}
        for place, dim in enumerate(self.kept):
            skipped = len(self.block) if place >= self.first else 0
            steps[dim] = counting(array, self.shape, place + skipped)
        for dim, positions in self.picks.items():
            padded = (1,) * (len(self.block) - positions.ndim) + positions.shape
            if not within(positions, array.shape[dim]):
                positions = positions % array.shape[dim]
            steps[dim] = positions.reshape(self._around(ones, padded) or 1)
        return [steps[dim] for dim in range(array.ndim)]

    def result_layout(
        self, source: Layout, dims: Sequence[int], indexes: Sequence[Tensor]
    ) -> Layout:
        """As in PyTorch, the result's dims keep the order that they have in the operands."""
        if source.is_contiguous and all(index._layout.is_contiguous for index in indexes):
            return row_major(self.shape)
        strides = self._around([source.strides[dim] for dim in self.kept], [0] * len(self.block))
        operands, padded = (
            [Layout(self.shape, strides)],
            self._around([1] * len(self.kept), self.block),
        )
        for dim, index in zip(dims, indexes, strict=True):
            layout = (
                row_major(self.picks[dim].shape) if index._dtype in MASK_DTYPES else index._layout
            )
            operands.append(layout.expand(self.block).view(padded) or row_major(padded))
        return pointwise_layout(*operands)


def _positions(index: Tensor, dim: int, sizes: Shape) -> Sequence[np.ndarray]:
    """An index as itself, and a mask as one index for each of its dims."""
    if index._dtype in INDEX_DTYPES:
        return (index._array,)
    if index._dtype not in MASK_DTYPES:
        raise IndexError("tensors used as indices must be long, int, byte or bool tensors")
    check_mask_shape(index._shape, dim, sizes)
    return index._array.nonzero()


def check_mask_shape(mask: Shape, dim: int, sizes: Shape) -> None:
    """Refuse a mask that does not match the dims from `dim` on."""
    for offset, size in enumerate(mask):
        if size != sizes[dim + offset]:
            raise IndexError(
                f"The shape of the mask {list(mask)} at index {offset} does not match the shape "
                f"of the indexed tensor {list(sizes)} at index {dim + offset}"
            )


@remembered
def _arrange(
    sizes: Shape, dims: Shape, shapes: tuple[Shape, ...]
) -> tuple[Shape, Shape, int, Shape]:
    """For indexes of these shapes: their block, the dims that stay, its place, and the result."""
    block = _common_shape(shapes)
    kept = tuple(dim for dim in range(len(sizes)) if dim not in dims)
    first = dims[0] if dims[-1] - dims[0] < len(dims) else 0
    shape = (*[sizes[dim] for dim in kept[:first]], *block, *[sizes[dim] for dim in kept[first:]])
    check_shape(shape)
    return block, kept, first, shape


def _common_shape(shapes: Sequence[Shape]) -> Shape:
    try:
        return broadcast(*shapes)
    except RuntimeError:
        raise IndexError(
            "shape mismatch: indexing tensors could not be broadcast together with shapes "
            + ", ".join(str(list(shape)) for shape in shapes)
        ) from None


def pick(input: Tensor, dims: Sequence[int], indexes: Sequence[Tensor]) -> Tensor:
    """A copy of the elements that `indexes`, which start at `dims`, name."""
    result = _pick(input, dims, indexes)
    if tracking(input):
        record_pick(result, input, dims, indexes)
    return result


def _is_whole_mask(index: Tensor, input: Tensor) -> bool:
    """Whether `index` has a bool for each element of `input`."""
    is_alike = (index._shape, index._device) == (input._shape, input._device)
    return is_alike and index._dtype is dtypes.bool_


def _pick(input: Tensor, dims: Sequence[int], indexes: Sequence[Tensor]) -> Tensor:
    if len(indexes) == 1 and _is_whole_mask(indexes[0], input):  # it needs no list of positions
        return input._new(select_where(input._array, indexes[0]._array), input._dtype)
    selection = Selection(input, dims, indexes)
    if 0 in selection.shape:
        return input._empty(row_major(selection.shape), input._dtype, input._device)
    if len(selection.picks) == 1:
        picked = take_slices(input._array, dims[0], selection.picks[dims[0]])
    else:
        picked = input._array[selection.key()]
    result = input._new(picked, input._dtype)
    layout = selection.result_layout(input._layout, dims, indexes)
    return result if layout.is_row_major else result._copy(layout)


def record_pick(
    result: Tensor, input: Tensor, dims: Sequence[int], indexes: Sequence[Tensor]
) -> None:
    """Record `pick`. An element that was picked twice gets both gradients."""
    if len(indexes) == 1 and indexes[0]._dtype in INDEX_DTYPES:
        record_slices(result, "IndexBackward0", input, dims[0], indexes[0])
        return
    shape = input._shape

    def rule(grad: Tensor, *indexes: Tensor) -> Tensor:
        return place(grad.new_zeros(shape), dims, indexes, grad, accumulate=True)

    record(result, "IndexBackward0", (input, rule, *indexes))


def place(
    input: Tensor,
    dims: Sequence[int],
    indexes: Sequence[Tensor],
    values: Tensor,
    *,
    accumulate: bool = False,
    may_repeat: bool = True,
) -> Tensor:
    """Write or add `values` to the elements of `input` that `pick` would read."""
    selection = Selection(input, dims, indexes)
    _check_values(values, input, selection.shape)
    source = move(read_apart(values, input), input._device)
    for dim, index in zip(dims, indexes, strict=True):
        if (safe := read_apart(index, input)) is not index._array and index._dtype in INDEX_DTYPES:
            selection.picks[dim] = safe
    destination(input, True, values)
    target = fillable(input, values) if may_repeat and not accumulate else writable(input)
    if accumulate and 0 not in selection.shape:
        if source.shape != selection.shape or not source.shape:
            source = np.broadcast_to(source, selection.shape or 1)
        grid = selection.grid(target)
        combine(target, source, input._dtype, lambda a, b: combine_at(np.add, a, grid, b))
    elif 0 not in selection.shape:
        assign(target, selection.key(), source)
    if tracking(input, values):
        record_place(input, dims, indexes, values, accumulate)
    return input


def _check_values(values: Tensor, input: Tensor, shape: Shape) -> None:
    given = values._shape
    pairs = zip(reversed(given), reversed(shape), strict=False)
    if len(given) > len(shape) or any(size not in (1, wanted) for size, wanted in pairs):
        raise RuntimeError(
            f"shape mismatch: value tensor of shape {list(given)} cannot be broadcast to indexing "
            f"result of shape {list(shape)}"
        )
    if values._dtype is not input._dtype:
        raise RuntimeError(
            "Index put requires the source and destination dtypes match, got "
            f"{input._dtype._label} for the destination and {values._dtype._label} for the source."
        )
    if given and values._device is not input._device:  # only indexes may stay on the CPU
        raise errors.mixed_devices(input._device, values._device)


def record_place(
    input: Tensor, dims: Sequence[int], indexes: Sequence[Tensor], values: Tensor, accumulate: bool
) -> None:
    """Record `place`. Elements that were overwritten get no gradient."""
    device = values._device

    def input_rule(grad: Tensor, *indexes: Tensor) -> Tensor:
        return place(grad.clone(), dims, indexes, grad.new_zeros(()))

    record_write(
        input,
        input,
        "IndexPutBackward0",
        (input, unchanged) if accumulate else (input, input_rule, *indexes),
        (values, lambda grad, *indexes: pick(grad, dims, indexes).to(device), *indexes),
    )


@op
def index_put_(
    input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False
) -> Tensor:
    """`input[indices] = values`. With `accumulate`, add instead, once for each repeat of an index.

    >>> torch.zeros(3).index_put_((torch.tensor([0, 0, 2]),), torch.ones(3), accumulate=True)
    tensor([2., 0., 1.])
    """
    if not isinstance(indices, (tuple, list)) or not all(
        isinstance(i, TensorBase) for i in indices
    ):
        raise TypeError("index_put_(): argument 'indices' must be a tuple of Tensors")
    if not indices:
        raise RuntimeError("index_put_(): at least one index must be provided")
    dims, used = [], 0
    for index in indices:
        if dims_named(index) == 0:
            raise IndexError("index_put_(): a mask must have at least one dim")
        warn_of_byte_mask(index)
        dims.append(used)
        used += dims_named(index)
    if used > len(input._shape):
        raise IndexError(f"too many indices for tensor of dimension {input.dim()} (got {used})")
    return place(input, dims, indices, values, accumulate=accumulate)


@light_op
def index_put(
    input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False
) -> Tensor:
    """`index_put_` on a copy."""
    return index_put_(input.clone(), indices, values, accumulate)


def _unravel(flat: Tensor, shape: Shape) -> tuple[Tensor, ...]:
    """The index in each dim of positions that count through `shape` row by row."""
    positions = flat._array.astype(np.int64)
    table = flat._empty(row_major((*flat._shape, len(shape))), dtypes.int64, flat._device)
    for dim, (size, stride) in enumerate(zip(shape, row_major(shape).strides, strict=True)):
        table._array[..., dim] = positions // stride % max(size, 1)
    return table.unbind(-1)


@op
def unravel_index(indices: Tensor, shape: Dims) -> tuple[Tensor, ...]:
    """Turn flat indexes into one index tensor for each dim of `shape`.

    >>> torch.unravel_index(torch.tensor(7), (3, 4))
    (tensor(1), tensor(3))
    """
    if indices._dtype._kind is not dtypes.Kind.INTEGER:
        raise TypeError(f"expected 'indices' to be integer dtype, but got {indices._dtype}")
    sizes = as_ints(shape)
    if any(size < 0 for size in sizes):
        raise ValueError(f"'shape' cannot have negative values, but got {sizes}")
    if 0 in sizes and indices.numel():
        raise RuntimeError(f"unravel_index(): shape {sizes} has no elements to index")
    return _unravel(indices, sizes)


def _flat_indexes(name: str, input: Tensor, index: Tensor) -> tuple[Tensor, Sequence[Tensor]]:
    """Check the index of `take` or `put_`, and give the tensor and indexes to `pick` with."""
    if index._dtype is not dtypes.int64:
        raise RuntimeError(
            f"{name}(): Expected a long tensor for index, but got {index._dtype._label}"
        )
    count = math.prod(input._shape)
    if not within(index._array, count, wraps=True):
        raise IndexError(
            f"out of range: tried to access index {first_outside(index._array, count, True)} on a "
            f"tensor of {count} elements."
        )
    if len(input._shape) == 1:
        return input, [index.contiguous()]
    whole = input if input._shape else input.view(1)
    return whole, [part.contiguous() for part in _unravel(index, whole._shape)]


@light_op
def take(input: Tensor, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The elements at `index`, counting through `input` row by row as if it were flat."""
    whole, indexes = _flat_indexes("take", input, index)
    return deliver_exactly(
        known_as(pick(whole, range(len(indexes)), indexes), "TakeBackward0"), out
    )


@op
def put_(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Tensor:
    """Write or add `source` to the elements that `take` would read."""
    whole, indexes = _flat_indexes("put_", input, index)
    if source._dtype is not input._dtype:
        raise RuntimeError(
            "put_(): self and source expected to have the same dtype, but got self.dtype = "
            f"{input._dtype._label} and source.dtype = {source._dtype._label}"
        )
    if source.numel() != index.numel():
        raise IndexError(
            "put_(): Expected source and index to have the same number of elements, but got "
            f"source.numel() = {source.numel()}, index.numel() = {index.numel()}"
        )
    recorded = tracking(input, source)
    values = source.reshape(index._shape)
    place(whole, range(len(indexes)), indexes, values, accumulate=accumulate, may_repeat=False)
    return known_as(input, "PutBackward0") if recorded and input._base is None else input


@light_op
def put(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Tensor:
    """`put_` on a copy."""
    return put_(input.clone(), index, source, accumulate)
