"""`torch.random`: the default generator's seed and state."""

from collections.abc import Iterable as _Iterable
from collections.abc import Iterator as _Iterator
from contextlib import contextmanager as _contextmanager

from ._constructors.generator import (
    Generator,
    default_generator,
    get_rng_state,
    initial_seed,
    manual_seed,
    seed,
    set_rng_state,
)
from ._core.naming import refusing as _refusing

__all__ = [
    "Generator", "default_generator", "fork_rng", "get_rng_state", "initial_seed", "manual_seed",
    "seed", "set_rng_state",
]  # fmt: skip


@_contextmanager
def fork_rng(
    devices: _Iterable[object] | None = None, enabled: bool = True, device_type: str = "cuda"
) -> _Iterator[None]:
    """Put the default generator back when the block ends. One generator serves all devices.

    >>> with torch.random.fork_rng():
    ...     inside = torch.rand(1)
    >>> torch.rand(1) == inside
    tensor([True])
    """
    state = get_rng_state()
    try:
        yield
    finally:
        if enabled:
            set_rng_state(state)


__getattr__ = _refusing(__name__)
