"""The dtypes. Each exists once, so they are compared with `is`."""

import builtins
from enum import IntEnum

import numpy as np

from . import codecs
from .codecs import BFloat16, Codec, Float16
from .naming import BuiltIntoTorch
from .tracebacks import entry_point


class Kind(IntEnum):
    """The families of dtypes, in promotion order."""

    BOOL = 0
    INTEGER = 1
    FLOAT = 2


_BY_NAME: dict[str, "DType"] = {}


class DType(metaclass=BuiltIntoTorch):
    """The type of a tensor's elements.

    >>> torch.bfloat16, torch.bfloat16.itemsize
    (torch.bfloat16, 2)
    """

    __slots__ = (
        "_codec", "_computed", "_kind", "_label", "_name", "_stored",
        "is_floating_point", "is_signed", "itemsize",
    )  # fmt: skip
    _torch_name = "torch.dtype"
    is_complex = False

    def __init__(
        self, name: str, label: str, stored: type[np.generic], codec: Codec | None = None
    ) -> None:
        self._name = name
        self._label = label  # what PyTorch's error messages call it
        self._codec = codec
        self._stored: np.dtype = np.dtype(stored)
        self._computed: np.dtype = np.dtype(np.float32) if codec else self._stored
        self._kind = {"b": Kind.BOOL, "f": Kind.FLOAT}.get(self._computed.kind, Kind.INTEGER)
        self.itemsize: int = self._stored.itemsize
        self.is_floating_point: builtins.bool = self._kind is Kind.FLOAT
        self.is_signed: builtins.bool = self._computed.kind in "if"
        _BY_NAME[name] = self

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return dtype_named, (self._name,)


bool_ = DType("bool", "Bool", np.bool_)
uint8 = DType("uint8", "Byte", np.uint8)
uint16 = DType("uint16", "UInt16", np.uint16)
uint32 = DType("uint32", "UInt32", np.uint32)
uint64 = DType("uint64", "UInt64", np.uint64)
int8 = DType("int8", "Char", np.int8)
int16 = DType("int16", "Short", np.int16)
int32 = DType("int32", "Int", np.int32)
int64 = DType("int64", "Long", np.int64)
float16 = DType("float16", "Half", np.float16, Float16())
bfloat16 = DType("bfloat16", "BFloat16", np.uint16, BFloat16())
float32 = DType("float32", "Float", np.float32)
float64 = DType("float64", "Double", np.float64)
float8_e4m3fn = DType("float8_e4m3fn", "Float8_e4m3fn", np.uint8, codecs.E4M3)
float8_e5m2 = DType("float8_e5m2", "Float8_e5m2", np.uint8, codecs.E5M2)

# The microscaling formats, which only the Candle dialect offers. An element takes a whole byte.
float8_e8m0fnu = DType("float8_e8m0fnu", "Float8_e8m0fnu", np.uint8, codecs.E8M0)
float6_e2m3fn = DType("float6_e2m3fn", "Float6_e2m3fn", np.uint8, codecs.E2M3)
float6_e3m2fn = DType("float6_e3m2fn", "Float6_e3m2fn", np.uint8, codecs.E3M2)
float4_e2m1fn = DType("float4_e2m1fn", "Float4_e2m1fn", np.uint8, codecs.E2M1)

# The dtypes that NumPy computes in directly.
NATIVE = (bool_, uint8, uint16, uint32, uint64, int8, int16, int32, int64, float32, float64)
FROM_NUMPY = {dtype._stored: dtype for dtype in (*NATIVE, float16)}

_default_float = float32


def dtype_named(name: str) -> DType:
    """The dtype that prints as `torch.<name>`."""
    return _BY_NAME[name]


def get_default_dtype() -> DType:
    """The dtype that Python floats become."""
    return _default_float


@entry_point
def set_default_dtype(d: DType, /) -> None:
    """Choose the dtype that Python floats become."""
    global _default_float
    if d not in (float16, bfloat16, float32, float64):
        raise TypeError(f"only floating-point types are supported as the default type, got {d!r}")
    _default_float = d


def as_dtype(value: object, op: str | None = None) -> DType:
    """Read a `dtype=` argument. Python's `float`, `int` and `bool` count, as in PyTorch."""
    if isinstance(value, DType):
        return value
    for python_type, dtype in ((float, float64), (int, int64), (bool, bool_)):
        if value is python_type:
            return dtype
    place = "" if op is None else f"{op}(): "
    raise TypeError(f"{place}argument 'dtype' must be torch.dtype, not {type(value).__name__}")
