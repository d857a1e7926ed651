"""Turning a list of samples into one batch."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from typing import Any

import numpy as np

from ... import Tensor, as_tensor, float64, stack, tensor
from ..._core.tracebacks import entry_point

# A sample can be anything, and a batch has its structure. Hence `Any`.


@entry_point
def default_collate(batch: Sequence[Any]) -> Any:
    """Stack the samples' tensors, arrays and numbers, keeping the containers around them.

    >>> torch.utils.data.default_collate([{"x": 1, "name": "a"}, {"x": 2, "name": "b"}])
    {'x': tensor([1, 2]), 'name': ['a', 'b']}
    """
    first = batch[0]
    if isinstance(first, Tensor):
        return stack(list(batch))
    if isinstance(first, (str, bytes)):
        return batch
    if isinstance(first, np.ndarray):
        if not _is_numeric(first):
            raise _cannot_collate(first.dtype)
        return stack([tensor(array) for array in batch])
    if isinstance(first, (np.generic, int)):
        return tensor(batch)
    if isinstance(first, float):
        return tensor(batch, dtype=float64)
    if isinstance(first, Mapping):
        return _like_mapping(
            first, {key: default_collate([sample[key] for sample in batch]) for key in first}
        )
    if isinstance(first, Sequence):
        if any(len(sample) != len(first) for sample in batch):
            raise RuntimeError("each element in list of batch should be of equal size")
        return _like_sequence(first, map(default_collate, zip(*batch, strict=True)))
    raise _cannot_collate(type(first))


def default_convert(data: Any) -> Any:
    """One sample with its NumPy arrays as tensors. A DataLoader without batches uses this."""
    if isinstance(data, (np.ndarray, np.generic)):
        return as_tensor(data) if _is_numeric(data) else data
    if isinstance(data, Mapping):
        return _like_mapping(data, {key: default_convert(data[key]) for key in data})
    if isinstance(data, Sequence) and not isinstance(data, (str, bytes)):
        return _like_sequence(data, map(default_convert, data))
    return data


def _is_numeric(array: np.ndarray | np.generic) -> bool:
    return array.dtype.kind not in "OSU"


def _like_mapping(model: Mapping[object, object], items: dict[object, object]) -> object:
    if not isinstance(model, MutableMapping):
        return items
    result = copy.copy(model)
    result.update(items)
    return result


def _like_sequence(model: Sequence[object], items: Iterable[object]) -> object:
    """A named tuple stays one, and any other sequence becomes a list."""
    return model._make(items) if hasattr(model, "_make") else list(items)


def _cannot_collate(found: object) -> TypeError:
    return TypeError(
        "default_collate: batch must contain tensors, numpy arrays, numbers, dicts or lists; "
        f"found {found}"
    )
