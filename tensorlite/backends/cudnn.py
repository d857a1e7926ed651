"""cuDNN, which tensorlite does not use. Scripts may set these flags freely."""

from collections.abc import Iterator as _Iterator
from contextlib import contextmanager as _contextmanager

allow_tf32 = enabled = True
benchmark = deterministic = False


def is_available() -> bool:
    """False."""
    return False


def version() -> None:
    """None, as in a PyTorch without cuDNN."""


@_contextmanager
def flags(
    enabled: bool = False,
    benchmark: bool = False,
    benchmark_limit: int = 10,
    deterministic: bool = False,
    allow_tf32: bool = True,
) -> _Iterator[None]:
    """Set the flags until the block ends. `benchmark_limit` is not kept."""
    wanted = {
        "enabled": enabled,
        "benchmark": benchmark,
        "deterministic": deterministic,
        "allow_tf32": allow_tf32,
    }
    before = {name: globals()[name] for name in wanted}
    globals().update(wanted)
    try:
        yield
    finally:
        globals().update(before)
