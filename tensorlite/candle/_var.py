"""`Var`: a tensor that gradients are found for, and whose values can be replaced."""

from __future__ import annotations

from typing import Self

from .._tensor import Tensor as Core
from ._device import Device
from ._dispatching import with_ops
from ._dtype import DType, read_dtype
from ._errors import Error, missing, shape_mismatch
from ._graph import Step
from ._layout import packed, share_buffer
from ._operands import check_alike, core_of
from ._shape import ShapeLike, ShapeWithHole, read_shape
from ._tensor import Tensor
from ._writes import overwrite

_only_on_tensor = missing("such constructor on `Var`", "Var.from_tensor on a Tensor made that way")


@with_ops
class Var(Tensor):
    """A variable. Every `Tensor` method works on it, and gives a plain `Tensor`.

    >>> w = Var.new(3.)
    >>> derivative = w.sqr().backward().get(w)
    >>> w.set(w - derivative * 0.25)
    >>> w
    Var(Tensor[1.5; f32])
    """

    __slots__ = ()
    _step: Step

    # Candle has these constructors for a `Tensor` only.
    from_iter = from_raw_buffer = empty = full = eye = tril2 = triu2 = arange = arange_step = (
        _only_on_tensor
    )
    read_npy = read_npz = read_npz_by_name = _only_on_tensor

    def __repr__(self) -> str:
        return f"Var({super().__repr__()})"

    @classmethod
    def _made(cls, core: Core) -> Self:
        variable = super()._made(core)
        variable._step = Step(variable, is_variable=True)
        return variable

    @staticmethod
    def _read_vec_shape(shape: ShapeWithHole, count: int) -> tuple[int, ...]:
        return read_shape("Var.from_vec", shape)  # no hole

    @classmethod
    def from_tensor(cls, t: Tensor) -> Self:
        """A variable with a compact copy of the values; the same one if `t` is a variable."""
        core = core_of("Var.from_tensor", t)
        if t._step is None or not t._step.is_variable:
            return cls._made(core._copy(packed(core._shape)))
        variable = object.__new__(cls)
        variable._core, variable._step, variable._id = core, t._step, t.id()
        return variable

    @classmethod
    def rand_f64(
        cls, lo: float, up: float, shape: ShapeLike, dtype: DType, device: Device = Device.Cpu
    ) -> Self:
        """`rand`, with a dtype that must be given."""
        read_dtype("rand_f64", dtype)
        return cls.rand(lo, up, shape, dtype, device)

    @classmethod
    def randn_f64(
        cls, mean: float, std: float, shape: ShapeLike, dtype: DType, device: Device = Device.Cpu
    ) -> Self:
        """`randn`, with a dtype that must be given."""
        read_dtype("randn_f64", dtype)
        return cls.randn(mean, std, shape, dtype, device)

    def as_tensor(self) -> Tensor:
        """The variable as a plain `Tensor`, with the same id, and still tracked."""
        return self._at(self._step)

    clone = into_inner = as_tensor

    def as_detached_tensor(self) -> Tensor:
        """The same buffer, untracked."""
        return self.detach()

    def set(self, src: Tensor) -> None:
        """Overwrite the buffer. Clones, views, detached tensors and old graphs see the change."""
        self._check_source(src)
        overwrite(self._core, src._core._array)

    def _check_source(self, src: Tensor) -> None:
        core, source = self._core, core_of("set", src)
        if share_buffer(core, source):
            raise Error(
                "cannot set variable cannot set a variable to a tensor that is derived from its "
                "value"
            )
        if core._shape != source._shape:
            raise shape_mismatch("set", core._shape, source._shape)
        check_alike("copy_strided", source, core)
