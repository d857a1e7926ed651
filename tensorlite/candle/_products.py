"""Matrix products, and `cumsum`, which in Candle is one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._core import dtypes
from .._tensor import Tensor as Core
from ._dtype import unsupported
from ._errors import Error, shape_mismatch
from ._graph import record
from ._operands import check_alike, core_of
from ._pairwise import common_shape
from ._shape import Dim, read_dim

if TYPE_CHECKING:
    from ._tensor import Tensor

_MULTIPLIABLE = (dtypes.float32, dtypes.float64, dtypes.float16)


def matmul(t: Tensor, rhs: Tensor) -> Tensor:
    """The matrix product of the last two dims. It does not broadcast, and takes F16, F32 or F64.

    >>> m = torch.candle.Tensor.new([[1., 2.], [3., 4.]])
    >>> m.matmul(m).to_vec2()
    [[7.0, 10.0], [15.0, 22.0]]
    """
    left, right = t._core, core_of("matmul", rhs)
    a, b = left._shape, right._shape
    if len(a) < 2 or len(a) != len(b) or a[-1] != b[-2] or (len(a) > 2 and a[:-2] != b[:-2]):
        raise shape_mismatch("matmul", a, b)
    if 0 in a or 0 in b:
        return _empty_product(t, rhs)
    check_alike("matmul", left, right)
    check_multipliable(left)
    result = t._computed(left @ right)
    if t._step or rhs._step:
        record(result, (t, Core.matmul, right.mT), (rhs, _from_the_left, left.mT))
    return result


def check_multipliable(core: Core) -> None:
    if core._dtype not in _MULTIPLIABLE:
        raise unsupported("matmul", core._dtype)


def _empty_product(t: Tensor, rhs: Tensor) -> Tensor:
    """Zeros, which Candle gives before it looks at the dtypes."""
    a, b = t._core._shape, rhs._core._shape
    result = t._plain.zeros(a[:-1] + b[-1:], t.dtype(), t.device())
    if t._step or rhs._step:
        record(result, (t, Core.new_zeros, a), (rhs, Core.new_zeros, b))
    return result


def _from_the_left(grad: Core, factor: Core) -> Core:
    return factor.matmul(grad)


def broadcast_matmul(t: Tensor, rhs: Tensor) -> Tensor:
    """`matmul`, after stretching the dims before the last two to one shape."""
    a, b = t._core._shape, core_of("broadcast_matmul", rhs)._shape
    if len(a) < 2 or len(b) < 2:
        raise Error(f"only 2d matrixes are supported {list(a)} {list(b)}")
    if a[-1] != b[-2]:
        raise Error(f"different inner dimensions in broadcast matmul {list(a)} {list(b)}")
    if a[:-2] == b[:-2]:
        return matmul(t, rhs)
    batch = common_shape("broadcast_matmul", a[:-2], b[:-2])
    return matmul(
        t if a[:-2] == batch else t.broadcast_as(batch + a[-2:]).contiguous(),
        rhs if b[:-2] == batch else rhs.broadcast_as(batch + b[-2:]).contiguous(),
    )


def dot(t: Tensor, rhs: Tensor) -> Tensor:
    """`mul` then `sum_all` of two vectors, so integers work too."""
    a, b = t._core._shape, core_of("dot", rhs)._shape
    if len(a) != 1 or len(b) != 1:
        raise shape_mismatch("dot", a, b)
    return t.mul(rhs).sum_all()


def mv(t: Tensor, rhs: Tensor) -> Tensor:
    """A matrix times a vector."""
    a, b = t._core._shape, core_of("mv", rhs)._shape
    if len(a) != 2 or a[1:] != b:
        raise shape_mismatch("mv", a, b)
    return matmul(t, rhs.unsqueeze(1)).squeeze(1)


def cumsum(t: Tensor, dim: Dim) -> Tensor:
    """Running sums along `dim`, as a `matmul` with a triangle of ones: it has matmul's dtypes."""
    dim = read_dim("cumsum", dim, t._core._shape)
    if t.elem_count():
        check_multipliable(t._core)
    triangle = t._plain.triu2(t.dim(dim), t.dtype(), t.device())
    if t.rank() == 1:
        return matmul(t.unsqueeze(0), triangle).squeeze(0)
    return broadcast_matmul(t.transpose(dim, -1), triangle).transpose(dim, -1)
