"""Where a sparse tensor's entries are. This is to a sparse tensor what Layout is to a dense one."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .._core import dtypes
from .._core.dtypes import DType
from .._core.ordering import LayoutKind, sparse_coo
from .._core.shape import INT64_LIMIT, Shape, check_shape
from .._core.storage import allocate
from .._kernels.sparse import Runs, sort_into_runs


@dataclass(frozen=True, eq=False)
class Pattern:
    """A shape and a column of coordinates per entry. CSR is a coalesced matrix, shown compressed.

    The coordinates are in range, stay on the host and never reach a user, so what is worked out
    from them can be kept.
    """

    shape: Shape
    coordinates: np.ndarray  # int64, with a row per sparse dim
    ordered: bool = False  # whether the entries are known to be sorted and distinct
    layout: LayoutKind = sparse_coo
    index_dtype: DType = dtypes.int64  # CSR may show its indices as int32

    def __post_init__(self) -> None:
        if math.prod(self.shape) >= INT64_LIMIT:
            raise RuntimeError(f"numel: integer multiplication overflow for {list(self.shape)}")
        check_shape(self.shape)

    @property
    def sparse_dim(self) -> int:
        return len(self.coordinates)

    @property
    def nnz(self) -> int:
        return int(self.coordinates.shape[1])

    @property
    def entry_shape(self) -> Shape:
        """The dense dims: each entry of a hybrid tensor is a block of this shape."""
        return self.shape[self.sparse_dim :]

    @property
    def is_coalesced(self) -> bool:
        return self.ordered or self.nnz < 2

    def keys(self) -> np.ndarray:
        """Each entry's place in row-major order. The size check above keeps these from wrapping."""
        keys = np.zeros(self.nnz, np.int64)
        for size, indices in zip(self.shape, self.coordinates, strict=False):
            keys *= size
            keys += indices
        return keys

    def has_entries_of(self, other: Pattern) -> bool:
        """Whether both list the same coordinates in the same order."""
        ours, theirs = self.coordinates, other.coordinates
        return ours is theirs or np.array_equal(ours, theirs)

    def keeping(self, entries: np.ndarray | slice) -> Pattern:
        """Only the entries at these positions, which are in increasing order."""
        return replace(self, coordinates=self.coordinates[:, entries])

    @cached_property
    def merging(self) -> tuple[Pattern, np.ndarray, np.ndarray]:
        """The coalesced pattern, each entry's place in it, and the first entry for each place."""
        order, starts, _ = sort_into_runs(self.keys())
        order = np.arange(self.nnz) if order is None else order
        places = np.empty(self.nnz, np.intp)
        places[order] = np.arange(len(starts)).repeat(np.diff(starts, append=self.nnz))
        firsts = order.take(starts)
        return replace(self, coordinates=self.coordinates[:, firsts], ordered=True), places, firsts

    @cached_property
    def rows(self) -> Runs:
        """A matrix's entries, grouped by row."""
        return sort_into_runs(self.coordinates[0])

    @cached_property
    def transposed(self) -> Pattern:
        """A matrix's entries in the same order, with row and column swapped."""
        return Pattern(self.shape[::-1], self.coordinates[::-1])

    def compressed_rows(self) -> np.ndarray:
        """CSR's `crow_indices`: row `i` has the entries from item `i` up to item `i + 1`."""
        bounds = allocate(self.shape[0] + 1, dtypes.int64, zeroed=True).buffer
        bounds[self.rows.keys + 1] = np.diff(self.rows.starts, append=self.nnz)
        return bounds.cumsum(out=bounds)
