"""Python values as Rust's `{}` and `{:?}` write them."""

from __future__ import annotations

import dataclasses
import math
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from .._core import dtypes
from .._core.tracebacks import entry_point
from .._kernels.quiet import quietly
from ._dtype import DType, read_dtype
from ._errors import CompileError
from ._shape import D, Sizes

_ROUNDING = Context(rounding=ROUND_HALF_UP)
_ESCAPES = {"\0": r"\0", "\t": r"\t", "\n": r"\n", "\r": r"\r", '"': r"\"", "\\": r"\\"}


@quietly
def _as_numpy(op: str, value: float | np.floating, dtype: DType | None) -> np.floating:
    """Rust writes the floats that are narrower than `f32` as `f32` too."""
    if dtype is None:
        is_single = isinstance(value, (np.float32, np.float16))
    else:
        is_single = read_dtype(op, dtype) is not dtypes.float64
    return np.float32(value) if is_single else np.float64(value)


def _shortest(value: np.floating) -> Decimal:
    """The fewest digits that tell a float apart. A tie goes away from zero, unlike NumPy's."""
    digits = Decimal(np.format_float_scientific(value, trim="-"))
    nearest = Decimal.from_float(float(value)).quantize(digits, context=_ROUNDING)
    return max(digits, nearest, key=Decimal.copy_abs)


def with_exponent(value: np.floating) -> str:
    """A finite float as Rust's `{:e}` writes it."""
    return f"{_shortest(value):e}".replace("+", "")


def _without_exponent(value: np.floating) -> str:
    if math.isfinite(value):
        return f"{_shortest(value):f}"
    return "NaN" if math.isnan(value) else str(value)


@entry_point
def display(value: object, dtype: DType | None = None) -> str:
    """The text that Rust's `{}` gives. A Python float is an `f64` unless `dtype` is given.

    >>> display(10.), display(True), display(1e-8), display("text")
    ('10', 'true', '0.00000001', 'text')
    >>> t = torch.candle.Tensor.new(0.1)
    >>> display(t.to_scalar()), display(t.to_scalar(), t.dtype())
    ('0.10000000149011612', '0.1')
    """
    if isinstance(value, (bool, np.bool_)):
        return str(value).lower()
    if isinstance(value, (float, np.floating)):
        return _without_exponent(_as_numpy("display", value, dtype))
    if value is None or isinstance(value, (list, tuple, Mapping, set, range, bytes, np.ndarray)):
        kind = type(value).__name__
        raise CompileError(f"display: Rust's `{{}}` cannot write a {kind}: use debug")
    return str(value)


@entry_point
def debug(value: object, dtype: DType | None = None) -> str:
    """The text that Rust's `{:?}` gives. A list stands for a `Vec`, and a dataclass for a struct.

    `dtype` is that of the floats, as in `display`, also inside lists, tuples and dicts.

    >>> print(debug([10., 1e-8]), debug((True, "text", None)))
    [10.0, 1e-8] (true, "text", None)
    """
    match value:
        case int() | np.integer() | np.bool_():
            return display(value)
        case float() | np.floating():
            return _debug_float(_as_numpy("debug", value, dtype))
        case str():
            return f'"{"".join(map(_escaped, value))}"'
        case np.ndarray() if not value.ndim:
            return debug(value[()], dtype)
        case list() | Sizes() | bytes() | np.ndarray():
            return f"[{_listed(value, dtype)}]"
        case tuple():
            return f"({_listed(value, dtype)}{',' * (len(value) == 1)})"
        case set():
            return f"{{{_listed(value, dtype)}}}"
        case Mapping():
            return f"{{{', '.join(f'{debug(k)}: {debug(v, dtype)}' for k, v in value.items())}}}"
        case range(step=1):
            return f"{value.start}..{value.stop}"
    is_struct = dataclasses.is_dataclass(value) and not isinstance(value, (type, D))
    return as_struct(value) if is_struct else repr(value)


def _listed(items: Iterable[object], dtype: DType | None) -> str:
    return ", ".join(debug(item, dtype) for item in items)


def _debug_float(value: np.floating) -> str:
    if not math.isfinite(value):
        return _without_exponent(value)
    if value and not 1e-4 <= abs(value) < 1e16:
        return with_exponent(value)
    text = _without_exponent(value)
    return text if "." in text else f"{text}.0"


def _escaped(character: str) -> str:
    is_plain = character.isprintable() and unicodedata.category(character) not in ("Mn", "Me")
    return _ESCAPES.get(character, character if is_plain else f"\\u{{{ord(character):x}}}")


def as_struct(instance: object) -> str:
    """A dataclass as Rust derives `Debug` for a struct. A field that may be None is an `Option`."""
    assert dataclasses.is_dataclass(instance)
    parts = []
    for field in dataclasses.fields(instance):
        value = getattr(instance, field.name)
        is_some = value is not None and str(field.type).endswith("| None")
        text = f"Some({debug(value)})" if is_some else debug(value)
        parts.append(f"{field.name.lstrip('_')}: {text}")
    return type(instance).__name__ + (f" {{ {', '.join(parts)} }}" if parts else "")
