"""Every row of the op table at about a million elements, to find ops that are far too slow."""

import math
import statistics
import time
import warnings
from dataclasses import replace
from types import ModuleType

import numpy as np
import torch

import tensorlite
from tests.table import ROWS
from tests.table.rows import Row, tensors_in

from .measure import print_table

ELEMENTS = 1_000_000
SHOWN = 25
# Under this, a call is a view or a fact, whose time does not grow with the tensor.
QUICKEST_SECONDS = 1e-3


def _enlarged(row: Row, elements: int) -> Row:
    """The row with its first size, wherever that occurs, grown until an input has `elements`."""
    first = row.shapes[0][0]
    size = min(
        round(
            (elements / (math.prod(shape) / first ** shape.count(first)))
            ** (1 / shape.count(first))
        )
        for shape in row.shapes
        if first in shape
    )
    shapes = [tuple(size if n == first else n for n in shape) for shape in row.shapes]
    return replace(row, shapes=tuple(shapes))


def _inputs(row: Row, dtype: str) -> list[np.ndarray]:
    rng, (low, high) = np.random.default_rng(0), row.domain
    if "float" in dtype:
        return [rng.uniform(low, high, shape) for shape in row.shapes]
    return [rng.integers(1, 6, shape) for shape in row.shapes]


def _seconds(library: ModuleType, row: Row, arrays: list[np.ndarray], dtype: str) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.3:
        inputs = [library.tensor(array, dtype=getattr(library, dtype)) for array in arrays]
        start = time.perf_counter()
        row.run(library, inputs)
        times.append(time.perf_counter() - start)
    return min(times)


def _can_grow(row: Row, dtype: str) -> bool:
    """Whether PyTorch takes the row at a larger size, and its result grows only in proportion."""
    trial = _enlarged(row, ELEMENTS // 500)
    inputs = [torch.tensor(a, dtype=getattr(torch, dtype)) for a in _inputs(trial, dtype)]
    try:
        results = tensors_in(trial.run(torch, inputs))
    except Exception:
        return False
    return sum(result.numel() for result in results) <= 16 * ELEMENTS // 500


def cliffs() -> None:
    candidates = [r for r in ROWS if r.shapes and r.shapes[0] and all(r.shapes[0])]
    results = []
    with warnings.catch_warnings(action="ignore"):
        for row in (row for row in candidates if not row.is_extra_form and row.dtypes):
            dtype = "float32" if "float32" in row.dtypes else row.dtypes[-1]
            if _can_grow(row, dtype):
                large = _enlarged(row, ELEMENTS)
                arrays = _inputs(large, dtype)
                try:
                    theirs = _seconds(torch, large, arrays, dtype)
                except Exception:  # a random matrix may be singular, say
                    continue
                results.append((_seconds(tensorlite, large, arrays, dtype), theirs, str(large)))
    timed = [(a / b, a, b, code) for a, b, code in results if a >= QUICKEST_SECONDS]
    rows = [[f"`{code}`", a * 1e3, b * 1e3, ratio] for ratio, a, b, code in sorted(timed)[::-1]]
    ratios = [ratio for ratio, *_ in timed]
    title = (
        f"The slowest of {len(results)} rows at a million elements. Of the {len(timed)} that take "
        f"1 ms or more, {sum(r > 10 for r in ratios)} are over 10; the median is "
        f"{statistics.median(ratios):.1f}"
    )
    print_table(title, ["", "tensorlite, ms", "PyTorch, ms", "ratio"], rows[:SHOWN])
