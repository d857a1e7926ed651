"""What the family shares: reading `dim` and `keepdim`, choosing the dtype, picking elements."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes, errors
from ..._core.devices import CPU, move
from ..._core.dtypes import DType, as_dtype
from ..._core.layout import Layout, row_major
from ..._core.shape import Dims, Shape, wrap_dim, wrap_dims
from ..._kernels.blocks import Kernel
from ..._kernels.folds import Reducer, fold
from ..._kernels.lines import LineKernel
from ..._kernels.selection import take_from_lines
from ..conversion.to_dtype_device import convert
from ..writes import check_out, check_out_dtype

if TYPE_CHECKING:
    from ..._tensor import Tensor

# As in PyTorch, an empty list of dims means all of them.
EVERY_DIM: Shape = ()


class Reduction:
    """The dims that a call reduces, and the shapes that follow from them."""

    __slots__ = ("axis", "count", "dims", "keepdim", "kept_shape", "result_shape", "shape")

    def __init__(self, shape: Shape, dim: Dims | None, keepdim: bool) -> None:
        check_flag("keepdim", keepdim)
        asked = () if dim is None else wrap_dims(dim, len(shape))
        self.shape = shape
        self.dims = tuple(d for d in range(len(shape)) if d in asked or not asked)
        # The same dims, in the spelling that NumPy reads fastest.
        self.axis = (
            None
            if len(self.dims) == len(shape)
            else self.dims[0]
            if len(self.dims) == 1
            else self.dims
        )
        self.keepdim = bool(keepdim)
        self.count = math.prod(shape[d] for d in self.dims)  # of elements behind each result
        self.kept_shape = tuple(1 if d in self.dims else size for d, size in enumerate(shape))
        others = tuple(size for d, size in enumerate(shape) if d not in self.dims)
        self.result_shape = self.kept_shape if keepdim else others

    def fold(self, reduce: Reducer, input: Tensor, prepare: Kernel | None = None) -> np.ndarray:
        """Reduce `prepare(numbers of input)`, keeping the dims. Narrow floats widen by blocks."""
        codec = input._dtype._codec
        if codec is None:
            return fold(reduce, input._array, self.dims, prepare)
        widen = codec.decode if prepare is None else lambda block: prepare(codec.decode(block))
        return fold(reduce, input._array, self.dims, widen)

    def result(self, input: Tensor, values: np.ndarray, dtype: DType | None = None) -> Tensor:
        """Fresh `values` as a tensor of the result's shape, by default in `input`'s dtype."""
        return input._from_values(values.reshape(self.result_shape), dtype or input._dtype)

    def restore(self, reduced: Tensor) -> Tensor:
        """A tensor of the result's shape, made to broadcast against the input."""
        if self.keepdim or not self.result_shape:
            return reduced
        return reduced.view(self.kept_shape)

    def spread(self, reduced: Tensor) -> Tensor:
        """A tensor of the result's shape, repeated along the reduced dims."""
        return self.restore(reduced).expand(self.shape)

    def sum(self, tensor: Tensor) -> Tensor:
        """The sum of a tensor of the input's shape over the reduced dims, which are kept."""
        return tensor.sum(self.dims, True)

    def need_elements(self, op: str) -> None:
        """Refuse to reduce an empty dim, for an op that has no answer then."""
        if not self.count:
            empty = next(d for d in self.dims if not self.shape[d])
            raise IndexError(f"{op}(): Expected reduction dim {empty} to have non-zero size.")


_remembered_reduction = lru_cache(maxsize=1024, typed=True)(Reduction)


def over_dims(input: Tensor, dim: Dims | None, keepdim: bool) -> Reduction:
    """The reduction of `input` over one dim, several, or all."""
    shape = input._shape
    if type(dim) is not int and dim is not None and dim is not EVERY_DIM:
        dim = wrap_dims(dim, len(shape))
    return _remembered_reduction(shape, dim, keepdim)


