"""`VarMap`: a model's variables, by name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Self

from ..._files.atomic import PathLike
from .. import safetensors
from .._device import Device
from .._dtype import DType
from .._errors import Error, wrong_type
from .._formatting import debug
from .._shape import ShapeLike, read_shape
from .._tensor import Tensor
from .._var import Var
from ._arguments import expect
from .init import Init


def cannot_find(name: str) -> Error:
    return Error(f"cannot find tensor {name}")


class VarMap:
    """Variables by name. A `VarBuilder` fills it, and an optimiser takes `all_vars()`."""

    def __init__(self) -> None:
        self._vars: dict[str, Var] = {}

    @classmethod
    def new(cls) -> Self:
        """An empty map."""
        return cls()

    def clone(self) -> Self:
        """The same map."""
        return self

    def data(self) -> dict[str, Var]:
        """The dict itself. Here it keeps the order of creation; in Rust the order is random."""
        return self._vars

    def all_vars(self) -> list[Var]:
        """The variables that are in the map now."""
        return list(self._vars.values())

    def get(
        self, shape: ShapeLike, path: str, init: Init, dtype: DType, device: Device = Device.Cpu
    ) -> Tensor:
        """The variable called `path`, which `init` makes if there is none."""
        sizes = read_shape("get", shape)
        if not isinstance(init, Init):
            raise wrong_type("get", "an Init such as Init.Const(0.)", init)
        if expect("get", path, str) not in self._vars:
            self._vars[path] = init.var(sizes, dtype, device)
        variable = self._vars[path]
        if variable.dims() != sizes:
            raise Error(f"shape mismatch on {path}: {list(sizes)} <> {variable.dims()}")
        return variable.as_tensor()

    def set_one(self, name: str, value: Tensor) -> None:
        """Overwrite the variable with this name."""
        self.set([(name, value)])

    def set(self, iter: Iterable[tuple[str, Tensor]] | Mapping[str, Tensor]) -> None:
        """Overwrite several variables, from a dict or from pairs. An error changes none."""
        self._overwrite(dict(iter), "")

    def save(self, path: PathLike) -> None:
        """Write every variable to a safetensors file."""
        safetensors.save(self._vars, path)

    def load(self, path: PathLike) -> None:
        """Overwrite the variables that are in the map from a file, so build the model first."""
        stored, values = safetensors.load(path), {}
        for name, variable in self._vars.items():
            if name not in stored:
                raise cannot_find(name)
            values[name] = stored[name].to_device(variable.device())
        self._overwrite(values, f" using data from {debug(os.fspath(path))}")

    def _overwrite(self, values: Mapping[str, Tensor], source: str) -> None:
        for name, value in values.items():
            if name not in self._vars:
                raise Error(f"cannot find {name} in VarMap")
            try:
                self._vars[name]._check_source(value)
            except Error as error:
                raise type(error)(f"error setting {name}{source}: {error}") from None
        for name, value in values.items():
            self._vars[name].set(value)
