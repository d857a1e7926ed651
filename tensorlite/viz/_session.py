"""The playground without its controls: a starting tensor, and the steps applied to it so far."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import accumulate, islice, pairwise
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from .._constructors import Generator, arange, ones, randn, zeros
from .._core.layout import Layout, row_major
from .._core.shape import Shape, fill_hole
from ._layout import layout
from ._memory import indexes_at
from ._picture import Picture
from ._subject import Subject

if TYPE_CHECKING:
    from .._tensor import Tensor
    from ._subject import AnyTensor

FIRST_SHAPE = "3, 4"
_MOST_ELEMENTS = 10**7  # that a slip of the finger may allocate
_LISTED_SLOTS = 12


class CodeStep(NamedTuple):
    code: str
    tensor: Tensor


# How each starting tensor is written, and how it is made. None touches the global generator.
CONSTRUCTORS: dict[str, tuple[str, Callable[[Shape], Tensor]]] = {
    "arange": ("torch.arange({numel}).view({shape})", lambda s: arange(math.prod(s)).view(s)),
    "zeros": ("torch.zeros({shape})", zeros),
    "ones": ("torch.ones({shape})", ones),
    "randn": (
        "torch.randn({shape}, generator=torch.Generator().manual_seed(0))",
        lambda shape: randn(shape, generator=Generator().manual_seed(0)),
    ),
}
OPS = (
    "transpose", "permute", "slice", "view", "reshape", "squeeze", "unsqueeze", "expand",
    "contiguous",
)  # fmt: skip


class Session:
    """A history of steps. One that fails raises, and changes nothing."""

    def __init__(self, start: AnyTensor | None = None) -> None:
        if start is None:
            self.restart("arange", FIRST_SHAPE)
            return
        # The steps are written in PyTorch's spelling, and most of them refuse names.
        t = Subject("playground", start, "t")
        door = ".to_torch()" if t.candle is not None else ".rename(None)" if t.dim_names else ""
        self.steps = [CodeStep(f"x = t{door}", t.core)]

    @property
    def tensor(self) -> Tensor:
        return self.steps[-1].tensor

    def code(self) -> str:
        """The lines that lead to the present tensor, `x`."""
        return "\n".join(step.code for step in self.steps)

    def picture(self) -> Picture:
        """The starting tensor, and the present one beside it."""
        if len(self.steps) == 1:
            return layout(self.tensor, labels=["x"])
        return layout(self.steps[0].tensor, self.tensor, labels=["t", "x"])

    def restart(self, constructor: str, sizes: str) -> None:
        """Start again from a new tensor."""
        shape = _read_ints(sizes)
        _check_affordable(row_major(shape).numel)
        pattern, make = CONSTRUCTORS[constructor]
        code = pattern.format(numel=math.prod(shape), shape=shape)
        self.steps = [CodeStep(f"x = t = {code}", make(shape))]

    def apply(self, op: str, arguments: str) -> None:
        """Add a step, whose arguments are written as they would be in code."""
        x = self.tensor
        if op == "slice":
            items = [item.strip() for item in arguments.strip("[] ").split(",")]
            self.steps.append(
                CodeStep(f"x = x[{', '.join(items)}]", x[tuple(map(_read_item, items))])
            )
            return
        ints = _read_ints(arguments)
        if op == "view" and x._layout.view(ints) is None:
            raise RuntimeError(why_no_view(x._layout, ints))
        if op == "contiguous" and ints:
            raise ValueError("contiguous takes no arguments")
        is_regrouped = op == "reshape" and x._layout.view(ints) is None
        if is_regrouped or (op == "contiguous" and not x.is_contiguous()):
            _check_affordable(x.numel())
        takes_shape = op in ("permute", "view", "reshape", "expand")
        written = ", ".join(map(str, ints)) or "()" * takes_shape
        result = getattr(x, op)(ints) if takes_shape else getattr(x, op)(*ints)
        layout(result, labels=["x"])  # an expansion can be too large even to draw
        self.steps.append(CodeStep(f"x = x.{op}({written})", result))

    def undo(self) -> None:
        """Take back the last step, if there is one."""
        del self.steps[max(len(self.steps) - 1, 1) :]

    def suggestion(self, op: str) -> str:
        """Arguments for `op` that suit the present tensor."""
        shape = self.tensor._shape
        suggestions = {
            "transpose": (0, max(len(shape) - 1, 0)),
            "permute": range(len(shape))[::-1],
            "slice": [*[":"] * (len(shape) - 1), "::2"] if shape else ["None"],
            "view": (-1,),
            "reshape": (-1,),
            "unsqueeze": (0,),
            "expand": (2, *shape),
        }
        return ", ".join(map(str, suggestions.get(op, ())))


def why_no_view(old: Layout, shape: Shape) -> str:
    """Say which two dims `old.view(shape)` would have to join, and why they cannot be joined."""
    shape = fill_hole(shape, old.numel)
    cuts = set(accumulate(reversed(shape), mul))
    sizes, strides = old.shape, old.strides
    outer, inner = next(
        (outer, inner)
        for outer, inner in pairwise(dim for dim, size in enumerate(sizes) if size > 1)
        if strides[outer] != sizes[inner] * strides[inner] and math.prod(sizes[inner:]) not in cuts
    )
    in_order = (next(indexes_at(row_major(sizes), n)) for n in range(old.numel))
    slots = [str(old.position(index)) for index in islice(in_order, _LISTED_SLOTS)]
    listed = ", ".join(slots + ["…"] * (old.numel > _LISTED_SLOTS))
    return (
        f"view cannot make shape {shape}, as that regroups elements across dims {outer} and "
        f"{inner}. One stride could cover both only if stride[{outer}] were size[{inner}] * "
        f"stride[{inner}] = {sizes[inner] * strides[inner]}, but it is {strides[outer]}. In order, "
        f"the elements are in slots {listed}. Use reshape, or contiguous first: both copy."
    )


def _check_affordable(numel: int) -> None:
    if numel > _MOST_ELEMENTS:
        raise ValueError(f"the playground makes at most {_MOST_ELEMENTS:,} elements, not {numel:,}")


def _read_ints(text: str) -> Shape:
    return tuple(map(_read_int, text.strip("()[] ").replace(",", " ").split()))


def _read_int(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"expected a whole number, but got {text!r}") from None


def _read_item(text: str) -> object:
    """One item of a basic subscript. Nothing that is typed is ever run as code."""
    if text in ("None", "..."):
        return None if text == "None" else ...
    if text.count(":") not in (1, 2):
        return _read_int(text)
    return slice(*(_read_int(bound) if bound.strip() else None for bound in text.split(":")))
