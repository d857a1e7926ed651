"""`t.i(...)` and `t[...]`: ints, slices and index tensors, applied from left to right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ._errors import CompileError, Error, Panic, wrong_type
from ._shape import read_dim, read_int

if TYPE_CHECKING:
    from typing import TypeAlias

    from ._tensor import Tensor

    Index: TypeAlias = int | slice | Tensor | Sequence[int]


def i(t: Tensor, index: Index | tuple[Index, ...]) -> Tensor:
    """Select with one index, or with a tuple that has one for each leading dim.

    >>> m = torch.candle.Tensor.new([[1, 2, 3], [4, 5, 6]])
    >>> m.i(1), m[:, 1], m[0, [2, 0]]
    (Tensor[4, 5, 6; i64], Tensor[2, 5; i64], Tensor[3, 1; i64])
    """
    dim, rank = 0, len(t._core._shape)
    for place, part in enumerate(index if isinstance(index, tuple) else (index,)):
        if isinstance(part, slice):
            if part.stop is None and place >= rank:  # Candle looks up the size of that dim
                raise Panic(f"index out of bounds: the len is {rank} but the index is {place}")
            shape = t._core._shape
            size = shape[read_dim("narrow", dim, shape)]
            start, stop = read_range("i", part, size)
            if start or stop != size:
                t = t.narrow(dim, start, stop - start if stop > start else 0)
        elif isinstance(part, (list, t._plain)):
            t = t.index_select(read_ids(t, part), dim)
        else:
            t = t.narrow(dim, _read_position("i", part), 1).squeeze(dim)
            continue
        dim += 1
    return t.clone()


def read_ids(t: Tensor, ids: Tensor | list[int]) -> Tensor:
    """A list or an index tensor, as a vector of ids on the device of `t`."""
    if isinstance(ids, list):
        ids = t._plain.new(np.array([_read_position("i", id) for id in ids], np.int64))
    if ids.rank() != 1:
        raise Error("multi-dimensional tensor indexing is not supported")
    return ids.to_device(t.device())


def _read_position(op: str, value: object) -> int:
    if type(value) is not int:
        value = read_int(op, value, "an int, a slice, a list of ints or an index tensor")
    if not 0 <= value < 2**63:
        raise CompileError(
            f"{op}: {value} is no position in Candle, which counts from the front only: "
            "the last one along dim d is t.dim(d) - 1"
        )
    return value


def read_range(op: str, part: object, size: int) -> tuple[int, int]:
    """The start and the stop of a slice along a dim of `size`. Neither is clamped."""
    if not isinstance(part, slice):
        raise wrong_type(op, "a slice", part)
    if part.step is not None:
        raise CompileError(f"{op}: Candle's ranges have no step: use index_select")
    return (
        0 if part.start is None else _read_position(op, part.start),
        size if part.stop is None else _read_position(op, part.stop),
    )
