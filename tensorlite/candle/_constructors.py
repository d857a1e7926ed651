"""The class methods that make a tensor. On `Var` they make a variable.

Where Rust reads the dtype off a literal, `dtype` is optional: floats are F32 and ints I64. `device`
is always optional and last, so it may also stand in an omitted dtype's place.
"""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

import numpy as np

from .._core import dtypes
from .._core.devices import Device as CoreDevice
from .._core.devices import move
from .._core.dtypes import DType as CoreDType
from .._core.layout import row_major
from .._core.shape import Shape as Ints
from .._files.atomic import PathLike
from .._ops.creation.fresh import filled, zeroed
from .._tensor import Tensor as Core
from . import _files
from ._data import check_literal, from_bytes, literal_dtype, read_data, stepped
from ._device import Device, read_device
from ._dispatching import with_ops
from ._dtype import STORAGE_ONLY, DType, converted, encode, read_dtype, rounded, unsupported
from ._errors import CompileError, Error, wrong_count, wrong_type
from ._operands import Wrapper, check_computable, read_number
from ._shape import ShapeLike, ShapeWithHole, fill_shape, read_shape, read_size

if TYPE_CHECKING:
    from ._tensor import Tensor

_CPU = Device.Cpu
Inferred = DType | Device | None


def _read_options(op: str, dtype: Inferred, device: Device) -> tuple[CoreDType | None, CoreDevice]:
    if isinstance(dtype, Device) and device is _CPU:
        return None, dtype._core
    return None if dtype is None else read_dtype(op, dtype), read_device(op, device)


def _zeros(shape: Ints, dtype: CoreDType, device: CoreDevice) -> Core:
    check_computable("zeros", dtype)
    return zeroed(Core, row_major(shape), dtype, device)


def _filled(value: float, shape: Ints, dtype: CoreDType, device: CoreDevice) -> Core:
    check_computable("alloc_uninit", dtype)
    return filled(Core, row_major(shape), value, dtype, device)


def _sampled(
    op: str, first: float, second: float, shape: ShapeLike, dtype: Inferred, device: Device
) -> Core:
    """Draws from the generator that `tensorlite.manual_seed` seeds."""
    first, second = read_number(op, first), read_number(op, second)
    wanted, place = _read_options(op, dtype, device)
    wanted = wanted or literal_dtype(first, second)
    first, second = float(first), float(second)
    if not wanted.is_floating_point or wanted in STORAGE_ONLY:
        raise unsupported("rand_uniform" if op == "rand" else "rand_normal", wanted)
    if not (math.isfinite(first) and math.isfinite(second)):
        raise Error(f"{op}: both parameters must be finite, got {first} and {second}")
    if op == "rand" and first >= second:
        raise Error("low > high (or equal if exclusive) in uniform distribution")
    core = _zeros(read_shape(op, shape), dtypes.float32 if wanted.itemsize == 1 else wanted, place)
    try:
        drawn = core.uniform_(first, second) if op == "rand" else core.normal_(first, abs(second))
    except RuntimeError as error:  # bounds that the dtype cannot hold
        raise Error(f"{op}: {error}") from None
    return converted(drawn, wanted)


