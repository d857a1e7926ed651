"""One call of an op, and what it did with memory."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..._dispatch.client import Arguments, Keywords, Op
from .record import Effect
from .tensors import buffers_of, core_of, facts_of, memory_id, operands_in, owner_of

if TYPE_CHECKING:
    from .tensors import Operand


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


CASTS = names("to type type_as to_dtype bfloat16 bool byte char double float half int long short")
# Ops whose result holds the very values of an input. Some of them can also give a view.
_COPIES = CASTS | names(
    "clone copy contiguous force_contiguous reshape reshape_as flatten flatten_from flatten_to "
    "flatten_all ravel squeeze unsqueeze __getitem__ i index_select gather take take_along_dim "
    "masked_select narrow_copy embedding cat stack hstack vstack dstack column_stack repeat "
    "repeat_interleave tile flip fliplr flipud roll rot90 tensor as_tensor asarray new_tensor "
    "from_tensor __deepcopy__ __reversed__ to_dense pin_memory"
)
# Ops that hand values to Python. Others that give no tensor, such as `size`, get no row.
READS = names("item tolist numpy __array__ to_scalar to_vec0 to_vec1 to_vec2 to_vec3")


class Call:
    """Made before the op runs, and finished with its result."""

    def __init__(self, op: Op, args: Arguments, kwargs: Keywords) -> None:
        self.op, self.args, self.kwargs = op, args, kwargs
        self.name: str = getattr(op, "__name__", type(op).__name__)
        out = kwargs.get("out")
        self.inputs = operands_in((*args, *(kwargs | {"out": None}).values()) if kwargs else args)
        self.input_facts = facts_of(self.inputs, most_apart=3)
        self.targets = self.inputs[:1] if out is None else operands_in([out])
        self.will_write = out is not None or _is_write(self.name) or kwargs.get("inplace") is True
        self.result: object = None
        self.outputs: list[Operand] = []
        self.effect = Effect.NONE
        self._versions = self._target_versions()
        arrays = [value for value in args if isinstance(value, np.ndarray)]
        self._has_source = bool(self.inputs or arrays)
        for tensor in self.inputs if out is None else self.inputs + self.targets:
            arrays += buffers_of(tensor)
        self._owners = list(map(owner_of, arrays))  # held, so that no id is used again
        self.old_memory = set(map(id, self._owners))

    def _target_versions(self) -> list[int]:
        return [core_of(tensor)._version for tensor in self.targets]

    def finish(self, result: object) -> None:
        self.result, self.outputs = result, operands_in([result])
        self.effect = self._effect()
        if self.effect is Effect.WRITE and not self.outputs:
            self.outputs = self.targets

    def _effect(self) -> Effect:
        if self._versions != self._target_versions() or (self.targets and _is_write(self.name)):
            return Effect.WRITE
        if isinstance(self.result, np.ndarray):
            return Effect.VIEW if id(owner_of(self.result)) in self.old_memory else Effect.COPY
        if not self.outputs:
            return Effect.NONE
        first = self.outputs[0]
        if self.inputs and self.result is self.inputs[0]:
            return Effect.SAME
        if all(memory_id(tensor) in self.old_memory for tensor in self.outputs):
            return Effect.VIEW
        if self.is_transfer(first):
            return Effect.TRANSFER
        return Effect.COPY if self.name in _COPIES and self._has_source else Effect.NEW

    def is_transfer(self, output: Operand) -> bool:
        """Whether values went from one device to another. A 0-d CPU operand does not count."""
        if not self.inputs or self.name.startswith("new") or self.name.endswith("_like"):
            return False
        device = core_of(output)._device
        sources = self.inputs[:1] if self.name in CASTS else self.inputs
        return all(core_of(tensor)._device is not device for tensor in sources)


@lru_cache(maxsize=1024)
def _is_write(name: str) -> bool:
    return name in ("__setitem__", "set") or (
        name.endswith(("_", "_set")) and not name.endswith("__")
    )
