"""Which operands a pointwise op takes, and the dtype of its result."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..._core import dtypes
from ..._core.base import TensorBase
from ..._core.casting import Number, as_number, checked_number
from ..._core.dtypes import DType, Kind
from ..._core.promotion import common_dtype
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..arguments import Operand

__all__ = ["result_type"]


class DTypeRule:
    """Which kinds of dtype an op accepts, what it computes in, and what it returns."""

    def __init__(
        self,
        *kinds: Kind,
        tensors: int = 1,
        to_float: bool = False,
        to_bool: bool = False,
        exact_scalar: bool = False,
        check: Callable[[Sequence[Operand]], None] | None = None,
    ) -> None:
        self.kinds = kinds or tuple(Kind)
        # How many operands, from the first on, must be tensors. The others may be numbers.
        self.tensors = tensors
        self.to_float = to_float
        self.to_bool = to_bool
        # Whether a scalar last operand of a narrow float keeps float32 precision.
        self.exact_scalar = exact_scalar
        # Refuses bool operands in the op's own words. The fast path never meets one.
        self.check = check
        # The dtypes that a kernel can take as they are stored, and the result's dtype for each.
        self.direct = {
            dtype: dtypes.bool_ if to_bool else dtype
            for dtype in dtypes.NATIVE
            if dtype._kind in self.kinds and (dtype.is_floating_point or not to_float)
        }


ANY = DTypeRule()
NUMERIC = DTypeRule(Kind.INTEGER, Kind.FLOAT)
FLOATING = DTypeRule(Kind.FLOAT)
TO_FLOAT = DTypeRule(to_float=True)
TO_BOOL = DTypeRule(to_bool=True)
TWO_FLOATS = DTypeRule(Kind.FLOAT, tensors=2)


def promoted(*operands: Operand) -> DType:
    """The dtype that tensors, numbers and NumPy scalars promote to."""
    return common_dtype([x if isinstance(x, TensorBase) else as_number(x) for x in operands])


@light_op
def result_type(tensor: Operand, other: Operand) -> DType:
    """The dtype that `tensor + other` has.

    >>> pixels = torch.tensor([1, 2], dtype=torch.uint8)
    >>> torch.result_type(pixels, 1), torch.result_type(pixels, 0.5)
    (torch.uint8, torch.float32)
    """
    return promoted(tensor, other)


def scalar_of(value: Operand) -> Number:
    """Read an argument that has no gradient, such as `alpha`. A 0-d tensor counts as a number."""
    if type(value) is float:
        return value
    if isinstance(value, TensorBase) and not value._shape and not value.requires_grad:
        return value.item()
    return as_number(value)


def check_fits(value: Number, *operands: Operand, narrow_overflows: bool = False) -> None:
    """Refuse a number that is too large for the dtype that `operands` promote to.

    With `narrow_overflows`, a narrow float takes any number: -1e9 becomes -inf.
    """
    if 127 < abs(value) < math.inf:  # anything else fits every dtype that it can meet
        dtype = promoted(*operands)
        if not (narrow_overflows and dtype._codec):
            checked_number(value, dtype)


def is_bool(operand: Operand) -> bool:
    """Whether `operand` is True, False or a bool tensor."""
    return isinstance(operand, bool) or getattr(operand, "_dtype", None) is dtypes.bool_
