"""The settings that printing follows."""

from __future__ import annotations

import math
from numbers import Integral, Real
from typing import NamedTuple

from ..._core.tracebacks import entry_point

__all__ = ["set_printoptions"]


class PrintOptions(NamedTuple):
    precision: int = 4
    threshold: float = 1000
    edgeitems: int = 3
    linewidth: float = 80
    sci_mode: bool | None = None


_PROFILES = {
    "default": PrintOptions(),
    "short": PrintOptions(precision=2, edgeitems=2),
    "full": PrintOptions(threshold=math.inf),
}
_current = _PROFILES["default"]


def print_options() -> PrintOptions:
    """The settings in force."""
    return _current


@entry_point
def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: float | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Change how tensors print.

    A float shows `precision` digits after its point. A tensor of more than `threshold` elements
    shows only `edgeitems` at each end of each dim. Lines break at `linewidth`. `profile` is
    "default", "short" or "full", and sets all four first. `sci_mode` forces scientific notation on
    or off; as in PyTorch, a call without it makes that automatic again.

    Only the text changes, never a value.

    >>> torch.set_printoptions(precision=2)
    >>> torch.tensor([1 / 3])
    tensor([0.33])
    >>> torch.set_printoptions(profile="default")
    """
    global _current
    _check("precision", precision, Integral)
    _check("threshold", threshold, Real)
    _check("edgeitems", edgeitems, Integral)
    _check("linewidth", linewidth, Real)
    if profile not in (None, *_PROFILES):
        raise ValueError(f"profile must be 'default', 'short' or 'full', not {profile!r}")
    base = _current if profile is None else _PROFILES[profile]
    _current = PrintOptions(
        base.precision if precision is None else precision,
        base.threshold if threshold is None else threshold,
        base.edgeitems if edgeitems is None else edgeitems,
        base.linewidth if linewidth is None else linewidth,
        None if sci_mode is None else bool(sci_mode),
    )


def _check(name: str, value: object, kind: type) -> None:
    if value is None:
        return
    if not (isinstance(value, kind) and isinstance(value, Real)):
        wanted = "an int" if kind is Integral else "a number"
        raise TypeError(f"set_printoptions(): {name} must be {wanted}, not {type(value).__name__}")
    if value < 0:
        raise ValueError(f"set_printoptions(): {name} must not be negative, but got {value}")
