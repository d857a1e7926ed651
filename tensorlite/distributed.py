"""Training in several processes, which tensorlite cannot do.

The usual names import, so that a script which first asks `is_available()` or `is_initialized()`
runs in one process. Whatever needs a process group says to move the script to PyTorch.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import NoReturn

from ._core.naming import refusing as _refusing

ReduceOp = Enum("ReduceOp", "SUM AVG PRODUCT MIN MAX BAND BOR BXOR")


class ProcessGroup:
    """For annotations. There never is one."""


class group:  # noqa: N801 (PyTorch's name)
    """`WORLD` is None, as it is in PyTorch until a process group is started."""

    WORLD = None


def is_available() -> bool:
    """Never."""
    return False


is_initialized = is_torchelastic_launched = is_available
is_gloo_available = is_mpi_available = is_nccl_available = is_available


def _no_process_group(name: str) -> RuntimeError:
    return RuntimeError(
        f"{name} needs a process group, and tensorlite trains in one process only. "
        "Run this same script with PyTorch."
    )


def _needing_a_group(name: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        """Raises RuntimeError: this needs a process group."""
        raise _no_process_group(f"{name}()")

    refuse.__name__ = refuse.__qualname__ = name
    return refuse


_NEED_A_GROUP = """
    all_gather all_gather_into_tensor all_gather_object all_reduce all_to_all barrier broadcast
    broadcast_object_list destroy_process_group gather get_backend get_global_rank get_group_rank
    get_process_group_ranks get_rank get_world_size init_process_group irecv isend new_group recv
    reduce reduce_scatter reduce_scatter_tensor scatter send"""
globals().update({name: _needing_a_group(name) for name in _NEED_A_GROUP.split()})

__getattr__ = _refusing(__name__)
