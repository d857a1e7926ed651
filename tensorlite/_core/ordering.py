"""The layout of a result. As in PyTorch, it keeps the order that its operands have in memory."""

from __future__ import annotations

from .layout import Layout, remembered, row_major
from .naming import BuiltIntoTorch, by_public_name
from .shape import Shape, broadcast


@remembered
def dense_in_order(shape: Shape, fastest_first: Shape) -> Layout:
    """A gapless layout whose dims, from the smallest stride up, are `fastest_first`."""
    if fastest_first == tuple(reversed(range(len(shape)))):
        return row_major(shape)
    strides, covered = [0] * len(shape), 1
    for dim in fastest_first:
        strides[dim] = covered
        covered *= shape[dim]
    return Layout(shape, tuple(strides))


@remembered
def slowest_first(layout: Layout) -> Shape:
    """The dims from the largest stride down."""
    return tuple(sorted(range(len(layout.shape)), key=lambda dim: -layout.strides[dim]))


@remembered
def dense_like(layout: Layout) -> Layout:
    """The layout of a copy: the same strides if they leave no gaps, else the same order."""
    if layout.is_row_major:
        return row_major(layout.shape)
    if layout.is_dense():
        return Layout(layout.shape, layout.strides)
    return dense_in_order(layout.shape, _memory_order(layout.shape, [layout.strides]))


@remembered
def pointwise_layout(*operands: Layout) -> Layout:
    """The layout of a pointwise result. Where the operands disagree, the first one decides."""
    shape = broadcast(*[operand.shape for operand in operands])
    if all(operand.shape == shape for operand in operands):
        if all(operand.is_contiguous for operand in operands):
            return row_major(shape)
        if len(shape) == 4 and all(channels_last.describes(operand) for operand in operands):
            return channels_last.layout_for(operands[0])
        if operands[0].is_dense() and len({operand.strides for operand in operands}) == 1:
            return Layout(shape, operands[0].strides)
    votes = [
        (0,) * (len(shape) - len(operand.shape))
        + operand.expand(shape[len(shape) - len(operand.shape) :]).strides
        for operand in operands
    ]
    return dense_in_order(shape, _memory_order(shape, votes))


def _memory_order(shape: Shape, votes: list[Shape]) -> Shape:
    """The dims from fastest to slowest, by an insertion sort that skips undecided pairs."""

    def is_slower(a: int, b: int) -> bool | None:
        for strides in votes:
            if strides[a] and strides[b]:  # a broadcast dim has no place in memory
                if strides[a] != strides[b]:
                    return strides[a] > strides[b]
                if shape[a] > shape[b]:
                    return True
        return None

    order = list(reversed(range(len(shape))))
    for start in range(1, len(order)):
        moving = start
        for earlier in reversed(range(start)):
            verdict = is_slower(order[earlier], order[moving])
            if verdict is False:
                break
            if verdict:
                order[earlier], order[moving] = order[moving], order[earlier]
                moving = earlier
    return tuple(order)


class MemoryFormat(metaclass=BuiltIntoTorch):
    """A named order of dims in memory, for `memory_format=`."""

    _torch_name = "torch.memory_format"

    def __init__(self, name: str, fastest_first: Shape = ()) -> None:
        self._name = name
        self._order = fastest_first

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return by_public_name(f"tensorlite.{self._name}")

    def layout_for(self, source: Layout) -> Layout:
        """The layout that a copy of `source` has in this format."""
        if self is preserve_format:
            return dense_like(source)
        if self is contiguous_format:
            return row_major(source.shape)
        if len(source.shape) != len(self._order):
            raise RuntimeError(
                f"required rank {len(self._order)} tensor to use {self._name} format"
            )
        return dense_in_order(source.shape, self._order)

    def describes(self, layout: Layout) -> bool:
        """Whether `layout` is contiguous in this format."""
        if not self._order:
            return layout.is_contiguous
        if len(layout.shape) != len(self._order):
            return False
        wanted = dense_in_order(layout.shape, self._order).strides
        dims = zip(layout.shape, layout.strides, wanted, strict=True)
        return all(size == 1 or stride == right for size, stride, right in dims)


preserve_format = MemoryFormat("preserve_format")
contiguous_format = MemoryFormat("contiguous_format")
channels_last = MemoryFormat("channels_last", (1, 3, 2, 0))
channels_last_3d = MemoryFormat("channels_last_3d", (1, 4, 3, 2, 0))


class LayoutKind(metaclass=BuiltIntoTorch):
    """What `tensor.layout` gives: strided, or one of the sparse forms."""

    _torch_name = "torch.layout"

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return by_public_name(f"tensorlite.{self._name}")


strided = LayoutKind("strided")
sparse_coo = LayoutKind("sparse_coo")
sparse_csr = LayoutKind("sparse_csr")
