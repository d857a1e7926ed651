"""`VarBuilder`: where a model's layers get their tensors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ..._files.atomic import PathLike
from .. import safetensors
from .._device import Device, read_device
from .._dtype import DType, read_dtype
from .._errors import Error, wrong_type
from .._shape import ShapeLike, read_shape
from .._tensor import Tensor
from ._arguments import expect, read_tensor
from ._var_map import VarMap, cannot_find
from .init import ZERO, Init


@dataclass(frozen=True, eq=False, repr=False)
class VarBuilder:
    """A source of tensors by name, and a prefix for the names.

    From a `VarMap` it gives variables, to train. From any other source it gives plain tensors.

    >>> vb = VarBuilder.from_tensors({"fc.bias": Tensor.new([1, 2])}, DType.F32)
    >>> vb.pp("fc").get(2, "bias")
    Tensor[1, 2; f32]
    """

    _source: VarMap | dict[str, Tensor] | None  # None gives zeros
    _dtype: DType
    _device: Device
    _path: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        read_dtype("VarBuilder", self._dtype)
        read_device("VarBuilder", self._device)

    @classmethod
    def from_varmap(cls, varmap: VarMap, dtype: DType, device: Device = Device.Cpu) -> Self:
        """Gives the map's variables, and adds those that it lacks."""
        return cls(expect("from_varmap", varmap, VarMap), dtype, device)

    @classmethod
    def from_tensors(
        cls, ts: Mapping[str, Tensor], dtype: DType, device: Device = Device.Cpu
    ) -> Self:
        """Gives the tensors in a dict, converted to `dtype`."""
        if not isinstance(ts, Mapping):
            raise wrong_type("from_tensors", "a dict from names to tensors", ts)
        return cls({name: read_tensor("from_tensors", t) for name, t in ts.items()}, dtype, device)

    @classmethod
    def from_mmaped_safetensors(
        cls, paths: Sequence[PathLike], dtype: DType, device: Device = Device.Cpu
    ) -> Self:
        """Gives the tensors in a list of files, which are read at once. A later file wins."""
        if not isinstance(paths, (list, tuple)):
            raise wrong_type("from_mmaped_safetensors", "a list of paths", paths)
        tensors = {name: t for path in paths for name, t in safetensors.load(path).items()}
        return cls(tensors, dtype, device)

    @classmethod
    def from_npz(cls, path: PathLike, dtype: DType, device: Device = Device.Cpu) -> Self:
        """Gives the arrays in a `.npz` file."""
        return cls(dict(Tensor.read_npz(path)), dtype, device)

    @classmethod
    def zeros(cls, dtype: DType, device: Device = Device.Cpu) -> Self:
        """Gives zeros for every name."""
        return cls(None, dtype, device)

    def clone(self) -> Self:
        """The same builder."""
        return self

    def push_prefix(self, s: str | int) -> Self:
        """A builder whose names start with this part too. A dot joins the parts."""
        return replace(self, _path=(*self._path, str(s)))

    pp = push_prefix

    def set_prefix(self, prefix: str | int) -> Self:
        """A builder with this prefix alone."""
        return self.root().pp(prefix)

    def root(self) -> Self:
        """A builder with no prefix."""
        return replace(self, _path=())

    def prefix(self) -> str:
        """What the names start with."""
        return ".".join(self._path)

    def dtype(self) -> DType:
        """The dtype of the tensors that it gives."""
        return self._dtype

    def device(self) -> Device:
        """The device of the tensors that it gives."""
        return self._device

    def to_dtype(self, dtype: DType) -> Self:
        """A builder that gives another dtype."""
        return replace(self, _dtype=dtype)

    set_dtype = to_dtype

    def set_device(self, device: Device) -> Self:
        """A builder that gives tensors on another device."""
        return replace(self, _device=device)

    def _path_to(self, op: str, name: str) -> str:
        return ".".join((*self._path, expect(op, name, str)))

    def contains_tensor(self, tensor_name: str) -> bool:
        """Whether the source has a tensor of this name, under the prefix."""
        path, source = self._path_to("contains_tensor", tensor_name), self._source
        return source is None or path in (source.data() if isinstance(source, VarMap) else source)

    def get(self, s: ShapeLike, name: str) -> Tensor:
        """The tensor of this name, which must have the shape `s`. A new variable is all zeros."""
        return self.get_with_hints(s, name, ZERO)

    def get_with_hints(self, s: ShapeLike, name: str, hints: Init) -> Tensor:
        """`get`, with `hints` to give a new variable its values."""
        shape, path, source = read_shape("get", s), self._path_to("get", name), self._source
        if source is None:
            return Tensor.zeros(shape, self._dtype, self._device)
        if isinstance(source, VarMap):
            return source.get(shape, path, hints, self._dtype, self._device)
        if path not in source:
            raise cannot_find(path)
        found = source[path]
        if found.dims() != shape:
            raise Error(f"shape mismatch for {path}, expected: {list(shape)}, got: {found.dims()}")
        return found.to_device(self._device).to_dtype(self._dtype)

    def get_with_hints_dtype(self, s: ShapeLike, name: str, hints: Init, dtype: DType) -> Tensor:
        """`get_with_hints`, in another dtype than the builder's."""
        return self.to_dtype(dtype).get_with_hints(s, name, hints)
