"""Products of many matrices: chains, powers and the exponential."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING

from ..._autograd.graph import known_as
from ..._core import dtypes
from ..._dispatch import light_op
from ..arguments import check_floating, tensor_list
from ..conversion.to_dtype_device import convert
from ..writes import deliver
from .inv_solve import inv
from .lapack import check_rank, identity_like

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["matrix_exp", "matrix_power"]

# For a matrix of norm 1, the first term left out is below float64's rounding.
_TAYLOR_TERMS = 18


@light_op
def matrix_power(input: Tensor, n: int, *, out: Tensor | None = None) -> Tensor:
    """Each matrix multiplied by itself `n` times. A negative `n` takes powers of the inverse.

    >>> torch.matrix_power(torch.tensor([[1, 1], [1, 0]]), 10)
    tensor([[89, 55],
            [55, 34]])
    """
    check_rank("linalg.matrix_power", input, square=True)
    if (n := index(n)) in (0, 1):
        copy = input.contiguous().clone()
        return deliver(copy if n else copy.copy_(identity_like(input)), out)
    result = base = inv(input) if n < 0 else input
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result @ base if bit == "1" else result @ result
    return deliver(result, out)


@light_op
def matrix_exp(input: Tensor) -> Tensor:
    """The sum of `matrix_power(input, k) / k!` over all `k`, for each matrix."""
    check_rank("linalg.matrix_exp", input, square=True)
    check_floating("linalg.matrix_exp", input, narrow=True)
    # Halve until the series converges fast, and square the sum as many times.
    precise = convert(input, dtypes.float64)
    sizes = precise.detach().abs().sum((-2, -1), keepdim=True)
    halvings = sizes.nan_to_num(1.0, 1.0).clamp(min=1).log2().ceil()
    small, identity = precise * 0.5**halvings, identity_like(precise)
    result = identity
    for term in range(_TAYLOR_TERMS, 0, -1):
        result = identity + small @ result / term
    for step in range(int(max(halvings.flatten().tolist(), default=0))):
        result = result @ result.where(halvings > step, identity)
    return known_as(result.to(input._dtype), "LinalgMatrixExpBackward0")


@light_op
def multi_dot(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """The product of a chain of matrices, in its cheapest order. Its ends may be vectors."""
    chain = list(tensor_list("multi_dot", tensors))
    if len(chain) < 2:
        raise RuntimeError(f"multi_dot(): expected at least 2 tensors but got {len(chain)}")
    shape = chain[0]._shape[:-1] + chain[-1]._shape[1:]
    if len(chain[0]._shape) == 1:
        chain[0] = chain[0].unsqueeze(0)
    if len(chain[-1]._shape) == 1:
        chain[-1] = chain[-1].unsqueeze(1)
    for position, matrix in enumerate(chain):
        if len(matrix._shape) != 2:
            raise RuntimeError(
                f"multi_dot(): tensor {position} must be 2D but got {len(matrix._shape)}D"
            )
    cuts = _cheapest_cuts([chain[0]._shape[0], *[matrix._shape[1] for matrix in chain]])
    return deliver(_multiply(chain, cuts, 0, len(chain)).view(shape), out)


def _multiply(
    chain: Sequence[Tensor], cuts: dict[tuple[int, int], int], start: int, stop: int
) -> Tensor:
    if stop - start == 1:
        return chain[start]
    cut = cuts[start, stop]
    return _multiply(chain, cuts, start, cut) @ _multiply(chain, cuts, cut, stop)


def _cheapest_cuts(sizes: Sequence[int]) -> dict[tuple[int, int], int]:
    """For each stretch of the chain, where to cut it in two. Matrix `i` is `sizes[i : i + 2]`."""
    count = len(sizes) - 1
    costs = {(start, start + 1): 0 for start in range(count)}
    cuts = {}
    for length in range(2, count + 1):
        for start, stop in enumerate(range(length, count + 1)):
            ends = sizes[start] * sizes[stop]
            costs[start, stop], cuts[start, stop] = min(
                (costs[start, cut] + costs[cut, stop] + ends * sizes[cut], cut)
                for cut in range(start + 1, stop)
            )
    return cuts