@with_ops
class Constructors(Wrapper):
    """The ways to make a tensor from something that is not one."""

    __slots__ = ()

    @classmethod
    @abstractmethod
    def _made(cls, core: Core) -> Self:
        """A tensor of this class that takes over a fresh core tensor."""

    @classmethod
    def _from_stored(cls, stored: np.ndarray, dtype: CoreDType, device: CoreDevice) -> Self:
        return cls._made(Core._new(move(stored, device), dtype))

    @classmethod
    def new(cls, data: object, dtype: Inferred = None, device: Device = _CPU) -> Self:
        """A copy of a number, of nested lists of numbers, or of an ndarray.

        >>> torch.candle.Tensor.new([1, 2, 3], DType.U32)
        Tensor[1, 2, 3; u32]
        """
        wanted, place = _read_options("new", dtype, device)
        return cls._from_stored(*read_data("new", data, wanted), place)

    @classmethod
    def from_vec(
        cls, data: object, shape: ShapeWithHole, dtype: Inferred = None, device: Device = _CPU
    ) -> Self:
        """A copy of a flat list, under a shape that may have one hole."""
        wanted, place = _read_options("from_vec", dtype, device)
        stored, wanted = read_data("from_vec", data, wanted)
        if stored.ndim != 1:
            raise CompileError("from_vec: expected a flat list of numbers: `new` takes nested ones")
        sizes = cls._read_vec_shape(shape, stored.size)
        if math.prod(sizes) != stored.size:
            raise wrong_count(stored.size, sizes)
        return cls._from_stored(stored.reshape(sizes), wanted, place)

    from_slice = from_vec

    @staticmethod
    def _read_vec_shape(shape: ShapeWithHole, count: int) -> tuple[int, ...]:
        return fill_shape("from_vec", shape, count)

    @classmethod
    def from_iter(
        cls, iter: Iterable[float], dtype: Inferred = None, device: Device = _CPU
    ) -> Self:
        """A vector of all the numbers that `iter` yields."""
        if not isinstance(iter, Iterable):
            raise wrong_type("from_iter", "an iterable of numbers", iter)
        numbers = [read_number("from_iter", number) for number in iter]
        return cls.new(numbers, dtype, device)

    @classmethod
    def from_raw_buffer(
        cls, data: bytes, dtype: DType, shape: ShapeLike, device: Device = _CPU
    ) -> Self:
        """A copy of little-endian bytes. The 6- and 4-bit formats are packed, lowest bits first."""
        op = "from_raw_buffer"
        wanted, place = read_dtype(op, dtype), read_device(op, device)
        return cls._from_stored(from_bytes(data, wanted, read_shape(op, shape)), wanted, place)

    @classmethod
    def zeros(cls, shape: ShapeLike, dtype: DType, device: Device = _CPU) -> Self:
        """A tensor of zeros."""
        if type(shape) in (tuple, int, list) and type(dtype) is DType and device is _CPU:
            # The usual call goes straight to NumPy. What it refuses gets its own error below.
            wanted = dtype._value_
            try:
                if wanted._codec is None:
                    return cls._made(Core._new(np.zeros(shape, wanted._stored), wanted))
            except (TypeError, ValueError):
                pass
        wanted, place = read_dtype("zeros", dtype), read_device("zeros", device)
        return cls._made(_zeros(read_shape("zeros", shape), wanted, place))

    empty = zeros  # Candle promises no values, so do not rely on these

    @classmethod
    def ones(cls, shape: ShapeLike, dtype: DType, device: Device = _CPU) -> Self:
        """A tensor of ones."""
        wanted, place = read_dtype("ones", dtype), read_device("ones", device)
        return cls._made(_filled(1, read_shape("ones", shape), wanted, place))

    @classmethod
    def full(
        cls, value: float, shape: ShapeLike, dtype: Inferred = None, device: Device = _CPU
    ) -> Self:
        """A tensor that has `value` everywhere. The value comes first."""
        value = read_number("full", value)
        wanted, place = _read_options("full", dtype, device)
        wanted = wanted or literal_dtype(value)
        check_literal("full", value, wanted)
        value = rounded(value, wanted) if wanted.is_floating_point else int(value)
        return cls._made(_filled(value, read_shape("full", shape), wanted, place))

    @classmethod
    def _square(cls, op: str, keep: np.ufunc, n: int, dtype: DType, device: Device) -> Self:
        """Ones where `keep(row, column)`, and zeros elsewhere."""
        wanted, positions = read_dtype(op, dtype), np.arange(read_size(op, n))
        check_computable("to_dtype", wanted)
        stored = encode(keep(positions[:, None], positions), wanted)
        return cls._from_stored(stored, wanted, read_device(op, device))

    @classmethod
    def eye(cls, n: int, dtype: DType, device: Device = _CPU) -> Self:
        """The `n` by `n` identity matrix."""
        return cls._square("eye", np.equal, n, dtype, device)

    @classmethod
    def tril2(cls, n: int, dtype: DType, device: Device = _CPU) -> Self:
        """An `n` by `n` matrix with ones on and below the diagonal."""
        return cls._square("tril2", np.greater_equal, n, dtype, device)

    @classmethod
    def triu2(cls, n: int, dtype: DType, device: Device = _CPU) -> Self:
        """An `n` by `n` matrix with ones on and above the diagonal."""
        return cls._square("triu2", np.less_equal, n, dtype, device)

    @classmethod
    def arange(
        cls, start: float, end: float, dtype: Inferred = None, device: Device = _CPU
    ) -> Self:
        """`arange_step` with a step of 1."""
        return cls.arange_step(start, end, 1, dtype, device)

    @classmethod
    def arange_step(
        cls, start: float, end: float, step: float, dtype: Inferred = None, device: Device = _CPU
    ) -> Self:
        """From `start`, adding `step` in the dtype while short of `end`: rounding errors add up.

        >>> torch.candle.Tensor.arange_step(0., 1., 0.1, DType.F64).dims()
        [11]
        """
        op = "arange"
        start, end, step = read_number(op, start), read_number(op, end), read_number(op, step)
        wanted, place = _read_options(op, dtype, device)
        wanted = wanted or literal_dtype(start, end, step)
        check_computable(op, wanted)
        return cls._from_stored(stepped(start, end, step, wanted), wanted, place)

    @classmethod
    def rand(
        cls, lo: float, up: float, shape: ShapeLike, dtype: Inferred = None, device: Device = _CPU
    ) -> Self:
        """Floats drawn evenly from `lo` up to `up`. `tensorlite.manual_seed` makes them repeat."""
        return cls._made(_sampled("rand", lo, up, shape, dtype, device))

    @classmethod
    def randn(
        cls,
        mean: float,
        std: float,
        shape: ShapeLike,
        dtype: Inferred = None,
        device: Device = _CPU,
    ) -> Self:
        """Floats drawn from a normal distribution. `tensorlite.manual_seed` makes them repeat."""
        return cls._made(_sampled("randn", mean, std, shape, dtype, device))

    @classmethod
    def read_npy(cls, path: PathLike) -> Self:
        """The array in a `.npy` file."""
        return cls._made(_files.read_npy(path))

    @classmethod
    def read_npz(cls, path: PathLike) -> list[tuple[str, Self]]:
        """Every array in a `.npz` file, with its name."""
        return [(name, cls._made(core)) for name, core in _files.read_npz(path, None)]

    @classmethod
    def read_npz_by_name(cls, path: PathLike, names: list[str]) -> list[Self]:
        """The arrays with these names in a `.npz` file."""
        if not isinstance(names, (list, tuple)):
            raise wrong_type("read_npz_by_name", "a list of names", names)
        return [cls._made(core) for _, core in _files.read_npz(path, names)]


def zeros_like(t: Tensor) -> Tensor:
    """Zeros with this tensor's shape, dtype and device."""
    return t._computed(_zeros(t._core._shape, t._core._dtype, t._core._device))


def ones_like(t: Tensor) -> Tensor:
    """Ones with this tensor's shape, dtype and device."""
    return t._computed(_filled(1, t._core._shape, t._core._dtype, t._core._device))


def rand_like(t: Tensor, lo: float, up: float) -> Tensor:
    """`rand` with this tensor's shape, dtype and device."""
    return t._plain.rand(lo, up, t.dims(), t.dtype(), t.device())


def randn_like(t: Tensor, mean: float, std: float) -> Tensor:
    """`randn` with this tensor's shape, dtype and device."""
    return t._plain.randn(mean, std, t.dims(), t.dtype(), t.device())
