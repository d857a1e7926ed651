"""Random tensors whose distribution is given by a tensor of probabilities."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING

import numpy as np

from ..._core import dtypes
from ..._core.casting import decode, encode
from ..._core.devices import CPU, move
from ..._core.layout import row_major
from ..._core.ordering import dense_like
from ..._dispatch import op
from ..._kernels import distributions
from ..creation.options import check_destination, read_number
from ..writes import deliver
from . import samplers
from .driver import blockwise, draw, record_draw

if TYPE_CHECKING:
    from ..._constructors.generator import Generator
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["bernoulli", "multinomial"]

# With this many rows, and no more samples from each, a call for each row is most of the cost.
_MANY_ROWS, _FEW_SAMPLES = 64, 32


@op
def bernoulli(
    input: Tensor,
    p: Operand | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """1 with the probability in each element, else 0. If `p` is given, it is used instead."""
    layout, dtype = row_major(input._shape), input._dtype
    if out is not None:
        check_destination(out, input)
        dtype = out._dtype
    if p is None:
        sampler = samplers.bernoulli_each(dtype, layout, input)
    else:
        sampler = samplers.bernoulli_all(dtype, read_number("bernoulli", "p", p))
    result = draw(type(input), sampler, layout, dtype, input._device, generator)
    return deliver(record_draw(result, "BernoulliBackward0", input), out)


@op
def multinomial(
    input: Tensor,
    num_samples: int,
    replacement: bool = False,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Indexes drawn from each row, in proportion to its weights. They need not add up to 1.

    Args:
        input: weights of shape (C,) or (N, C): probabilities, not logits.
        num_samples: how many to draw from each row.
        replacement: whether an index may come twice.
        generator: a stream of random numbers other than the default one.
        out: a tensor to write the result into.

    The result is a new int64 tensor of shape (num_samples,) or (N, num_samples). It fails if a
    weight is negative, infinite or NaN, or a row adds up to 0.

    >>> torch.multinomial(torch.tensor([0.0, 5.0, 0.0]), 4, replacement=True)
    tensor([1, 1, 1, 1])
    """
    count = index(num_samples)
    weights = _checked_weights(input, count, replacement)
    if out is not None:
        check_destination(out)
        if out._dtype is not dtypes.int64:
            raise RuntimeError(f"multinomial expects Long tensor out, got: {out._dtype._label}")
    if replacement and count > 1:
        picks = _search_totals(input, weights, count, generator)
    else:
        picks = _first_to_arrive(input, weights, count, generator)
    return deliver(input._from_values(move(picks, input._device), dtypes.int64), out)


def _checked_weights(input: Tensor, count: int, replacement: bool) -> np.ndarray:
    weights = move(input._numbers, CPU)
    if weights.ndim not in (1, 2):
        raise RuntimeError("prob_dist must be 1 or 2 dim")
    if not input._dtype.is_floating_point:
        raise RuntimeError(
            f"multinomial only supports floating-point dtypes for input, got: {input._dtype._label}"
        )
    if count <= 0:
        raise RuntimeError("cannot sample n_sample <= 0 samples")
    if count > weights.shape[-1] and not replacement:
        raise RuntimeError(
            "cannot sample n_sample > prob_dist.size(-1) samples without replacement"
        )
    heaviest = weights.max(axis=-1, initial=0)
    if not (weights.min(initial=0) >= 0 and heaviest.max(initial=0) < np.inf):
        raise RuntimeError("probability tensor contains either `inf`, `nan` or element < 0")
    if not (heaviest.all() and weights.shape[-1]):
        raise RuntimeError("invalid multinomial distribution (sum of probabilities <= 0)")
    return weights


def _first_to_arrive(
    input: Tensor, weights: np.ndarray, count: int, generator: Generator | None
) -> np.ndarray:
    """A race: each index waits a random time, divided by its weight, and the first ones win."""
    dtype, layout = input._dtype, dense_like(input._layout)
    sampler = blockwise(dtype, distributions.exponential, 1.0)
    waits = draw(type(input), sampler, layout, dtype, CPU, generator)._numbers
    speeds = decode(encode(weights / waits, dtype), dtype)
    if count == 1:
        return np.asarray(speeds.argmax(axis=-1, keepdims=True))
    return np.argsort(-speeds, axis=-1, kind="stable")[..., :count]


def _search_totals(
    input: Tensor, weights: np.ndarray, count: int, generator: Generator | None
) -> np.ndarray:
    """Find where uniform numbers fall among each row's running totals."""
    totals = np.atleast_2d(weights).cumsum(axis=1)
    if not np.isfinite(totals[:, -1]).all():
        raise RuntimeError("invalid multinomial distribution (sum of probabilities overflows)")
    totals /= totals[:, -1:].copy()
    layout, precision = row_major((len(totals), count)), dtypes.float64
    points = draw(
        type(input), samplers.uniform(precision), layout, precision, CPU, generator
    )._array
    return _totals_below(totals, points).reshape(*weights.shape[:-1], count)


def _totals_below(totals: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For each point, how many of its row's totals are below it. The last total never is."""
    (rows, length), found = totals.shape, np.zeros(points.shape, np.int64)
    if rows < _MANY_ROWS or points.shape[1] > _FEW_SAMPLES:
        for row, row_totals in enumerate(totals):
            found[row] = row_totals.searchsorted(points[row])
        return found
    starts = np.arange(rows)[:, None] * length
    for bit in reversed(range((length - 1).bit_length())):  # one binary search for all the rows
        tried = np.minimum(found + (2**bit - 1), length - 1)
        found += (totals.take((starts + tried).astype(np.intp, copy=False)) < points) * 2**bit
    return found
