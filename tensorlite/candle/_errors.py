"""The dialect's exceptions, and the texts that several ops share. Odd wording is Candle's own."""

from collections.abc import Callable, Sequence
from typing import NoReturn

from .._core.base import TensorBase
from .._core.tracebacks import entry_point


class Error(Exception):
    """What Candle returns as an `Err`. Its `str()` is Candle's text."""

    __module__ = "tensorlite.candle"  # the name that a traceback shows


class Panic(Error):  # noqa: N818 (Rust's word)
    """Where Candle aborts instead of returning an error."""

    __module__ = "tensorlite.candle"


class CompileError(Error, TypeError):
    """What Rust would refuse to compile, such as a float for a dim. The text is ours."""


def wrong_type(op: str, wanted: str, value: object) -> CompileError:
    if isinstance(value, TensorBase):
        return CompileError(
            f"{op}: cannot mix a PyTorch-style tensor with the Candle dialect: "
            "cross over with candle.from_torch(t), or back with t.to_torch()"
        )
    is_brief = value is None or isinstance(value, (int, float, str))
    return CompileError(
        f"{op}: expected {wanted}, got {repr(value) if is_brief else type(value).__name__}"
    )


def shape_mismatch(op: str, lhs: Sequence[int], rhs: Sequence[int]) -> Error:
    return Error(f"shape mismatch in {op}, lhs: {list(lhs)}, rhs: {list(rhs)}")


def unexpected_rank(expected: int, shape: Sequence[int]) -> Error:
    return Error(f"unexpected rank, expected: {expected}, got: {len(shape)} ({list(shape)})")


def wrong_count(count: int, shape: Sequence[int]) -> Error:
    return Error(
        f"Shape mismatch, got buffer of size {count} which is compatible with shape {list(shape)}"
    )


def needs_floats(op: str, problem: str) -> Error:
    """For an op that Candle runs on integers, with a meaningless result."""
    return Error(f"{op}: {problem}: convert with to_dtype(DType.F32) first")


def in_file(path: str, cause: object) -> Error:
    return Error(f'path: "{path}" {cause}')


def divided_by_zero() -> Panic:
    return Panic("attempt to divide by zero")


def missing(syntax: str, instead: str) -> Callable[..., NoReturn]:
    """The method for a spelling that has no counterpart in Candle."""

    @entry_point
    def refuse(*operands: object, **options: object) -> NoReturn:
        for operand in operands:
            if isinstance(operand, TensorBase):
                raise wrong_type(syntax, "a candle.Tensor", operand)
        raise CompileError(f"Candle has no {syntax}: use {instead}")

    return refuse
