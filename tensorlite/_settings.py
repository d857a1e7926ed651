"""PyTorch's switches for speed and repeatability.

tensorlite always runs eagerly, deterministically and at full precision, so these are accepted and
remembered, and change no result.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar, overload

from ._core.tracebacks import entry_point

__all__ = [
    "are_deterministic_algorithms_enabled", "compile", "get_float32_matmul_precision",
    "set_float32_matmul_precision", "use_deterministic_algorithms",
]  # fmt: skip

_Model = TypeVar("_Model", bound=Callable[..., object])

_deterministic = False
_matmul_precision = "highest"


@overload
def compile(model: None = None, **options: object) -> Callable[[_Model], _Model]: ...
@overload
def compile(model: _Model, **options: object) -> _Model: ...
def compile(model: _Model | None = None, **options: object) -> _Model | Callable[[_Model], _Model]:
    """Return the model or function as it is. Works as a decorator, with or without options."""
    return (lambda later: later) if model is None else model


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Ask for repeatable results, which is what every op gives."""
    global _deterministic
    _deterministic = bool(mode)


def are_deterministic_algorithms_enabled() -> bool:
    """What `use_deterministic_algorithms` was last told."""
    return _deterministic


@entry_point
def set_float32_matmul_precision(precision: str) -> None:
    """Allow products to trade precision for speed. They never do."""
    global _matmul_precision
    if precision not in ("highest", "high", "medium"):
        raise RuntimeError(f"precision must be 'highest', 'high' or 'medium', not {precision!r}")
    _matmul_precision = precision


def get_float32_matmul_precision() -> str:
    """What `set_float32_matmul_precision` was last told."""
    return _matmul_precision
