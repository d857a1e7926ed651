"""Copying a tensor, and overwriting one."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..._autograd.aliasing import check_rewritable, rewrite_history
from ..._autograd.graph import record, tracking, unchanged, zero_gradient
from ..._core import errors
from ..._core.base import TensorBase
from ..._core.casting import Number
from ..._core.devices import readable_on
from ..._core.layout import row_major
from ..._core.ordering import MemoryFormat, contiguous_format, preserve_format
from ..._core.shape import Dims, broadcast, spread_ints
from ..._dispatch import light_op, op
from ..._kernels.blocks import copy_into
from ..writes import fill_value, resize, safe_to_read, writable

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["clone", "fill_", "zero_"]


@light_op
def clone(input: Tensor, *, memory_format: MemoryFormat = preserve_format) -> Tensor:
    """A copy on a new storage, with its dims in the same order in memory.

    Args:
        input: the tensor.
        memory_format: the order of the dims in memory.

    The copy has the same shape, and gradients flow back through it. `x.detach().clone()` has no
    history.

    >>> x = torch.zeros(2)
    >>> x.clone().add_(1), x
    (tensor([1., 1.]), tensor([0., 0.]))
    """
    result = input._copy(memory_format.layout_for(input._layout))
    if tracking(input):
        record(result, "CloneBackward0", (input, unchanged))
    return result


@light_op
def contiguous(input: Tensor, memory_format: MemoryFormat = contiguous_format) -> Tensor:
    """The tensor itself if it is contiguous, else a copy that is.

    Args:
        input: the tensor.
        memory_format: the order of the dims in memory.

    Contiguous means that the elements lie in memory in row-major order, with no gaps, so that any
    `view` works. The shape and the values stay.

    >>> torch.zeros(2, 3).T.contiguous().stride()
    (2, 1)
    """
    if memory_format.describes(input._layout):
        return input
    if memory_format is preserve_format:
        raise RuntimeError("preserve memory format is unsupported by the contiguous operator")
    return clone(input, memory_format=memory_format)


def _record_overwrite(input: Tensor, name: str, source: object) -> None:
    """`input` now holds `source`, broadcast and cast; what it held before no longer matters."""
    written, device = input._alias(), source._device if isinstance(source, TensorBase) else None
    record(written, name, (input, zero_gradient), (source, lambda grad: grad.to(device)))
    rewrite_history(input, written)


@op
def copy_(input: Tensor, src: Operand, non_blocking: bool = False) -> Tensor:
    """Overwrite the elements with those of `src`, broadcast and cast.

    Args:
        input: the tensor, which is changed in place and returned. It keeps its shape, dtype and
            device.
        src: the values. It fails if their shape does not broadcast to that of `input`.
        non_blocking: has no effect.

    On a leaf that requires grad, it fails outside `no_grad`.

    >>> torch.zeros(2, 2).copy_(torch.tensor([1, 2]))
    tensor([[1., 2.],
            [1., 2.]])
    """
    if not isinstance(src, TensorBase):
        return fill_(input, src)
    if (shape := broadcast(input._shape, src._shape)) != input._shape:
        raise errors.cannot_grow(input._shape, shape)
    if recorded := tracking(input, src):
        check_rewritable(input)
    source = readable_on(safe_to_read(src, input), input._device)
    copy_into(writable(input), input._dtype, source, src._dtype)
    if recorded:
        _record_overwrite(input, "CopyBackwards", src)
    return input


def _fill(input: Tensor, value: Operand, name: str) -> Tensor:
    stored = fill_value("fill_", value, input)
    if recorded := tracking(input, value):
        check_rewritable(input)
    # As in PyTorch, only an unrecorded fill with a number may write to an expanded tensor.
    writable(input, may_repeat=not (recorded or isinstance(value, TensorBase)))[...] = stored
    if recorded:
        _record_overwrite(input, name, value)
    return input


@op
def fill_(input: Tensor, value: Operand) -> Tensor:
    """Set every element to `value`.

    Args:
        input: the tensor, which is changed in place and returned. Its shape stays.
        value: a number or a 0-d tensor. It fails if the dtype cannot hold it.

    On a leaf that requires grad, it fails outside `no_grad`.

    >>> torch.zeros(2).fill_(7)
    tensor([7., 7.])
    """
    return _fill(
        input, value, "FillBackward3" if isinstance(value, TensorBase) else "FillBackward2"
    )


@light_op
def zero_(input: Tensor) -> Tensor:
    """Set every element to 0.

    Args:
        input: the tensor, which is changed in place and returned. Its shape stays.

    On a leaf that requires grad, it fails outside `no_grad`.

    >>> torch.ones(2).zero_()
    tensor([0., 0.])
    """
    return _fill(input, 0, "ZeroBackward0")


@light_op
def apply_(input: Tensor, callable: Callable[[Number], Number]) -> Tensor:
    """Replace each element with what a Python function makes of it. Slow, and has no gradient."""
    if input.requires_grad:
        raise RuntimeError(
            "Can't call apply_() on Variable that requires grad. Use var.detach().apply_() instead."
        )
    if not builtins.callable(callable):
        raise TypeError(f"apply_(): expected a function, not {type(callable).__name__}")
    results = [callable(value) for value in input._numbers.ravel().tolist()]
    return copy_(input, input.new_tensor(results).view(input._shape))


@light_op
def resize_(input: Tensor, *sizes: Dims, size: Dims | None = None) -> Tensor:
    """Read the storage as a contiguous tensor of another shape, growing it with zeros if needed."""
    layout = row_major(spread_ints("resize_", sizes, size))
    if input.requires_grad:
        raise RuntimeError("cannot resize variables that require grad")
    if layout.shape != input._shape:
        resize(input, layout)
        input._storage.version += 1
    return input


@light_op
def resize_as_(input: Tensor, the_template: Tensor) -> Tensor:
    """`resize_` to the shape of another tensor."""
    return resize_(input, the_template._shape)
