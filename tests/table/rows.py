"""The op table's row type, and the inputs that a row is run on.

A row is a Python expression over `torch`, `np` and the inputs `x`, `y`, `z`, `w`. One table serves
the comparison with PyTorch, the finite-difference check of gradients, and the device, name and
fuzz tests. `torch` is whichever library is under test, so a row may make its own indexes.
"""

import ast
import inspect
import traceback
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

import tensorlite
from tests.errors import is_deliberate

INTEGERS = ("uint8", "int8", "int16", "int32", "int64")
NARROW = ("float16", "bfloat16")
WIDE = ("float32", "float64")
FLOATS = NARROW + WIDE
DTYPES = ("bool", *INTEGERS, *FLOATS)
VARIANTS = ("contiguous", "transposed", "offset", "expanded", "zero_dim", "empty", "non_finite")


@dataclass(frozen=True)
class Row:
    code: str
    shapes: tuple[tuple[int, ...], ...]
    # Float inputs are drawn from this range, all distinct. Integers are small, with ties and zeros.
    domain: tuple[float, float] = (-2.0, 2.0)
    dtypes: tuple[str, ...] = DTYPES
    # Multiplies the tolerance, which is a few roundings of the dtype.
    slack: float = 1.0
    # False where the gradient is, by design, not the slope of the values: `detach`, say.
    finite_differences: bool = True
    # Takes (dtype, variant), and says whether PyTorch's result is undefined there or is listed in
    # docs/differences.md. Say which in a comment.
    differs: Callable[[str, str], bool] | None = None
    # Another form of an op that has a row already. It runs on fewer inputs.
    is_extra_form: bool = False

    def __str__(self):
        return f"{self.code} {' '.join(map(str, self.shapes))}"

    def names(self):
        """Every attribute that the row's code uses."""
        nodes = ast.walk(ast.parse(self.code))
        return {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    def cases(self):
        """The (dtype, variant) pairs to run."""
        for dtype in self.dtypes:
            for variant in VARIANTS if self.shapes else VARIANTS[:1]:
                if variant == "non_finite" and dtype not in FLOATS:
                    continue
                if self.is_extra_form and dtype != "float32" and variant != "contiguous":
                    continue
                if not (self.differs and self.differs(dtype, variant)):
                    yield dtype, variant

    def run(self, torch, inputs):
        scope = {
            "torch": torch,
            "np": np,
            "blank": _blank,
            **dict(zip("xyzw", inputs, strict=False)),
        }
        return eval(_compiled(self.code), scope)

    def data(self, dtype, variant):
        """For each input, a NumPy array that `lay_out` turns into that input."""
        rng = np.random.default_rng(zlib.crc32(f"{self}{variant}".encode()))
        shapes = [_stored_shape(shape, variant, self.shapes[0]) for shape in self.shapes]
        sizes = [int(np.prod(shape)) for shape in shapes]
        total, (low, high) = sum(sizes), self.domain
        if dtype in FLOATS:
            # Spaced apart, so that a small step crosses no tie.
            steps = rng.permutation(total) + rng.uniform(0.2, 0.8, total)
            flat = low + (high - low) * steps / max(total, 1)
            if variant == "non_finite":
                odd = rng.random(total) < 0.5
                flat[odd] = rng.choice([np.nan, np.inf, -np.inf, 0.0, 1.0], odd.sum())
        elif dtype == "bool":
            flat = rng.integers(0, 2, total)
        else:
            flat = rng.integers(0 if dtype == "uint8" or low >= 0 else -5, 6, total)
        parts = np.split(flat, np.cumsum(sizes))
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=False)]

    def lay_out(self, tensors, variant):
        """The inputs: views of `tensors`, which were made from `data`."""
        return [_lay_out(t, shape, variant) for t, shape in zip(tensors, self.shapes, strict=True)]


@cache
def _compiled(code):
    return compile(code, "<row>", "eval")


def _blank(result):
    """Empty tensors to pass as `out=` for this result."""
    return tuple(map(_blank, result)) if isinstance(result, tuple) else result.new_zeros(0)


def _stored_shape(shape, variant, first):
    if variant == "zero_dim" or not shape:
        return ()
    if variant == "empty":
        return tuple(0 if first and size == first[0] else size for size in shape)
    if variant == "transposed":
        return shape[::-1]
    if variant == "offset":
        return (*[size + 1 for size in shape[:-1]], 2 * shape[-1] + 1)
    return (1, *shape[1:]) if variant == "expanded" else shape


def _lay_out(tensor, shape, variant):
    if not shape:
        return tensor
    if variant == "transposed":
        return tensor.permute(*reversed(range(len(shape))))
    if variant == "offset":
        for dim in range(len(shape)):
            tensor = tensor.narrow(dim, 1, tensor.shape[dim] - 1)
        return tensor.unflatten(-1, (shape[-1], 2)).select(-1, 0)
    return tensor.expand(shape) if variant == "expanded" else tensor


def row(code, *shapes, **options):
    """One row, whose inputs have these shapes."""
    return [Row(code, shapes, **options)]


def forms(name, arguments, *shapes, **options):
    """Rows for an op on `x` and `arguments`: as function, method, in place and with `out=`."""
    rest = f", {arguments}" if arguments else ""
    codes = []
    for form in (name, f"{name}_"):
        if form in vars(tensorlite):
            codes.append(f"torch.{form}(x{rest})")
        if hasattr(tensorlite.Tensor, form):
            codes.append(f"x.{form}({arguments})")
    if not codes:
        raise LookupError(f"tensorlite has no op called {name}")
    # `zeros_like` and its kin take `out=` here, but not in PyTorch.
    function = None if name.endswith("_like") else vars(tensorlite).get(name)
    if function and "out" in inspect.signature(function).parameters:
        codes.append(f"torch.{name}(x{rest}, out=blank({codes[0]}))")
    first = Row(codes[0], shapes, **options)
    # The in-place form has rules of its own, so it runs on every input too.
    return [
        replace(first, code=code, is_extra_form=code != codes[0] and f"x.{name}_(" not in code)
        for code in codes
    ]


def tensors_in(result):
    """The tensors in a result, however they are nested."""
    if isinstance(result, (tuple, list)):
        return [tensor for item in result for tensor in tensors_in(item)]
    return [result] if hasattr(result, "requires_grad") else []


def weighted_total(torch, result):
    """One number that every tracked element of `result` feeds with its own weight, or None."""
    total = None
    for position, tensor in enumerate(tensors_in(result)):
        if tensor.requires_grad:
            weights = np.random.default_rng(position).uniform(0.5, 1.5, tuple(tensor.shape))
            part = (tensor * torch.tensor(weights).to(tensor.device, tensor.dtype)).sum()
            total = part if total is None else total + part
    return total


def raised_on_purpose(error):
    """Whether the error is tensorlite's own, or came from Python while running the row's code."""
    return is_deliberate(error) or not any(
        "tensorlite" in frame.f_globals["__name__"].split(".")
        for frame, _ in traceback.walk_tb(error.__traceback__)
        if "__name__" in frame.f_globals and not frame.f_code.co_qualname.startswith("Size.")
    )
