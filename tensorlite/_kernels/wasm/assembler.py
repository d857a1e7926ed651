"""A small assembler for WebAssembly functions that take 32-bit integers and return nothing.

WebAssembly is a stack machine: the code of `a + b` is that of `a`, that of `b`, and `i32.add`. So
an expression is just its bytes, and Python's operators join them.
"""

from __future__ import annotations

import ctypes
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence

import numpy as np

I32, V128 = b"\x7f", b"\x7b"
_END = b"\x0b"


def unsigned(number: int) -> bytes:
    """LEB128: seven bits to a byte, lowest first. The top bit says that more follow."""
    low, rest = number & 0x7F, number >> 7
    return bytes([low | 0x80]) + unsigned(rest) if rest else bytes([low])


def signed(number: int) -> bytes:
    """`unsigned` in two's complement, which ends when all that is left is the sign."""
    low, rest = number & 0x7F, number >> 7
    return bytes([low]) if rest == -(low >> 6) else bytes([low | 0x80]) + signed(rest)


class Int:
    """The code that leaves a 32-bit integer, such as a count or an address, on the stack."""

    def __init__(self, code: bytes) -> None:
        self.code = code

    def __add__(self, other: Int | int) -> Int:
        return Int(self.code + code_of(other) + b"\x6a")

    def __sub__(self, other: Int | int) -> Int:
        return Int(self.code + code_of(other) + b"\x6b")

    def __mul__(self, other: Int | int) -> Int:
        return Int(self.code + code_of(other) + b"\x6c")

    def __and__(self, other: Int | int) -> Int:
        return Int(self.code + code_of(other) + b"\x71")

    def equals(self, other: Int | int) -> Int:
        """1 or 0."""
        return Int(self.code + code_of(other) + b"\x46")

    def at_most(self, limit: Int | int) -> Int:
        """The smaller of the two: `select` takes its first value if `i32.lt_s` holds."""
        both = self.code + code_of(limit)
        return Int(both + both + b"\x48\x1b")

    def load(self) -> Int:
        """The integer at this address."""
        return Int(self.code + b"\x28\x02\x00")


def code_of(value: Int | int) -> bytes:
    return value.code if isinstance(value, Int) else b"\x41" + signed(value)


class Function:
    """A function that is being written. Each method adds instructions to its end."""

    def __init__(self, parameter_count: int) -> None:
        self.parameters = [Int(b"\x20" + unsigned(i)) for i in range(parameter_count)]
        self.local_types: list[bytes] = []
        self.code = bytearray()

    def local(self, kind: bytes, value: bytes) -> bytes:
        """Keep a value in a new variable, and give the code that reads it."""
        read = b"\x20" + unsigned(len(self.parameters) + len(self.local_types))
        self.local_types.append(kind)
        self.assign(read, value)
        return read

    def assign(self, variable: bytes, value: bytes) -> None:
        """Set the variable that this code reads."""
        self.code += value + b"\x21" + variable[1:]

    def let(self, value: Int | int) -> Int:
        """An integer variable, so that `value` is worked out once."""
        return Int(self.local(I32, code_of(value)))

    def advance(self, variable: Int, step: Int | int) -> None:
        """`variable += step`."""
        self.assign(variable.code, (variable + step).code)

    def loop(self, start: Int | int, stop: Int | int, step: int = 1) -> Iterator[Int]:
        """`for i in f.loop(0, n):` runs its Python body once, which writes the loop's body."""
        counter, limit = self.let(start), self.let(stop)
        # A block to leave by, a loop to go back to, and: leave if counter >= limit.
        self.code += b"\x02\x40\x03\x40" + counter.code + limit.code + b"\x4e\x0d\x01"
        yield counter
        self.advance(counter, step)
        self.code += b"\x0c\x00" + _END + _END

    def branch(self, condition: Int) -> Iterator[bool]:
        """`for holds in f.branch(c):` runs its Python body twice, to write `if` and then `else`."""
        self.code += condition.code + b"\x04\x40"
        yield True
        self.code += b"\x05"
        yield False
        self.code += _END

    def call(self, number: int, *arguments: Int | int) -> None:
        """Call the function at this position in the module."""
        self.code += b"".join(map(code_of, arguments)) + b"\x10" + unsigned(number)


def _sized(contents: bytes) -> bytes:
    return unsigned(len(contents)) + contents


def _listed(items: Sequence[bytes]) -> bytes:
    return unsigned(len(items)) + b"".join(items)


def assemble(functions: Sequence[Function]) -> bytes:
    """A module that works on the interpreter's own memory, and exports its last function."""
    numbers = [unsigned(number) for number in range(len(functions))]
    types = [b"\x60" + _listed([I32] * len(f.parameters)) + _listed([]) for f in functions]
    bodies = [_listed([b"\x01" + t for t in f.local_types]) + f.code + _END for f in functions]
    sections = {
        0: _sized(b"dylink.0") + b"\x01" + _sized(bytes(4)),  # a side module with no data
        1: _listed(types),
        2: _listed([_sized(b"env") + _sized(b"memory") + b"\x02\x00\x00"]),  # its one import
        3: _listed(numbers),  # the type of each function
        7: _listed([_sized(b"kernel") + b"\x00" + numbers[-1]]),
        10: _listed([_sized(body) for body in bodies]),
    }
    return b"\0asm\1\0\0\0" + b"".join(bytes([n]) + _sized(s) for n, s in sections.items())


def address(array: np.ndarray) -> int:
    """Where an array's elements start."""
    return array.ctypes.data


def load(*functions: Function) -> Callable[..., None] | None:
    """The last of these functions, ready to be called. None if this runtime cannot load it."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            with open(path := os.path.join(folder, "kernel.so"), "wb") as file:
                file.write(assemble(functions))
            kernel = ctypes.CDLL(path).kernel
    except OSError:
        return None
    kernel.argtypes, kernel.restype = [ctypes.c_uint32] * len(functions[-1].parameters), None
    return kernel
