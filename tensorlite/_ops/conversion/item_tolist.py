"""Reading a tensor's values out as Python numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..._core.casting import Number
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["is_nonzero"]


def _only_value(input: Tensor) -> Number | None:
    if input._array.size != 1:
        return None
    value: Number = input._numbers.item()
    return value


@light_op
def item(input: Tensor) -> Number:
    """The one element, as a Python number.

    Args:
        input: a tensor of any shape that has exactly one element. It fails for any other.

    The number is a copy, and has no history.

    >>> torch.tensor([[2.5]]).item(), torch.tensor(3).item()
    (2.5, 3)
    """
    value = _only_value(input)
    if value is None:
        raise RuntimeError(f"a Tensor with {input.numel()} elements cannot be converted to Scalar")
    return value


@light_op
def tolist(input: Tensor) -> Any:
    """The elements as nested lists of Python numbers.

    Args:
        input: the tensor. Each dim is one level of lists, so a 0-d tensor gives a plain number.

    The numbers are copies, and have no history.

    >>> torch.tensor([[1, 2], [3, 4]]).tolist()
    [[1, 2], [3, 4]]
    """
    values = input._numbers
    # An expanded tensor can be far too large to list. Copying it finds that out at once.
    return (values.copy() if 0 in values.strides else values).tolist()


@light_op
def is_nonzero(input: Tensor) -> bool:
    """Whether the one element is not zero."""
    if input._array.size != 1:
        how_many = "more than one value" if input.numel() else "no values"
        raise RuntimeError(f"Boolean value of Tensor with {how_many} is ambiguous")
    return bool(input._numbers)


def _as_scalar(input: Tensor) -> Number:
    value = _only_value(input)
    if value is None:
        raise ValueError("only one element tensors can be converted to Python scalars")
    return value


@light_op
def as_float(input: Tensor) -> float:
    """`float(input)`."""
    return float(_as_scalar(input))


@light_op
def as_int(input: Tensor) -> int:
    """`int(input)`."""
    return int(_as_scalar(input))


@light_op
def as_complex(input: Tensor) -> complex:
    """`complex(input)`."""
    return complex(_as_scalar(input))


@light_op
def as_index(input: Tensor) -> int:
    """The tensor where Python wants an index, as in `range(input)`."""
    value = _only_value(input)
    if not isinstance(value, int):
        raise TypeError("only integer tensors of a single element can be converted to an index")
    return int(value)
