"""An NVIDIA GPU, reached through CuPy."""

from __future__ import annotations

import importlib
from functools import lru_cache
from types import ModuleType

from .gpu_memory import out_of_memory

_EXTRAS = 'pip install ".[cuda12]" or ".[cuda13]" in a clone of tensorlite'
_SIMULATE = (
    ". To learn without a GPU, simulate one: call torch.cuda.simulate() first, or use "
    "`tensorlite run --simulate-cuda`"
)


class RealGPU:
    """The first GPU. It answers the same questions as the simulated one."""

    def __init__(self, cupy: ModuleType) -> None:
        self.cupy, self._pool = cupy, cupy.get_default_memory_pool()
        properties = cupy.cuda.runtime.getDeviceProperties(0)
        self.name = bytes(properties["name"]).decode()
        self.capability: tuple[int, int] = properties["major"], properties["minor"]
        self.processors: int = properties["multiProcessorCount"]
        self.total: int = cupy.cuda.runtime.memGetInfo()[1]
        self.peak = self.allocated
        self._allocator = cupy.cuda.get_allocator()
        cupy.cuda.set_allocator(self._allocate)  # CuPy's pool does not remember its peak

    def _allocate(self, size: int) -> object:
        try:
            memory: object = self._allocator(size)
        except MemoryError:
            raise out_of_memory(size, self.allocated, self.free, self.total) from None
        self.peak = max(self.peak, self.allocated)
        return memory

    @property
    def allocated(self) -> int:
        return int(self._pool.used_bytes())

    @property
    def reserved(self) -> int:
        return int(self._pool.total_bytes())

    @property
    def free(self) -> int:
        return int(self.cupy.cuda.runtime.memGetInfo()[0])

    def synchronize(self) -> None:
        self.cupy.cuda.runtime.deviceSynchronize()

    def empty_cache(self) -> None:
        self._pool.free_all_blocks()


def real_gpu() -> RealGPU:
    """The GPU, or an error that says what is missing."""
    try:
        cupy = importlib.import_module("cupy")
    except Exception as error:  # a CuPy without its CUDA libraries fails in many ways
        if isinstance(error, ModuleNotFoundError) and error.name == "cupy":
            raise _needs(f"CuPy, which is not installed. With a GPU, run {_EXTRAS}") from None
        raise _needs(f"CuPy, which is installed but does not load: {error}") from error
    return _tried_out(cupy)


@lru_cache(maxsize=1)
def _tried_out(cupy: ModuleType) -> RealGPU:
    try:
        if cupy.cuda.is_available():
            # CuPy loads cuBLAS at the first product, and its compiler at the first other kernel.
            ones = cupy.ones((2, 2), "float32")
            cupy.asnumpy(ones @ ones + 1)
            return RealGPU(cupy)
    except Exception as error:
        raise _needs(
            f"CuPy, which is installed but cannot run a kernel: {error}. For the CUDA libraries, "
            f"run {_EXTRAS}"
        ) from error
    raise _needs("an NVIDIA GPU: CuPy is installed, but finds none")


def _needs(what: str) -> RuntimeError:
    return RuntimeError(f"device 'cuda' needs {what}{_SIMULATE}")
