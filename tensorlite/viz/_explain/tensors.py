"""Reading the tensors of either front end without running an op, and counting their memory."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, cast

import numpy as np

from ..._autograd.graph import Node
from ..._core.base import TensorBase
from ..._core.devices import META, device_of
from ..._core.ordering import strided
from ...candle._dtype import FROM_CORE
from ...candle._operands import Wrapper
from .record import Facts

if TYPE_CHECKING:
    from typing import TypeAlias

    from ..._tensor import Tensor
    from ...sparse._tensor import SparseTensor

    Operand: TypeAlias = Tensor | Wrapper

TENSOR_TYPES = (TensorBase, Wrapper)
_MOST_FACTS = 4


def operands_in(values: Iterable[object]) -> list[Operand]:
    """The tensors among `values`, and in the lists, tuples and dicts among them."""
    found: list[object] = []
    for value in values:
        if isinstance(value, TENSOR_TYPES):
            found.append(value)
        elif isinstance(value, (tuple, list, dict)):
            items = value.values() if isinstance(value, dict) else value
            found += [item for item in items if isinstance(item, TENSOR_TYPES)]
    return cast("list[Operand]", found)


def core_of(tensor: Operand) -> Tensor:
    return tensor._core if isinstance(tensor, Wrapper) else tensor


def node_of(tensor: Operand) -> Node | None:
    """Where a gradient for the tensor goes, if it leads anywhere."""
    if isinstance(tensor, Wrapper):
        step = tensor._step
        return step.node if step and step.leads_to_variable else None
    return tensor._node


def dtype_name(tensor: Operand) -> str:
    """In the words of the tensor's own front end."""
    if isinstance(tensor, Wrapper):
        return FROM_CORE[tensor._core._dtype].name.lower()
    return tensor._dtype._name


def facts_of(tensors: Sequence[Operand], *, most_apart: int = 2) -> tuple[Facts, ...]:
    """The facts of each tensor. If there are many, neighbours that are alike are given once."""
    facts = []
    for tensor in tensors:
        core = core_of(tensor)
        strides = core._layout.strides if core.layout is strided else None
        facts.append(Facts(core._shape, dtype_name(tensor), strides))
    return tuple(facts) if len(facts) <= most_apart else shortened(facts)


def shortened(facts: Sequence[Facts]) -> tuple[Facts, ...]:
    """One entry for each run of like facts. A last one with no dtype counts those left out."""
    runs = [one._replace(times=len(list(run))) for one, run in groupby(facts)]
    if len(runs) > _MOST_FACTS:
        rest = sum(run.times for run in runs[_MOST_FACTS - 1 :])
        runs[_MOST_FACTS - 1 :] = [Facts((), times=rest)]
    return tuple(runs)


def dense_part(tensor: Operand) -> Tensor:
    """The tensor that has the storage: for a sparse one, its values."""
    core = core_of(tensor)
    return core if core.layout is strided else cast("SparseTensor", core)._entries


def buffers_of(tensor: Operand) -> list[np.ndarray]:
    """The arrays that hold a tensor: its storage's, and for a sparse one its coordinates too."""
    core = core_of(tensor)
    if core.layout is strided:
        return [core._storage.buffer]
    return [dense_part(core)._storage.buffer, cast("SparseTensor", core)._pattern.coordinates]


def owner_of(array: np.ndarray) -> np.ndarray:
    """The array whose memory this one looks at. It lives for as long as that memory does."""
    link: object = array
    while (link := getattr(link, "base", None)) is not None:
        if hasattr(link, "nbytes"):  # not the stub that `as_strided` puts in between
            array = cast("np.ndarray", link)
    return array


def memory_id(tensor: Operand) -> int:
    """Equal for tensors that share a storage, however they came to."""
    return id(owner_of(dense_part(tensor)._storage.buffer))


def numbers_of(tensor: Operand) -> np.ndarray:
    """Its numbers, each once even if it is expanded. A tensor on `meta` has none."""
    dense = dense_part(tensor)
    if dense._device is META:
        return np.empty(0)
    if 0 not in dense._layout.strides:
        return dense._numbers
    layout = dense._layout
    for dim, (size, stride) in enumerate(zip(layout.shape, layout.strides, strict=True)):
        if size > 1 and not stride:
            layout = layout.narrow(dim, 0, 1)
    return dense._on(dense._storage, layout, dense._dtype)._numbers


class Memory:
    """The bytes in the storages that were made during the trace and are still alive."""

    def __init__(self) -> None:
        self.live = 0
        self._watched: dict[int, weakref.ref[np.ndarray]] = {}

    def add(self, tensors: Iterable[Operand], known: Iterable[int] = ()) -> int:
        """Count the storages that are new, and not in `known`. Returns their size."""
        added = 0
        for tensor in tensors:
            for buffer in buffers_of(tensor):
                owner = owner_of(buffer)
                key = id(owner)
                if key not in self._watched and key not in known:
                    added += buffer.nbytes
                    if device_of(buffer) is not META:  # which has a size, but takes no memory
                        on_free = partial(self._free, key, buffer.nbytes)
                        self._watched[key] = weakref.ref(owner, on_free)
                        self.live += buffer.nbytes
        return added

    def _free(self, key: int, size: int, reference: object) -> None:
        self._watched.pop(key, None)
        self.live -= size

    def forget(self) -> None:
        self._watched.clear()
        self.live = 0
