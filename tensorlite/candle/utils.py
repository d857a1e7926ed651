"""What this build can do, as `candle_core::utils` says it."""

from .._kernels.threads import get_num_threads as _get_num_threads
from ._device import Device

__all__ = [
    "cuda_is_available", "get_num_threads", "has_accelerate", "has_mkl", "metal_is_available",
    "with_avx", "with_f16c", "with_neon", "with_simd128",
]  # fmt: skip


def get_num_threads() -> int:
    """How many threads a large op runs on. `tensorlite.set_num_threads` sets it."""
    return _get_num_threads()


def cuda_is_available() -> bool:
    """Whether `Device.new_cuda(0)` succeeds."""
    return Device.cuda_if_available(0).is_cuda()


def metal_is_available() -> bool:
    """False: the dialect has none of the features that Candle chooses when it is compiled."""
    return False


has_accelerate = has_mkl = with_avx = with_f16c = with_neon = with_simd128 = metal_is_available