def over_one_dim(input: Tensor, dim: int | None, keepdim: bool) -> Reduction:
    """`over_dims` for an op that takes no list of dims."""
    shape = input._shape
    if type(dim) is not int and dim is not None:
        dim = wrap_dim(dim, len(shape))
    return _remembered_reduction(shape, dim, keepdim)


def lines_of(input: Tensor, dim: int) -> tuple[np.ndarray, int]:
    """The numbers of `input`, and `dim` counted from the front. A 0-d tensor is one short line."""
    values = input._numbers
    dim = wrap_dim(dim, values.ndim)
    return values if values.ndim else values.reshape(1), dim


def wrap_existing_dim(input: Tensor, dim: int) -> int:
    """`dim` counted from the front, for an op that makes no allowance for 0-d tensors."""
    if not input._shape:
        raise errors.no_dims(dim)
    return wrap_dim(dim, len(input._shape))


def check_flag(name: str, value: object) -> None:
    """Refuse a number in a flag's place: `x.sum(0, 1)` is a mistake for `x.sum((0, 1))`."""
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"argument '{name}' must be bool, not {type(value).__name__}")


def accumulation_input(
    input: Tensor, dtype: DType | None, out: Tensor | None
) -> tuple[Tensor, DType]:
    """The input and the result's dtype for a sum or product. Integers widen unless told not to."""
    if dtype is None and out is None:
        return input, input._dtype if input._dtype.is_floating_point else dtypes.int64
    if out is not None:
        check_out(out, input)
        dtype = out._dtype if dtype is None else as_dtype(dtype)
        check_out_dtype(out, dtype)
    dtype = as_dtype(dtype)
    return convert(input, dtype), dtype


def refuse_backward(result: Tensor, node: str, op: str, *sources: object) -> Tensor:
    """Keep `result` in the graph, so that a `backward` through it fails and is not just wrong."""

    def refuse(grad: Tensor) -> Tensor:
        raise NotImplementedError(f"the derivative for '{op}' is not implemented.")

    if tracking(*sources):
        record(result, node, *[(source, refuse) for source in sources])
    return result


def on_host(input: Tensor) -> np.ndarray:
    """The numbers of `input` in main memory, for work that CuPy cannot do."""
    return move(input._numbers, CPU)


def from_host(like: Tensor, values: np.ndarray, dtype: DType = dtypes.int64) -> Tensor:
    """Fresh `values` as a tensor on the device of `like`."""
    return like._from_values(move(np.asarray(values), like._device), dtype)


def values_and_indices(
    input: Tensor, dim: int, positions: np.ndarray, node: str, layout: Layout
) -> tuple[Tensor, Tensor]:
    """The elements at `positions` along `dim`, and those positions, as tensors in `layout`."""
    shape, stored = input._shape, input._array
    picked = take_from_lines(stored if shape else stored.reshape(1), positions, dim)
    values = input._new(picked.reshape(layout.shape), input._dtype)
    if not layout.is_row_major:
        values = values._copy(layout)
    indices = input._from_values(positions.reshape(layout.shape), dtypes.int64, layout)
    if tracking(input):
        lines = positions.shape

        def rule(grad: Tensor, indices: Tensor) -> Tensor:
            if not shape:
                return grad
            return grad.new_zeros(shape).scatter_add(dim, indices.view(lines), grad.reshape(lines))

        record(values, node, (input, rule, indices))
    return values, indices


def pick_one(
    input: Tensor, over: Reduction, locate: LineKernel, node: str
) -> tuple[Tensor, Tensor]:
    """`values_and_indices` along one dim, with a kernel that finds a position in each line."""
    lines, dim = lines_of(input, over.dims[0] if over.dims else 0)
    return values_and_indices(input, dim, locate(lines, dim), node, row_major(over.result_shape))


def share_among_ties(grad: Tensor, input: Tensor, result: Tensor, over: Reduction) -> Tensor:
    """The rule for a result without indexes: the elements equal to it get equal parts."""
    result = over.restore(result)
    is_source = (input == result) | (input.isnan() & result.isnan())
    return over.restore(grad) / over.sum(is_source) * is_source
