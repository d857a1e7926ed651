"""What the real and the simulated GPU share: sizes of memory, and running out of it."""

import re

from .naming import PrintsAsTorch

_UNITS = {
    "": 1, "b": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12,
    "kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40,
}  # fmt: skip


class OutOfMemoryError(RuntimeError, metaclass=PrintsAsTorch):
    """The GPU has no room for a tensor."""

    _torch_name = "torch.OutOfMemoryError"


def out_of_memory(wanted: int, allocated: int, free: int, total: int) -> OutOfMemoryError:
    return OutOfMemoryError(
        f"CUDA out of memory. Tried to allocate {_in_words(wanted)}. GPU 0 has a total capacity of "
        f"{_in_words(total)} of which {_in_words(free)} is free. Of the allocated memory "
        f"{_in_words(allocated)} is allocated by PyTorch."
    )


def _in_words(size: int) -> str:
    for unit in ("GiB", "MiB", "KiB"):
        if size > _UNITS[unit.lower()]:
            return f"{size / _UNITS[unit.lower()]:.2f} {unit}"
    return f"{size} bytes"


def read_size(size: float | str) -> int:
    """A number of bytes, given as one or as a text such as "512MB" or "1.5 GiB"."""
    match = re.fullmatch(r"(\d+\.?\d*(?:e\+?\d+)?) *([a-z]*)", str(size).strip().lower())
    if match is None or match[2] not in _UNITS or not float(match[1]):
        raise ValueError(f"{size!r} is not a size of memory, such as 4096, '512MB' or '2GiB'")
    return int(float(match[1]) * _UNITS[match[2]])
