"""Generators, and the seed and state of the default one."""

from __future__ import annotations

import numpy as np

from .._core import dtypes
from .._core.devices import CPU, Device, DeviceLike, resolve_device
from .._core.naming import NamedAsTorch
from .._core.tracebacks import entry_point
from .._kernels.twister import STATE_SIZE, Stream
from .._ops.sampling.driver import default_stream, unpredictable_seed
from .._tensor import Tensor

__all__ = [
    "Generator", "default_generator", "get_rng_state", "initial_seed", "manual_seed", "seed",
    "set_rng_state",
]  # fmt: skip

_FIRST_SEED = 67280421310721  # where every new generator starts, as in PyTorch


class Generator(NamedAsTorch):
    """A stream of random numbers of its own, to pass as `generator=`.

    >>> torch.rand(2, generator=torch.Generator().manual_seed(0))
    tensor([0.4963, 0.7682])
    """

    _torch_name = "torch._C.Generator"

    def __init__(self, device: DeviceLike | None = "cpu") -> None:
        self._device = CPU if device is None else resolve_device(device)
        self._stream = Stream(_FIRST_SEED)

    @property
    def device(self) -> Device:
        """The device that it was made for. The numbers are the same on all."""
        return self._device

    def manual_seed(self, seed: int) -> Generator:
        """Start again from `seed`, and return this generator."""
        if isinstance(seed, bool) or not isinstance(seed, (int, np.integer)):
            raise RuntimeError(f"manual_seed expected a long, but got {type(seed).__name__}")
        if not -(2**63) <= int(seed) < 2**64:
            raise ValueError(
                f"Overflow when unpacking long long: the seed {seed} needs over 64 bits"
            )
        self._stream.restart(int(seed) % 2**64)
        return self

    def seed(self) -> int:
        """Start again from a seed that the operating system picks, and return that seed."""
        return self.manual_seed(unpredictable_seed()).initial_seed()

    def initial_seed(self) -> int:
        """The seed that the stream started from."""
        return self._stream.seed

    def get_state(self) -> Tensor:
        """The position in the stream, as bytes for `set_state`."""
        return Tensor._new(np.frombuffer(self._stream.save(), np.uint8).copy(), dtypes.uint8)

    def set_state(self, new_state: Tensor) -> Generator:
        """Go back to a position that `get_state` gave, here or in PyTorch."""
        if not isinstance(new_state, Tensor) or new_state._dtype is not dtypes.uint8:
            raise TypeError("RNG state must be a torch.ByteTensor")
        if new_state.numel() != STATE_SIZE:
            raise RuntimeError(
                f"Expected an RNG state of size {STATE_SIZE} but found the input RNG state size "
                f"to be {new_state.numel()}"
            )
        self._stream.load(new_state._array.tobytes())
        return self

    def clone_state(self) -> Generator:
        """A new generator at the same position."""
        return Generator(self._device).set_state(self.get_state())

    def __reduce__(self) -> tuple[object, ...]:
        return Generator, (self._device,), (self.initial_seed(), None, self.get_state())

    def __setstate__(self, saved: tuple[int, int | None, Tensor]) -> None:
        self.set_state(saved[2])  # the three parts are those of PyTorch's pickles


default_generator = Generator()
default_generator._stream = default_stream


@entry_point
def manual_seed(seed: int) -> Generator:
    """Seed the default generator. The numbers that follow are the ones that PyTorch gives.

    Args:
        seed: any integer. It fails if that needs over 64 bits.

    It returns the generator. Python's `random` and NumPy have seeds of their own.

    >>> _ = torch.manual_seed(42)
    >>> torch.rand(3)
    tensor([0.8823, 0.9150, 0.3829])
    """
    try:
        whole = int(seed)
    except (TypeError, ValueError, OverflowError) as error:
        raise type(error)(f"manual_seed(): the seed must be an integer, not {seed!r}") from None
    return default_generator.manual_seed(whole)


def seed() -> int:
    """Seed the default generator unpredictably, and return the seed."""
    return default_generator.seed()


def initial_seed() -> int:
    """The seed that the default generator started from."""
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    """The default generator's position, as bytes for `set_rng_state`."""
    return default_generator.get_state()


@entry_point
def set_rng_state(new_state: Tensor) -> None:
    """Put the default generator back where `get_rng_state` found it."""
    default_generator.set_state(new_state)
