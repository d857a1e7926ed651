"""Checking that two results are close, with a message that says where they are not."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from . import tensor as _tensor
from ._core import dtypes as _dtypes
from ._core import naming as _naming
from ._core.ordering import strided as _strided
from ._core.promotion import promote_types as _promote_types
from ._core.tracebacks import entry_point
from ._tensor import Tensor as _Tensor

__all__ = ["assert_close"]
__getattr__ = _naming.refusing(__name__)

# Relative and absolute. Other dtypes must be equal.
_TOLERANCES = {
    _dtypes.float16: (1e-3, 1e-5),
    _dtypes.bfloat16: (1.6e-2, 1e-5),
    _dtypes.float32: (1.3e-6, 1e-5),
    _dtypes.float64: (1e-7, 1e-7),
}


@entry_point
def assert_close(
    actual: object,
    expected: object,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raise `AssertionError` unless `|actual - expected| <= atol + rtol * |expected|` everywhere.

    Takes tensors, arrays, numbers, and sequences or mappings of them.

    >>> torch.testing.assert_close(torch.tensor(0.1) * 3, torch.tensor(0.3))
    """
    if (rtol is None) != (atol is None):
        raise ValueError(
            "Both 'rtol' and 'atol' must be either specified or omitted, but got no "
            f"{'rtol' if rtol is None else 'atol'}."
        )
    tolerance = None if rtol is None or atol is None else (rtol, atol)
    checked = {"shape": True, "layout": check_layout, "device": check_device, "dtype": check_dtype}
    facts = [fact for fact, wanted in checked.items() if wanted]

    def compare(ours: object, theirs: object, where: str) -> None:
        problem = None
        if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
            if ours.keys() != theirs.keys():
                problem = f"The keys of the mappings do not match: {list(ours)} != {list(theirs)}"
            for key in () if problem else ours:
                compare(ours[key], theirs[key], f"{where}[{key!r}]")
        elif isinstance(ours, (list, tuple)) and isinstance(theirs, (list, tuple)):
            if len(ours) != len(theirs):
                problem = f"The length of the sequences mismatch: {len(ours)} != {len(theirs)}"
            for position in () if problem else range(len(ours)):
                compare(ours[position], theirs[position], f"{where}[{position}]")
        elif ours is not None or theirs is not None:
            a, b = _as_tensors(ours, theirs)
            problem = _mismatch(a, b, facts, check_stride) or _distance(a, b, tolerance, equal_nan)
        if problem:
            problem += f"\n\nThe failure occurred for item {where}" if where else ""
            raise AssertionError(msg(problem) if callable(msg) else msg or problem)

    compare(actual, expected, "")


def _as_tensors(actual: object, expected: object) -> tuple[_Tensor, _Tensor]:
    if isinstance(actual, _Tensor) and isinstance(expected, _Tensor):
        return actual.detach(), expected.detach()
    for kind in (np.ndarray, (int, float, np.generic)):
        if isinstance(actual, kind) and isinstance(expected, kind):
            return _tensor(np.array(actual)), _tensor(np.array(expected))
    raise TypeError(
        f"No comparison pair was able to handle inputs of type {type(actual)} and {type(expected)}."
    )


def _mismatch(a: _Tensor, b: _Tensor, facts: Sequence[str], check_stride: bool) -> str | None:
    pairs = [(fact, getattr(a, fact), getattr(b, fact)) for fact in facts]
    if check_stride:
        pairs.append(("stride()", a.stride(), b.stride()))
    for fact, ours, theirs in pairs:
        if ours != theirs:
            return f"The values for attribute {fact!r} do not match: {ours} != {theirs}."
    return None


def _distance(
    a: _Tensor, b: _Tensor, tolerance: tuple[float, float] | None, equal_nan: bool
) -> str | None:
    defaults = [_TOLERANCES.get(t.dtype, (0.0, 0.0)) for t in (a, b)]
    rtol, atol = tolerance or max(defaults)
    dtype = _promote_types(a.dtype, b.dtype)
    a, b = ((t if t.layout is _strided else t.to_dense()).to("cpu", dtype) for t in (a, b))
    wrong = ~a.isclose(b, rtol, atol, equal_nan) if rtol or atol or equal_nan else a != b
    if not wrong.any():
        return None
    wide = _dtypes.float64 if not a.ndim else dtype if dtype.is_floating_point else _dtypes.int64
    absolute = (a.to(wide) - b.to(wide)).abs().masked_fill(~wrong, 0)
    relative = (absolute / b.to(wide).abs()).masked_fill(~wrong, 0)
    lines = []
    for kind, errors, allowed in (("absolute", absolute, atol), ("relative", relative, rtol)):
        limit = f" (up to {allowed} allowed)" if rtol or atol else ""
        worst = tuple(map(int, np.unravel_index(int(errors.argmax()), a.shape)))
        text = f"{kind} difference: {errors[worst].item()}"
        lines.append(
            f"Greatest {text} at index {worst}{limit}" if a.ndim else text.capitalize() + limit
        )
    verdict = "close" if rtol or atol else "equal"
    if not a.ndim:
        head = f"Scalars are not {verdict}!\n\nExpected {b.item()} but got {a.item()}."
    else:
        count, total = int(wrong.sum()), a.numel()
        share = f"{count} / {total} ({count / total:.1%})"
        head = f"Tensor-likes are not {verdict}!\n\nMismatched elements: {share}"
    return "\n".join([head, *lines])
